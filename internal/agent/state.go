package agent

import (
	"encoding/json"
	"fmt"
	"time"

	"council/transcript"
)

// State is what a later driver needs to find a seat again.
type State struct {
	Transport  Transport        `json:"transport,omitempty"` // of this life
	Life       int              `json:"life"`
	Remembers  bool             `json:"remembers,omitempty"` // the life keeps its earlier turns
	Cause      string           `json:"cause,omitempty"`     // why the last life was found to be over
	Session    string           `json:"session,omitempty"`
	Model      string           `json:"model,omitempty"`
	Total      transcript.Usage `json:"total,omitzero"`
	Pane       string           `json:"pane,omitempty"`
	Terminal   string           `json:"terminal,omitempty"`
	Command    []string         `json:"command,omitempty"`
	Launched   time.Time        `json:"launched,omitzero"`
	Transcript string           `json:"transcript,omitempty"`
	Answered   string           `json:"answered,omitempty"` // the nonce of the last turn in a pane
}

// unseated is the transport of a life that has not begun, which any transport may begin.
const unseated Transport = ""

// UnmarshalJSON also reads format 1, which names no transport.
func (s *State) UnmarshalJSON(data []byte) error {
	type stored State
	if err := json.Unmarshal(data, (*stored)(s)); err != nil {
		return err
	}
	switch _, known := s.Transport.traits(); {
	case known:
	case s.Transport != unseated:
		return fmt.Errorf("a seat's transport is %q, which needs a newer council", s.Transport)
	case s.Command != nil:
		s.Transport = Pane
	case s.Remembers, s.Pane != "": // a pane without a command only mirrors a subprocess
		s.Transport = Subprocess
	}
	return nil
}

// Starting reports whether the next turn may have to wait for the seat's program to start.
func (s State) Starting() bool { return s.Transport.Resident() && !s.proven() }

// proven reports whether this life has ended a turn in its pane in good order.
func (s State) proven() bool { return s.Answered != "" }

func (s State) nextLife() State {
	return State{Transport: s.Transport, Life: s.Life + 1, Model: s.Model}
}
