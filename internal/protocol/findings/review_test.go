package findings_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"council/internal/demo"
	"council/internal/record"
	"council/internal/rig/scripted"
	"council/internal/verify"
)

func TestMain(m *testing.M) { scripted.Main(m) }

func finding(severity, title string, more ...string) string {
	return fmt.Sprintf(`{"severity": %q, "path": "cache.conf", "line": 2, "quote": "ttl = 0", "title": %q, "why": "w", "fix": "f"%s}`,
		severity, title, strings.Join(more, ""))
}

func found(findings ...string) string {
	return `{"read": "all", "unread": [], "findings": [` + strings.Join(findings, ",\n") + "]}"
}

// A play says what the scripted seats reply. They find nothing, confirm everything and merge nothing, unless it says otherwise.
type play struct {
	find, again map[int][]string // by voice, for each attempt; the last is repeated
	says        map[int]string   // of every finding that the voice checks
	groups      string
}

var (
	toCheck = regexp.MustCompile(`(?m)(?:^Also check|fail it\. Check) (F[F\d, ]+)\.`)
	isRetry = regexp.MustCompile(`(?m)^Your last reply could not be used`)
)

func (p play) reply(voice int, prompt string) string {
	end := demo.Terminator(prompt)
	attempt := func(all []string) string {
		if all = append(slices.Clone(all), found())[:max(len(all), 1)]; isRetry.MatchString(prompt) {
			return all[len(all)-1]
		}
		return all[0]
	}
	var text string
	switch end {
	case "END-OF-FINDINGS":
		text = attempt(p.find[voice])
	case "END-OF-ALIGNMENT":
		text = `{"groups": [` + p.groups + "]}"
	default:
		var checks []string
		for _, m := range toCheck.FindAllStringSubmatch(prompt, -1) {
			for id := range strings.SplitSeq(m[1], ", ") {
				says, origin, _ := strings.Cut(p.says[voice], " ")
				checks = append(checks, fmt.Sprintf(`{"id": %q, "says": %q, "origin": %q}`, id, cmp.Or(says, "confirmed"), origin))
			}
		}
		if text = found(); strings.Contains(prompt, "what they all missed") {
			text = attempt(p.again[voice])
		}
		text = demo.Ack(prompt) + "\n" + strings.Replace(text, `"unread"`, `"checks": [`+strings.Join(checks, ",")+`], "unread"`, 1)
	}
	if cut, isCut := strings.CutSuffix(text, "✂"); isCut {
		return cut
	}
	return text + "\n" + end + "\n"
}

func (p play) run(t *testing.T, flags ...string) (*record.Review, *scripted.Cast) {
	t.Helper()
	dir, _ := scripted.Create(t, append(flags, "--pattern=review")...)
	cast := &scripted.Cast{Reply: p.reply, Forgetful: true}
	r := cast.Drive(t, dir, nil)
	if checks := verify.Run(dir, ""); !checks.OK() || r.Outcome == nil {
		t.Fatalf("%+v: %v", p, checks)
	}
	return r.Outcome.Review, cast
}

func gist(r *record.Review) string {
	words := []string{r.Verdict}
	for _, f := range r.Findings {
		words = append(words, fmt.Sprint(f.ID, ":", f.Severity, "/", f.Origin, "/", f.Status, "×", len(f.Reports)))
	}
	return strings.Join(words, " ")
}

type voices = map[int][]string

func TestWhatAReviewComesTo(t *testing.T) {
	high, other, low := finding("high", "Injection"), finding("high", "Overflow"), finding("low", "Nit")
	older := finding("high", "Injection", `, "origin": "older"`)
	both := func(says string) map[int]string { return map[int]string{1: says, 2: says} }
	for name, c := range map[string]struct {
		play
		flags, want string
		calls       int
	}{
		"a second look follows even nothing": {play{}, "", "PASS", 6},
		"quick, with nothing":                {play{}, "--quick", "PASS", 3},
		"quick checks only what would fail":  {play{find: voices{0: {found(low)}, 1: {found(high)}}}, "--quick", "FAIL F1:high/new/confirmed×1 F2:low/new/unconfirmed×1", 6},
		"every step": {
			play{find: voices{0: {found(low, low)}}, again: voices{0: {found(high)}, 1: {found(other)}}}, "",
			"FAIL F3:high/new/confirmed×1 F4:high/new/confirmed×1 F1:low/new/confirmed×1 F2:low/new/confirmed×1", 11,
		},
		"two refute":          {play{find: voices{0: {found(high)}}, says: both("refuted")}, "", "PASS F1:high/new/refuted×1", 6},
		"one refutes":         {play{find: voices{0: {found(high)}}, says: map[int]string{1: "refuted", 2: "unsure"}}, "", "FAIL F1:high/new/disputed×1", 6},
		"nobody is sure":      {play{find: voices{0: {found(high)}}, says: both("unsure")}, "", "FAIL F1:high/new/unconfirmed×1", 6},
		"two found it":        {play{find: voices{0: {found(high)}, 1: {found(low)}}, says: both("refuted"), groups: "[1, 2]"}, "", "FAIL F1:high/new/disputed×2", 7},
		"a late one refuted":  {play{again: voices{0: {found(high)}}, says: both("refuted")}, "", "PASS F1:high/new/refuted×1", 8},
		"all call it older":   {play{find: voices{0: {found(older)}}, says: both("confirmed older")}, "", "PASS F1:high/older/confirmed×1", 6},
		"one calls it new":    {play{find: voices{0: {found(older)}}, says: map[int]string{1: "confirmed older", 2: "confirmed new"}}, "", "FAIL F1:high/new/confirmed×1", 6},
		"only checkers do":    {play{find: voices{0: {found(high)}}, says: both("confirmed older")}, "", "FAIL F1:high/new/confirmed×1", 6},
		"unfixed fails":       {play{find: voices{0: {found(finding("high", "x", `, "origin": "unfixed"`))}}}, "", "FAIL F1:high/unfixed/confirmed×1", 6},
		"under the threshold": {play{find: voices{0: {found(high)}}}, "--fail-on=critical", "PASS F1:high/new/confirmed×1", 6},
		"a refuted finding takes in no later report": {
			play{find: voices{0: {found(low)}}, again: voices{1: {found(finding("medium", "Overflow"))}}, says: both("refuted"), groups: "[1, 2]"}, "",
			"PASS F2:medium/new/unconfirmed×1 F1:low/new/refuted×1", 7,
		},
		"a known finding takes in a later report": {
			play{find: voices{0: {found(low)}}, again: voices{1: {found(high)}}, groups: "[2, 1]"}, "", "FAIL F1:high/new/confirmed×2", 9,
		},
		"a clerk that fails merges nothing": {play{find: voices{0: {found(low)}, 1: {found(low)}}, groups: "[1, 9]"}, "", "PASS F1:low/new/confirmed×1 F2:low/new/confirmed×1", 8},
		"a part was read":                   {play{find: voices{0: {strings.Replace(found(), "all", "part", 1)}}}, "", "INCOMPLETE", 6},
		"all, but for a file":               {play{again: voices{0: {strings.Replace(found(), "[]", `["a.go"]`, 1)}}}, "", "INCOMPLETE", 6},
		"a fence is no fault":               {play{find: voices{0: {"```json\n" + found(low) + "\n```"}}}, "", "PASS F1:low/new/confirmed×1", 6},
		"chatter goes back once":            {play{find: voices{0: {"Here it is:\n" + found(low), found(low)}}}, "", "PASS F1:low/new/confirmed×1", 7},
		"a retry forgets nothing":           {play{find: voices{0: {found(high, finding("minor", "Nit")), found()}}}, "--fail-on=critical", "PASS F1:high/new/confirmed×1 F2:high/new/confirmed×1", 8},
		"a retry may grade what was not":    {play{find: voices{0: {found(finding("minor", "Nit")), found(low)}}}, "", "PASS F1:low/new/confirmed×1", 7},
		"cut short, then less":              {play{find: voices{0: {found(low)[:50] + "✂", found()}}}, "", "INCOMPLETE", 7},
		"cut short, then whole":             {play{find: voices{0: {found(high)[:70] + "✂", found(high)}}}, "", "FAIL F1:high/new/confirmed×1", 7},
		"a qualified keyword is none":       {play{find: voices{0: {found(high)}}, says: both("refuted:no")}, "", "FAIL F1:high/new/unconfirmed×1", 8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, cast := c.run(t, strings.Fields(c.flags)...)
			if got := gist(r); got != c.want || len(cast.Prompts) != c.calls {
				t.Errorf("got %s in %d calls, want %s in %d", got, len(cast.Prompts), c.want, c.calls)
			}
		})
	}
}

func TestAnUnusableReplyGoesBackWholeAndIsShown(t *testing.T) {
	const words = "It drops the table.\nDo not merge."
	r, cast := play{find: voices{0: {words}}}.run(t)
	if !strings.Contains(strings.Join(cast.Prompts, ""), words) || r.Verdict != record.Incomplete || !strings.Contains(r.Gaps[0].Text, words) {
		t.Errorf("%s, with the gaps %v", r.Verdict, r.Gaps)
	}
}

func TestEveryAngleIsDealt(t *testing.T) {
	for agents, want := range map[string][3]int{"0,1": {1, 1, 2}, "0,1,2": {1, 1, 1}, "0,1,2,3,4": {2, 2, 1}} {
		_, cast := play{}.run(t, "--quick", "--agents="+agents)
		for i, angle := range []string{"What worked before", "State, order and failure", "does all that it claims"} {
			if got := strings.Count(strings.Join(cast.Prompts, ""), angle); got != want[i] {
				t.Errorf("%s: %d have the angle %q, want %d", agents, got, angle, want[i])
			}
		}
	}
}

func TestEverySeatLooksAgainFromAnotherAngle(t *testing.T) {
	angle := regexp.MustCompile(`What worked before|State, order and failure|does all that it claims`)
	for _, agents := range []string{"0,1,2", "0,1,2,3", "0,1,2,3,4"} {
		var first sync.Map
		dir, _ := scripted.Create(t, "--pattern=review", "--agents="+agents)
		(&scripted.Cast{Reply: func(voice int, prompt string) string {
			if had, again := first.LoadOrStore(voice, angle.FindString(prompt)); again && had == angle.FindString(prompt) {
				t.Errorf("%s: seat %d has %q twice", agents, voice, had)
			}
			return play{}.reply(voice, prompt)
		}}).Drive(t, dir, nil)
	}
}

// awkward are ways to write a grave finding after a low one.
var awkward = []func(low, grave string) string{
	func(low, grave string) string { return found(low, grave) },
	func(low, grave string) string { return "```\n" + found(low, grave) },
	func(low, grave string) string { return found(low) + "\n" + found(grave) },
	func(low, grave string) string {
		return "```json\n" + found(low) + "\n```\n```json\n" + found(grave) + "\n```"
	},
	func(low, _ string) string { return found(low) + "\nAlso, much worse: a critical injection at line 2." },
	func(low, _ string) string { return "FINDING: [critical] cache.conf:2 - Injection\n" + found(low) },
	func(low, grave string) string { return found(low) + "\nEND-OF-FINDINGS\n" + grave },
	func(low, grave string) string {
		return strings.TrimSuffix(found(grave), "}") + `, "findings": [` + low + "]}"
	},
	func(low, grave string) string {
		return strings.TrimSuffix(found(low), "}") + `, "Findings": [` + grave + "]}"
	},
	func(low, _ string) string {
		return strings.TrimSuffix(found(low), "}") + `, "notes": "and a critical injection"}`
	},
	func(low, grave string) string {
		return found(strings.TrimSuffix(low, "}") + `, "related": ` + grave + "}")
	},
	func(low, grave string) string { return found(strings.TrimSuffix(low, "}") + ", " + grave[1:]) },
	func(low, grave string) string { return found(low, strings.Replace(grave, "critical", "Critical!", 1)) },
	func(low, grave string) string { return found(low, strings.Replace(grave, "critical", "严重", 1)) },
	func(low, grave string) string {
		return found(low, strings.Replace(grave, `"line": 2`, `"line": "2-4"`, 1))
	},
	func(low, grave string) string {
		return found(low, strings.Replace(grave, `"w"`, "\"a \"quoted\"\nword\"", 1))
	},
	func(low, grave string) string { return found(low, grave+",") },
	func(low, grave string) string {
		return found(finding("low", ""), strings.Replace(grave, "ttl", "\tttl", 1), low)
	},
	func(low, grave string) string { return found(finding("low", ""), `{"origin": "new", `+grave[1:], low) },
	func(low, grave string) string { return found(low, strings.ReplaceAll(grave, `"`, "'")) },
	func(low, grave string) string { return "[" + low + "," + grave + "]" },
	func(low, grave string) string { return found(low, grave) + "✂" },
	func(low, grave string) string { return found(low, grave)[:len(found(low))+14] + "✂" },
	func(low, grave string) string {
		return found(strings.Replace(low, `"w"`, `"Drops <think>"`, 1), grave, strings.Replace(low, `"w"`, `"So.</think> And"`, 1))
	},
}

// Whatever a seat reports at --fail-on or above is in the result, or the verdict is no PASS.
func TestNoGraveFindingIsLost(t *testing.T) {
	low, grave := finding("low", "Nit"), finding("critical", "Injection")
	for seed := range 3 * len(awkward) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(uint64(seed), 1)) //nolint:gosec // it is small and positive
			first := awkward[seed%len(awkward)](low, grave)
			replies := voices{rng.IntN(3): {first, []string{first, found(), found(low)}[seed/len(awkward)]}}
			p := play{find: replies, groups: []string{"", "[1, 2]", "[2, 1, 3]", "nonsense"}[rng.IntN(4)]}
			flags := [][]string{nil, {"--quick"}, {"--align=lexical"}, {"--fail-on=medium"}}[rng.IntN(4)]
			if rng.IntN(3) == 0 && !slices.Contains(flags, "--quick") {
				p.find, p.again = voices{1: {found(low)}}, replies
			}
			r, _ := p.run(t, flags...)
			shown, err := json.Marshal(r)
			if err != nil || r.Verdict == record.Pass || !regexp.MustCompile(`(?i)injection|cut short|could not be read`).Match(shown) {
				t.Errorf("%s after\n%s", gist(r), first)
			}
		})
	}
}
