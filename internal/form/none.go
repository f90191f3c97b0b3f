package form

import (
	"strings"

	"council/internal/lazy"
)

// "Nothing to stop a stampede" and "No schema changes" are findings, so the words that may stand in a "none" are a closed set.
const (
	noneAdjective = `blocking|major|significant|serious|critical|material|substanti(?:ve|al)|real|minor|further|more|other|new|additional|` +
		`remaining|outstanding|unresolved|open|proposed|required`
	noneNoun  = `concerns?|changes?|issues?|objections?|blockers?|conditions?|challenges?|disagreements?|questions?`
	noneAfter = noneAdjective + `|is|are|that|would|worth|block\w*(?: on| approval)?|rises? to the level of|left|else|here|yet|now|found|needed|necessary|` +
		`remains?|identified|noted|raised|so far|for now|at all|at present|as written|after [ACD]\d+|beyond my picks(?: below)?|` +
		`(?:at |in )?this (?:time|point|stage|round)|of (?:note|substance)|from (?:me|my (?:side|end))|to (?:add|report|raise|note|propose)|` +
		`(?:to|on|with|about) (?:the|this) (?:motion|plan|proposal|decision|fused result|fusion)`
)

// conditional matches the words that make what stands before them conditional.
const conditional = `if|once|provided|providing|assuming|unless|until|pending|(?:as|so) long as|subject to|on (?:the )?condition|conditional\w*|contingent`

var (
	none = lazy.Regexp(`(?is)^(?:i have |there (?:is|are) )?(?:none|nothing|nil|n/?a|not applicable|no(?: (?:` + noneAdjective + `|or))* (?:` + noneNoun + `)|` +
		`(?:无|没有)(?:问题|异议)?|なし|없음|keine(?: bedenken)?|aucune?|ningun[oa]|нет)(?: (?:` + noneAfter + `))*(?:$|( ?[^\pL\d ].*| (?:since|as|because) .*))$|^no[.!]?$`)
	// A remark with a caveat always raises something; one with a demand does unless it is about what has been met.
	caveat = lazy.Regexp(`(?i)\b(?:but|except|apart|aside|other than|however|besides|though|although|beyond|still|stands?|remains?|` +
		`un(?:resolved|addressed)|not (?:yet |been )*(?:resolved|addressed|met)|` + conditional + `)\b|\[blocking\]|\b(?:block(?:ing|er)s?|major)(?: \pL+)?:|但|除了`)
	demand   = lazy.Regexp(`(?i)\b(?:must|should|needs? to|just|blockers?)\b|(?:^|[:.;] ?)\(?\d[.)] `)
	met      = lazy.Regexp(`(?i)\b(?:resolve[sd]|address(?:es|ed)|fixed|covered|already|as[ -]is|are minor|is minor)\b`)
	sentence = lazy.Regexp(`.*?(?:\D[.;!] |$)`)
)

// None reports whether text only says that there is nothing to list; a remark that raises nothing may follow.
func None(text string) bool {
	t := strings.Join(strings.Fields(fromFirstWord(Plain(text))), " ")
	m := none().FindStringSubmatch(t)
	if m == nil || caveat().MatchString(m[1]) || len(Items(text)) > 1 {
		return t == ""
	}
	for _, words := range sentence().FindAllString(m[1], -1) {
		if demand().MatchString(words) && !met().MatchString(words) {
			return false
		}
	}
	return true
}
