package agent

import "fmt"

// A Transport is how a seat is reached. A new one is a constant here, with a
// case in traits and in Kind.Transport.
type Transport string

// The transports. Their names are stored in each seat's state.
const (
	Subprocess Transport = "subprocess" // a child process for each turn
	Pane       Transport = "pane"       // the CLI's own interface, in a Herdr pane
	API        Transport = "api"        // a child process of council's own for each turn, which asks a server
)

// Abilities are what a seat can do, given its kind, its flags and its transport.
type Abilities struct {
	ReadFiles   bool
	SearchWeb   bool // as far as council knows: a custom command is taken to have no web tools
	KeepSession bool // from one turn to the next
}

// traits are all that differs between transports.
type traits struct {
	resident bool
	can      func(Spec) Abilities
	seat     func(*Workspace, Spec, State) Seat
}

func (t Transport) traits() (_ traits, known bool) {
	switch t {
	case Subprocess:
		return traits{seat: newSubprocess, can: func(s Spec) Abilities { return s.asProgram(s.Kind.Knows("resume")) }}, true
	case API:
		return traits{seat: newSubprocess, can: func(Spec) Abilities { return Abilities{} }}, true
	case Pane:
		return traits{seat: newPane, can: func(s Spec) Abilities { return s.asProgram(true) }, resident: true}, true
	}
	return traits{}, false
}

// Transport is how a seat of this kind is reached, in a run with or without Herdr.
func (k Kind) Transport(inHerdr bool) Transport {
	if k.Sort == APIModel {
		return API
	}
	if inHerdr && k.Sort != PlainCommand {
		return Pane
	}
	return Subprocess
}

// Resident reports whether one program serves all the turns of a life. It takes a
// while to start, and can be asked whether a lost turn ever reached its session.
func (t Transport) Resident() bool {
	traits, _ := t.traits()
	return traits.resident
}

func (s Spec) traits() traits {
	traits, known := s.Transport.traits()
	if !known {
		panic(fmt.Sprintf("agent: the seat %q has the transport %q", s.Name, s.Transport))
	}
	return traits
}

// Can says what the seat can do. Its Transport must be set.
func (s Spec) Can() Abilities { return s.traits().can(s) }

// asProgram is what a local program can do, by its kind's rules.
func (s Spec) asProgram(keepsSession bool) Abilities {
	switchable := s.Kind.Knows("web") || s.Kind.Knows("no-web")
	return Abilities{
		ReadFiles:   !s.Launch("", false, "", "").NoTools,
		SearchWeb:   s.Kind.Sort != PlainCommand && (s.Web || !switchable),
		KeepSession: keepsSession,
	}
}

// Seat returns the seat for spec, continuing from state. A life does not carry
// over from another transport.
func (w *Workspace) Seat(spec Spec, state State) Seat {
	if state.Transport != spec.Transport && state.Transport != unseated {
		state = state.nextLife()
	}
	state.Transport = spec.Transport
	return spec.traits().seat(w, spec, state)
}
