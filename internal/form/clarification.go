package form

import (
	"errors"
	"slices"
	"strings"
)

// EndOfClarification is the terminator of a clarification.
const EndOfClarification = "END-OF-CLARIFICATION"

// Meant reads a clarification. It is held to the same rule as the reply: an approval with anything beside it is no answer.
func Meant(reply string, approving, objecting []string) (string, error) {
	field := Field{Label: "MEANT", Holds: Verdict, Approving: approving, Objecting: objecting}
	f := Strict{End: EndOfClarification, Fields: []Field{field}}
	if len(f.Doubts(reply)) > 0 {
		return "", errors.New("MEANT is not one of " + strings.Join(slices.Concat(approving, objecting), ", ") + ", alone")
	}
	return field.Keyword(f.Read(reply)), nil
}
