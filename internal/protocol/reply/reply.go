// Package reply has the reply forms that hold only free text, and quotes such replies in a report.
package reply

import (
	"fmt"
	"strings"

	"council/internal/chamber"
	"council/internal/form"
	"council/internal/record"
)

// Fields is a reply by its labels.
type Fields map[string]string

// A Statement is an answer in a Labelled form.
type Statement = chamber.Answer[Fields]

// Labelled is a form of free-text fields. The first label is required; another that is missing is noted.
func Labelled(end string, labels ...string) chamber.Form[Fields] {
	spec := form.Spec{Labels: labels, Ends: []string{end}}
	return chamber.Form[Fields]{End: end, Read: func(_ *chamber.Seat, text string, note func(string)) (Fields, error) {
		f, read := spec.Read(text), Fields{}
		for _, label := range labels {
			if read[label] = f.Get(label); len(f.All(label)) == 0 {
				note(label + " is missing")
			}
		}
		if read[labels[0]] == "" {
			return nil, fmt.Errorf("%s is missing or empty", labels[0])
		}
		return read, nil
	}}
}

// Terse holds a form to the style contract. It is for replies that only other seats read.
func Terse[T any](f chamber.Form[T]) chamber.Form[T] {
	f.Styled = true
	return f
}

// Free is a form with nothing but a terminator.
func Free(end string) chamber.Form[string] {
	return chamber.Form[string]{End: end, Read: func(_ *chamber.Seat, text string, _ func(string)) (string, error) {
		if body := Body(text, end); body != "" {
			return body, nil
		}
		return "", fmt.Errorf("there is nothing before %s", end)
	}}
}

// Body is a reply less its terminator.
func Body(text string, ends ...string) string {
	return (&form.Spec{Ends: ends}).Read(text).Without()
}

// Checked adds a test to a form.
func Checked[T any](f chamber.Form[T], test func(text string, value T) error) chamber.Form[T] {
	read := f.Read
	f.Read = func(s *chamber.Seat, text string, note func(string)) (T, error) {
		value, err := read(s, text, note)
		if err == nil {
			err = test(text, value)
		}
		return value, err
	}
	return f
}

// Quoting is a section with some text of each answer.
func Quoting[T any](title, role string, answers []chamber.Answer[T], text func(chamber.Answer[T]) string) record.Section {
	s := record.Section{Title: title, Role: role}
	for _, a := range answers {
		if words := text(a); role != "" || !form.None(words) {
			s.QuoteField(a.Seat.Name, a.Turn, words)
		}
	}
	return s
}

// SectionsOf gives a section to each of a statement's fields. The first is the answer.
func SectionsOf(a Statement, labels ...string) (sections []record.Section) {
	roles := map[string]string{labels[0]: record.TheAnswer, "DISSENT": record.Dissent}
	for _, label := range labels {
		s := record.Section{Title: label[:1] + strings.ToLower(label[1:]), Role: roles[label]}
		s.QuoteField(a.Seat.Name, a.Turn, a.Value[label])
		sections = append(sections, s)
	}
	return sections
}
