// Package relay shows each seat the others' replies, without saying who wrote which.
package relay

import (
	"fmt"
	"slices"
	"strings"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/protocol/reply"
)

// Letters tell a round's replies apart. A label is the round's number and one of them.
const Letters = "XYZWV"

// Labels returns the labels under which Circulate shows a round's replies, by turn.
func Labels[T any](c *chamber.Chamber, round int, answers []chamber.Answer[T]) map[string]string {
	labels := map[string]string{}
	for i, a := range chamber.Shuffled(c, fmt.Sprint("labels/", round), answers) {
		labels[a.Turn] = fmt.Sprintf("%d%c", round, Letters[i])
	}
	return labels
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
		text := ballot.Circulate(reply.Body(a.Text, end), a.Seat.Name)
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
