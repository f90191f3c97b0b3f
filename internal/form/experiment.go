package form

import (
	"errors"
	"slices"
	"strings"

	"council/internal/markdown"
)

// EndOfExperiment is the terminator of a reply that is a script to run, in place of the turn's form.
const EndOfExperiment = "END-OF-EXPERIMENT"

// An Experiment is such a reply.
type Experiment struct {
	Purpose string `json:"purpose"`
	Script  string `json:"script"`
}

// mostChatter is how many bytes may stand around an experiment. More could be a part of the answer, which would then be lost.
const mostChatter = 300

// ReadExperiment reads a reply that may be an experiment; end is the turn's own terminator.
// The error says what is wrong with one that sets out to be.
func ReadExperiment(reply, end string) (e Experiment, is bool, err error) {
	f := (&Spec{Labels: []string{"EXPERIMENT"}, Ends: []string{EndOfExperiment, end}}).Read(reply)
	at := slices.IndexFunc(f.Sections, func(s Section) bool { return s.Label != "" })
	if !Ended(reply, EndOfExperiment) && (at != 0 || !strings.Contains(f.Sections[0].Head, "EXPERIMENT")) {
		return e, false, nil
	}
	var fence markdown.Fence
	var around []string
	blocks := 0
	for line := range strings.Lines(f.Get("EXPERIMENT")) {
		switch wasOpen := fence.Open(); {
		case !fence.Read(strings.TrimSpace(line)):
			around = append(around, line)
		case !wasOpen:
			blocks++
		case fence.Open():
			e.Script += strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") + "\n"
		}
	}
	if blocks != 1 || fence.Open() || strings.TrimSpace(e.Script) == "" || len(around) == 0 ||
		len(f.Without("EXPERIMENT"))+len(strings.Join(around[1:], "")) > mostChatter {
		return e, true, errors.New("an experiment is the line EXPERIMENT, one script in one fence and " + EndOfExperiment + ", with nothing else")
	}
	e.Purpose = strings.TrimSpace(around[0])
	return e, true, nil
}
