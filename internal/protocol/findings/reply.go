package findings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"council/internal/chamber"
	"council/internal/lazy"
	"council/internal/protocol/reply"
	"council/internal/record"
)

// A stage is a sort of turn of a reviewer's.
type stage int

const (
	finding      stage = iota // and saying which earlier findings are fixed
	lookingAgain              // and checking the others' findings
	checking
)

// A question is one step's turn for every reviewer.
type question struct {
	part    part
	step    string
	stage   stage
	ask     []record.Finding // those that it asks about
	waivers []record.Finding // those that the user has dismissed
	known   []record.Finding // others, which need not be reported again
}

// idsFor lists the findings that a seat has to answer about: all of an earlier review's, or else those that it did not report.
func (q question) idsFor(seat string) (ids []string) {
	for _, f := range q.ask {
		if q.stage == finding || !slices.Contains(f.Finders(), seat) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// isFor reports whether the seat has anything to do.
func (q question) isFor(seat string) bool { return q.stage != checking || len(q.idsFor(seat)) > 0 }

func (q question) end() string {
	if q.stage == finding {
		return "END-OF-FINDINGS"
	}
	return "END-OF-EXAMINATION"
}

// A statement is a reviewer's reply.
type statement struct {
	Read     string   `json:"read"`
	Unread   []string `json:"unread"`
	Findings *[]claim `json:"findings"`
	Checks   []check  `json:"checks,omitempty"`
	Earlier  []check  `json:"earlier,omitempty"`
}

// A claim is a finding as its reviewer wrote it.
type claim struct {
	Severity string `json:"severity"`
	Origin   string `json:"origin"`
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Side     string `json:"side"`
	Quote    string `json:"quote"`
	Title    string `json:"title"`
	Why      string `json:"why"`
	Fix      string `json:"fix"`
	Proof    string `json:"proof,omitempty"`

	ungraded bool // its severity is code's, since its writer's was no keyword
}

type check struct {
	ID       string `json:"id"`
	Says     string `json:"says"`
	Origin   string `json:"origin,omitempty"`
	Evidence string `json:"evidence"`
}

var origins = []string{record.New, record.Unfixed, record.Older}

func (s statement) claims() []claim {
	if s.Findings == nil {
		return nil
	}
	return *s.Findings
}

// wrapping matches the lines that may stand around the object: the ACK, and a fence.
var wrapping = lazy.Regexp("(?im)^[ \t]*(?:[*_`]*ACK FINDINGS \\S+ \\S+|(?:`{3,}|~{3,})[ \t]*(?:json\\w?)?)[ \t\r]*$")

// decode reads a reply that is one JSON object. A key that into lacks, or one given twice, is an error: either could hide a finding.
func decode(text, end string, into any) error {
	object := strings.Trim(wrapping().ReplaceAllString(reply.Body(text, end), ""), "\ufeff \t\r\n")
	if !strings.HasPrefix(object, "{") || !strings.HasSuffix(object, "}") {
		return errors.New("it must be one JSON object, with no text before or after it; put each point in a finding of its own")
	}
	if err := json.Unmarshal([]byte(withoutTabs(object)), into, json.RejectUnknownMembers(true)); err != nil {
		return fmt.Errorf("it is not one JSON object with only the form's keys: %w", err)
	}
	return nil
}

// withoutTabs keeps a tab that was copied into a quote from making the string invalid.
func withoutTabs(text string) string { return strings.ReplaceAll(text, "\t", " ") }

// form reads the replies to a question.
func (q question) form() chamber.Form[statement] {
	return chamber.Form[statement]{
		End: q.end(), ShowsBack: true, Keeps: claimOpening().MatchString,
		Read: func(seat *chamber.Seat, text string, _ func(string)) (s statement, err error) {
			if err = decode(text, q.end(), &s); err == nil {
				err = s.check(q, q.idsFor(seat.Name))
			}
			return s, err
		},
	}
}

// keyword puts a value in lower case, and fails unless it is one of allowed.
func keyword(key string, value *string, allowed ...string) error {
	if *value = strings.ToLower(strings.TrimSpace(*value)); !slices.Contains(allowed, *value) {
		return fmt.Errorf("%q is %q, not one of %s", key, *value, strings.Join(allowed, ", "))
	}
	return nil
}

// check fails unless the statement has the form's keywords, and answers about each of ids.
func (s *statement) check(q question, ids []string) error {
	var errs []error
	if q.stage == finding || s.Read != "" {
		errs = append(errs, keyword("read", &s.Read, "all", "part", "none"))
	}
	if s.Findings == nil && q.stage != checking {
		errs = append(errs, errors.New(`"findings" is missing; give an empty list if you found nothing`))
	}
	for i := range s.claims() {
		errs = append(errs, s.claims()[i].check())
	}
	if q.stage == finding {
		return cmp.Or(append(errs, checkAnswers("earlier", s.Earlier, ids, "present", "fixed", "unsure"))...)
	}
	return cmp.Or(append(errs, checkAnswers("checks", s.Checks, ids, "confirmed", "refuted", "unsure"))...)
}

func (c *claim) check() error {
	if strings.TrimSpace(c.Title) == "" {
		return errors.New(`a finding has no "title"`)
	}
	c.Origin, c.Side = cmp.Or(c.Origin, record.New), cmp.Or(c.Side, "new")
	return cmp.Or(keyword("severity", &c.Severity, record.Severities...), keyword("origin", &c.Origin, origins...), keyword("side", &c.Side, "new", "old"))
}

func checkAnswers(key string, answers []check, ids []string, says ...string) error {
	for _, id := range ids {
		at := slices.IndexFunc(answers, func(c check) bool { return c.ID == id })
		if at < 0 || slices.ContainsFunc(answers[at+1:], func(c check) bool { return c.ID == id }) {
			return fmt.Errorf("%q must have exactly one entry for %s", key, id)
		}
		c := &answers[at]
		if err := keyword("says", &c.Says, says...); err != nil {
			return fmt.Errorf("for %s, %w", id, err)
		}
		if c.Origin != "" {
			if err := keyword("origin", &c.Origin, origins...); err != nil {
				return fmt.Errorf("for %s, %w", id, err)
			}
		}
	}
	return nil
}

func (c claim) report(seat, turn string) record.Report {
	r := record.Report{
		By: seat, Turn: turn, Severity: c.Severity, Origin: c.Origin, Path: c.Path, Line: max(c.Line, 0), Old: c.Side == "old",
		Code: c.Quote, Title: c.Title, Why: c.Why, Fix: c.Fix,
	}
	if strings.TrimSpace(c.Proof) != "" {
		r.Proof = &record.Proof{Script: c.Proof}
	}
	return r
}

// groupsForm reads the clerk's groups of n findings.
func groupsForm(n int) chamber.Form[[][]int] {
	const end = "END-OF-ALIGNMENT"
	return chamber.Form[[][]int]{End: end, ShowsBack: true, Read: func(_ *chamber.Seat, text string, _ func(string)) ([][]int, error) {
		var read struct {
			Groups [][]int `json:"groups"`
		}
		if err := decode(text, end, &read); err != nil {
			return nil, err
		}
		numbers := slices.Sorted(slices.Values(slices.Concat(read.Groups...)))
		if all := len(numbers); all > 0 && (numbers[0] < 1 || numbers[all-1] > n || len(slices.Compact(numbers)) < all) {
			return nil, fmt.Errorf("the numbers go from 1 to %d, and each may stand in one group only", n)
		}
		return append([][]int{}, read.Groups...), nil
	}}
}
