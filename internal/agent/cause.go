package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"council/internal/inert"
	"council/internal/lazy"
)

var causes = []struct {
	class string
	words func() *regexp.Regexp
}{
	{Denied, lazy.Regexp(`headless mode cannot prompt for`)}, // first, because it quotes the model's request
	{OutOfQuota, lazy.Regexp(`(?i)quota|usage limit|credits? balance|out of (\w+ )?(credits|usage)|(hit|reached) your [\w-]* ?limit|` +
		`spend(ing)? (limit|cap)|billing_error|(http|status|error|code)\W{1,4}402\b|payment required`)},
	{RateLimited, lazy.Regexp(`(?i)\b429\b|rate.?limit|too many requests`)},
	{LoggedOut, lazy.Regexp(`(?i)\b401\b|unauthori[sz]ed|authenticat|logged (in|out)|please (run /?)?(log|sign) ?in|` +
		`invalid api key|api key not valid|auth method|` +
		`(log|sign) ?in again|token could not be refreshed|failed to sign in|no longer supported for gemini`)},
	{Usage, lazy.Regexp(`(?im)^\s*usage:|unknown (option|argument|flag)|unexpected argument`)},
}

// Classify names the cause in a program's own words; otherwise is the class if they name none.
// It matches loosely, so it must never be given what a model wrote.
func Classify(words, otherwise string) *Fault {
	words = strings.TrimSpace(inert.Text(words[max(len(words)-2000, 0):]))
	for _, c := range causes {
		if !c.words().MatchString(words) {
			continue
		}
		if c.class == OutOfQuota && passesSoon(words) {
			return &Fault{Class: RateLimited, Detail: words}
		}
		return &Fault{Class: c.class, Detail: words}
	}
	return &Fault{Class: otherwise, Detail: words}
}

// The parts of errorOpening.
const (
	errorLabel  = `(?:\[?(?:(?:api |http )?[\w.]*(?:error|exception)(?: code)?|http|fatal)[ :(\[]+)`
	errorStatus = `(?:401|402|429)`
	// A phrase must end its clause: "Not logged in." is an error, and "Not logged in users can delete" is not.
	errorPhrase = `(?:(?:you are )?not logged in|please (?:run /login|log ?in|sign ?in)(?: again| first)?|invalid api key|api key not valid|` +
		`unauthori[sz]ed|authentication (?:failed|required)|payment required|too many requests|resource[ _](?:has been )?exhausted|` +
		`(?:your )?(?:ai )?credits? balance is too low(?: to .*)?|` +
		`you(?:['’]ve| have)? (?:hit|reached|exceeded|exhausted) your .*(?:limit|quota)|` +
		`you['’]re out of .*(?:credits|usage)|(?:quota|(?:(?:claude (?:ai )?)?usage|rate) limit) (?:reached|exceeded)(?: for .*)?)`
	clauseEnd = `(?:$|\s*[.,:;!·|(){}\[\]]|\s+-)`
)

var (
	// errorOpening is how a program starts a message about a limit or a login.
	errorOpening = lazy.Regexp(`(?i)^(?:` +
		errorLabel + `*` + errorStatus + `(?: ` + errorPhrase + `)?` + clauseEnd + `|` + // 429 Too Many Requests: ...
		`\[?api error\b\W|` +
		errorLabel + `+` + errorPhrase + clauseEnd + `|` + // Error: quota exceeded, ...
		errorPhrase + `(?:$|\s*[.!·|]|\s*[,:;-] (?:please|try|retry|wait|resets?)\b))`) // Not logged in. ...
	usageOpening = lazy.Regexp(`^(?i:usage): +\S+(?: [a-z-]+)? +[\[<-]`)
	// replyMarkup is a heading or a field of the form that a model was asked to fill in.
	replyMarkup = lazy.Regexp(`(?m)^[ *]*(?:#|[A-Z]{3,}[ \d*]*:)`)
	// logLabel looks like such a field, but is a program's.
	logLabel = lazy.Regexp(`(?m)^ *(?:ERROR|FATAL|WARN|WARNING|INFO|DEBUG|HINT):`)
)

func hasReplyMarkup(text string) bool {
	return replyMarkup().MatchString(logLabel().ReplaceAllString(text, "-"))
}

// printedError returns the fault if text, which stands where a model's reply would, is a program's error message.
// Words such as "authentication" or "429" prove nothing there, so the text must also open as such a message does.
func printedError(text string) *Fault {
	first, rest, _ := strings.Cut(strings.TrimSpace(inert.Text(text)), "\n")
	switch first = strings.TrimSpace(first); {
	case hasReplyMarkup(rest):
	case usageOpening().MatchString(first):
		return &Fault{Class: Usage, Detail: inert.Clip(first, 2000)}
	case errorOpening().MatchString(first):
		if fault := Classify(text, ""); fault.Class != "" {
			return fault
		}
	}
	return nil
}

// exitFault names why a program exited with an error before its reply was complete.
func (s Spec) exitFault(r Request, reply, stderr string, exit error) *Fault {
	fault := Classify(ownLines(stderr, s.Escape(r.Prompt), reply)+"\n"+exit.Error(), Exited)
	if fault.Class != Exited {
		return fault
	}
	said := strings.TrimSpace(r.said(reply))
	texts := []string{said}
	if s.Kind.Format == "" { // in plain output, an error may follow half a reply
		texts = append(texts, said[strings.LastIndexByte(said, '\n')+1:])
	}
	for _, text := range texts {
		if printed := printedError(text); printed != nil {
			return printed
		}
	}
	fault.Detail = strings.TrimSpace(inert.Text(reply[max(len(reply)-400, 0):]) + "\n" + fault.Detail)
	return fault
}

// ownLines removes from a program's standard error the lines that repeat the prompt or the reply.
func ownLines(stderr, prompt, reply string) string {
	repeated := map[string]bool{}
	for line := range strings.Lines(prompt + "\n" + reply) {
		repeated[strings.TrimSpace(line)] = true
	}
	delete(repeated, "")
	lines := slices.Collect(strings.Lines(stderr))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return repeated[strings.TrimSpace(line)] }), "")
}

// outsideEvents returns what a CLI printed beside its JSON events, which hold the model's words and its tools' output.
func outsideEvents(stdout string) string {
	if gjson.Valid(stdout) {
		return gjson.Get(stdout, "error").String()
	}
	lines := slices.Collect(strings.Lines(stdout))
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "{") }), "")
}

// messageMarks are what interfaces draw before a new message.
const messageMarks = "●⏺✦■✕✗✘⚠⎿"

// fault names why a pane stopped. Its screen also shows the prompt and the model's words, so only the start
// of the last message can name a cause. The nonce marks the end of the prompt, and may be empty.
func (v view) fault(nonce, otherwise string) *Fault {
	text, afterNonce := v.screen, false
	if at := strings.LastIndex(text, nonce); nonce != "" && at >= 0 {
		_, text, afterNonce = strings.Cut(text[at:], "\n")
	}
	var message, lastWords string
	if afterNonce {
		message = text
	}
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		bare := strings.Trim(line, "│┃ \n")
		if strings.IndexAny(bare, messageMarks) == 0 || strings.HasPrefix(line, "• ") { // an indented • is an item of a list
			message = text[offset-len(line):]
		}
		if bare != "" && strings.HasPrefix(strings.TrimSpace(text[offset:]), exitLine) {
			lastWords = text[offset-len(line):]
		}
	}
	return cmp.Or(shownError(lastWords), shownError(message), &Fault{Class: otherwise, Detail: inert.Text(v.tail(12))})
}

// shownError is printedError for the rest of a screen, from the start of a message on.
func shownError(message string) *Fault {
	message = strings.TrimLeft(strings.NewReplacer("│", "", "┃", "").Replace(message), messageMarks+"•╭╮─ \u00a0\n")
	if _, below, _ := strings.Cut(message, "\n"); hasReplyMarkup(below) {
		return nil
	}
	// Below the first paragraph are the input box and the status line, which may show a quota.
	return printedError(unwrapped(blankLine().Split(message, 2)[0]))
}

var blankLine = lazy.Regexp(`\n[ ─╰╯]*\n`)
