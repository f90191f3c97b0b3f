package protocol

import (
	"fmt"
	"slices"
	"strings"

	"council/ballot"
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
	return chamber.Form[Fields]{End: end, Read: func(_ *chamber.Seat, reply string, note func(string)) (Fields, error) {
		f, read := spec.Read(reply), Fields{}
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
	return chamber.Form[string]{End: end, Read: func(_ *chamber.Seat, reply string, _ func(string)) (string, error) {
		if text := Body(reply, end); text != "" {
			return text, nil
		}
		return "", fmt.Errorf("there is nothing before %s", end)
	}}
}

// Body is a reply less its terminator.
func Body(reply string, ends ...string) string {
	return (&form.Spec{Ends: ends}).Read(reply).Without()
}

// Checked adds a test to a form.
func Checked[T any](f chamber.Form[T], test func(reply string, value T) error) chamber.Form[T] {
	read := f.Read
	f.Read = func(s *chamber.Seat, reply string, note func(string)) (T, error) {
		value, err := read(s, reply, note)
		if err == nil {
			err = test(reply, value)
		}
		return value, err
	}
	return f
}

// Of returns a seat's answer.
func Of[T any](answers []chamber.Answer[T], s *chamber.Seat) (a chamber.Answer[T], ok bool) {
	i := slices.IndexFunc(answers, func(a chamber.Answer[T]) bool { return a.Seat == s })
	if i < 0 {
		return a, false
	}
	return answers[i], true
}

// Without returns seats less s.
func Without(seats []*chamber.Seat, s *chamber.Seat) []*chamber.Seat {
	return slices.DeleteFunc(slices.Clone(seats), func(other *chamber.Seat) bool { return other == s })
}

// Quoting is a section with some text of each answer.
func Quoting[T any](title, role string, answers []chamber.Answer[T], text func(chamber.Answer[T]) string) record.Section {
	s := record.Section{Title: title, Role: role}
	for _, a := range answers {
		if words := text(a); role != "" || !form.None(words) {
			s.Quote(a.Seat.Name, a.Turn, words)
		}
	}
	return s
}

// SectionsOf gives a section to each of a statement's fields.
func SectionsOf(a Statement, labels ...string) (sections []record.Section) {
	for _, label := range labels {
		s := record.Section{Title: label[:1] + strings.ToLower(label[1:])}
		s.Quote(a.Seat.Name, a.Turn, a.Value[label])
		sections = append(sections, s)
	}
	return sections
}

// Labels returns the labels under which Circulate shows a round's replies, by turn.
func Labels[T any](c *chamber.Chamber, round int, answers []chamber.Answer[T]) map[string]string {
	labels := map[string]string{}
	for i, a := range chamber.Shuffled(c, fmt.Sprint("labels/", round), answers) {
		labels[a.Turn] = fmt.Sprintf("%d%c", round, "XYZWV"[i])
	}
	return labels
}

// Anonymous is a reply as others see it: without its ACKs, its FIDELITY, its terminator and its writer's pseudonym.
func Anonymous(reply string, writer *chamber.Seat) string {
	if acks := (&form.Spec{}).Read(reply).Acks(); len(acks) > 1 {
		reply = strings.Replace(reply, acks[0].Line, "", 1)
	}
	return ballot.Circulate(reply, writer.Name)
}

// Circulate returns what each seat is shown of the last round: the others'
// replies, without their authors' names, under fresh labels and in an order of
// the reader's own; and its own, labelled as such.
func Circulate[T any](c *chamber.Chamber, round int, noun, end string, last []chamber.Answer[T]) func(*chamber.Seat) string {
	type labelledText struct {
		seat        *chamber.Seat
		label, text string
	}
	var all []labelledText
	labels := Labels(c, round, last)
	for _, a := range chamber.Shuffled(c, fmt.Sprint("labels/", round), last) {
		text := Anonymous(Body(a.Text, end), a.Seat)
		all = append(all, labelledText{a.Seat, noun + " " + labels[a.Turn], text})
	}
	return func(reader *chamber.Seat) string {
		var others, own []string
		for _, l := range chamber.Shuffled(c, fmt.Sprint("order/", round, "/", slices.Index(c.Bench(), reader)), all) {
			if l.seat == reader {
				own = append(own, chamber.Material(l.label+", your own", l.text))
			} else {
				others = append(others, chamber.Material(l.label, l.text))
			}
		}
		return strings.Join(append(others, own...), "\n\n")
	}
}

// Attendance is "2 of 3" out of everyone who sat down, so that a shrunken council says so.
func Attendance(c *chamber.Chamber, n int) string { return fmt.Sprintf("%d of %d", n, len(c.Bench())) }
