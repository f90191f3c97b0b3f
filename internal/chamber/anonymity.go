package chamber

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"council/internal/form"
	"council/internal/lazy"
	"council/internal/names"
)

// Pseudonyms draws the run's names, of which the seats have the first. Nothing about them depends on a seat's kind or place.
func Pseudonyms(topic, task string, seed uint64) []string {
	return names.Pseudonyms(topic, task, Rand(seed, "pseudonyms"))
}

const (
	vendor = names.Vendor
	model  = `[*_]*` + vendor + `(?:['’]s)?(?:[ -](?:` + vendor + `|code|cli|agent|pro|flash|mini|ai)|[ -]?v?\d[\w.]*)*\b[*_]*(?:\s*\([^)\n]{1,40}\))?`
	maker  = `(?:,? (?:an? (?:\w+ ){0,3}(?:model|assistant|ai|agent) )?(?:(?:made|created|trained|developed|built) )?(?:by|from) ` + model + `)?`
	masked = "[name removed]"

	// Words for whoever wrote a reply, and for the reply itself. A "model" or an "agent" may be the subject, and is not among them.
	writer = `(?:(?:code |plan )?reviewer|researcher|author|respondent|voter|panell?ist|advis[eo]r|critic|speaker|signed|signature|from|by|` +
		`(?:reviewed|written|prepared|answered|submitted|authored|drafted) by|` +
		`审阅者|审阅人|审查者|审查人|审核人|评审人|评审者|评审员|研究员|研究者|作者|回答者|署名|審閱者|審查者|レビュアー|レビュー担当者?|著者|作成者|검토자|리뷰어|작성자|` +
		`autora?|auteur|autore|verfasser|prüfer|gutachter|revisora?|revisore|relecteur|réviseur|автор|рецензент|ревьюер)`
	work = `(?:(?:(?:code|final|independent|research) )?(?:review|plan|answer|reply|response|analysis|assessment|opinion|verdict|vote|ballot|recommendation|proposal|report|findings|notes|position|take)|` +
		`(?:代码)?(?:审阅|审查|评审|审核)(?:意见|报告|结果)?|回答|答复|意见|建议|方案|分析|レビュー|見解|리뷰|검토|답변|` +
		`bewertung|antwort|prüfung|revisión|respuesta|revisão|revue|réponse|avis|обзор|ответ|отзыв)`
	ticked  = "[*_`]*" + model + maker + "[*_`]*"
	heading = `\s*(?:#+\s*|\*\*|__)[^\pL]*`
)

var (
	anyVendor = lazy.Regexp(`(?i)` + vendor)
	// Each pattern has the words before the name, the name, and the words after it.
	selfNaming = []func() *regexp.Regexp{
		lazy.Regexp(`(?i)(\bas (?:an? )?)(` + model + `(?: (?:model|assistant))?` + maker + `)(,? (?:I|my)\b)`),
		lazy.Regexp(`(?i)(\b(?:I am|I['’]m|my name is) )(` + model + maker + `)(\s*(?:[,.;:!]|$|and\b|here\b))`),
		lazy.Regexp(`(?i)(\b(?:I am|I['’]m|as) an? (?:\w+ ){0,3}(?:model|assistant|ai) (?:\w+ )?(?:by|from) )(` + model + `)()`),
		lazy.Regexp(`(?i)^([^\pL]*(?:(?:hi|hello|hey)\W+)?)(` + model + `)( here[.,:!])`),
		lazy.Regexp(`(?i)(\bI, )(` + model + `)(,)`),
		lazy.Regexp(`(?i)(我是|作为)\s*(` + model + `)([，,。])`),
		lazy.Regexp(`(?i)^([^\pL]*(?:(?:signed|regards|best regards|best|cheers|sincerely|author|co-authored-by)[*_]*[:,]|signed(?: by)?|(?:generated|written|prepared|answered) (?:by|with)|[—–~]|--)[\s*_\[]*)(` + model + maker + `\]?(?:\([^)]*\)|\s*<[^>]*>)?)([\s.*_]*)$`),
		lazy.Regexp(`(?i)^([^\pL]*` + writer + `[*_ ]*[:：|][\s*_]*)(` + ticked + `)([\s.。*_|]*)$`),
		lazy.Regexp(`(?i)^([^\pL]*(?:` + work + ` (?:by|from|von|de|par|por|от)|reviewed by) )(` + ticked + `)([\s.:*_]*)$`),
		lazy.Regexp(`(?i)((?:\bich bin|\bje suis|\bsoy|\bsou|私は|저는) ?)(` + model + `)([,.]|です|입니다)`),
	}
	// These name the writer only where a reply introduces itself: further down, "## Codex review" is about Codex.
	titles = []func() *regexp.Regexp{
		lazy.Regexp(`(?i)^(\s*(?:#+[^\pL]*|\*\*|__)?)(` + ticked + `)((?:['’]s|的|の|의| 的| の)?[\s:：—–-]*` + work + `[\s:：*_]*)$`),
		lazy.Regexp(`(?i)^(` + heading + work + `\s*[(（:：—–-]\s*)(` + ticked + `)([\s)）*_]*)$`),
		lazy.Regexp(`(?i)^([^\pL]*(?:model|agent|assistant|name|模型|モデル|모델|modell|modelo|modèle|модель)[*_ ]*[:：][\s*_]*)(` + ticked + `)([\s.*_]*)$`),
		lazy.Regexp(`(?i)^(\s*#+\s*)(` + ticked + `)(\s*)$`),
	}
	speaker = lazy.Regexp(`(?i)^(\s*[*_\[【]*)(` + ticked + `)((?: says)?(?:[\]】][*_]*[:：]? |[*_]*(?::[*_]*\s|：)|> ))`)
	// answering matches a label whose text is the answer, which may well be a vendor.
	answering   = lazy.Regexp(`(?i)recommendation|answer|verdict|vote|position|建议|回答`)
	lastLine    = lazy.Regexp(`(?i)^([\s(—–-]*|model: )(` + model + maker + `)((?:, (?:\w+ )?(?:researcher|reviewer))?[\s.)]*)$`)
	sectionHead = lazy.Regexp(`^\s*(?:#|\*\*[^*]+\*\*\s*$|[A-Z ]+:\s*$)`)
	listItem    = lazy.Regexp(`^\s*[-*+#]|[:：][\s*]*$`)
)

// mask removes signatures, self-introductions, and the labels, titles and speaker
// prefixes by which a reply names its writer. A vendor named as subject matter stays.
func mask(reply string) string {
	if !anyVendor().MatchString(reply) {
		return reply
	}
	lines := form.Lines(reply)
	var prose []int
	for i, l := range lines {
		if t := form.Plain(l.Text); t != "" && !strings.HasPrefix(t, "END-OF-") {
			prose = append(prose, i)
		}
	}
	own := ownLines(lines, prose)
	var out strings.Builder
	for i, l := range lines {
		text := l.Text
		if !l.Literal && anyVendor().MatchString(text) {
			for _, re := range selfNaming {
				text = re().ReplaceAllString(text, "${1}"+masked+"${3}")
			}
			if re := own[i]; re != nil {
				text = re.ReplaceAllString(text, "${1}"+masked+"${3}")
			}
			// A bare name is a signature only at the very end, and not as the value of a list or heading.
			if n := len(prose); n > 1 && i == prose[n-1] && (!listItem().MatchString(lines[prose[n-2]].Text) || i > prose[n-2]+1 && !strings.HasPrefix(lines[prose[n-2]].Text, "#")) {
				text = lastLine().ReplaceAllString(text, "${1}"+masked+"${3}")
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

// ownLines finds the titles and speaker prefixes that name the writer. Prefixes
// or titles with different names are a comparison, and so subject matter.
func ownLines(lines []form.Line, prose []int) map[int]*regexp.Regexp {
	discussed := sync.OnceValue(func() map[string]bool { return subjects(lines) })
	own, named := map[int]*regexp.Regexp{}, map[string]bool{}
	preamble := true
	for n, i := range prose {
		text := lines[i].Text
		if lines[i].Literal {
			continue
		}
		at := slices.IndexFunc(titles, func(re func() *regexp.Regexp) bool { return anyVendor().MatchString(text) && re().MatchString(text) })
		switch {
		case at >= 0:
			named[vendorIn(text)] = true
			if before := text[:anyVendor().FindStringIndex(text)[0]]; preamble && !answering().MatchString(before) {
				own[i] = titles[at]()
			}
		case speaker().MatchString(text):
			named[vendorIn(text)] = true
			// A prefix stands where a reply or one of its sections begins.
			if n == 0 || preamble || sectionHead().MatchString(lines[prose[n-1]].Text) && !discussed()[vendorIn(text)] {
				own[i] = speaker()
			}
		case !anyVendor().MatchString(text):
			preamble = preamble && (strings.HasPrefix(text, "ACK ") || n == 0 && strings.HasPrefix(text, "# ") && !answering().MatchString(text))
		}
	}
	if len(named) > 1 {
		maps.DeleteFunc(own, func(i int, _ *regexp.Regexp) bool { return i != prose[0] || own[i] == speaker() })
	}
	return own
}

func vendorIn(text string) string { return strings.ToLower(anyVendor().FindString(text)) }

// subjects are the vendors that running text speaks of, and the one whose name is an everyday word.
func subjects(lines []form.Line) map[string]bool {
	found := map[string]bool{"cursor": true}
	naming := slices.Concat(selfNaming, titles, []func() *regexp.Regexp{speaker})
	for _, l := range lines {
		if name := vendorIn(l.Text); name != "" && !slices.ContainsFunc(naming, func(re func() *regexp.Regexp) bool { return re().MatchString(l.Text) }) {
			found[name] = true
		}
	}
	return found
}
