package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"council/internal/agent"
	"council/internal/driver"
	"council/internal/runs"
)

// An order is a call that has to hold a run. One field is set.
type order struct {
	Start    *startArgs
	Review   *reviewArgs
	Answer   *answerArgs
	Followup *followupArgs
	Explain  *explainArgs
}

// A receipt has the directory of an order's run, or an error.
type receipt struct{ Dir, Notices, Error string }

// delegate has a child carry out an order. A driver holds a run until it has detached, and close --force
// interrupts whoever holds one. The child also leaves the run an orphan, out of reach of a host that ends
// the server's descendants. It is not cancelled with the call, which would leave a run half made.
func (s Server) delegate(ctx context.Context, o order) (any, error) {
	input, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	cmd := agent.Command(context.WithoutCancel(ctx), slices.Concat(s.Child, []string{"--dir=" + s.Dir}))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	var got receipt
	if err == nil {
		err = json.Unmarshal(output, &got)
	}
	if err != nil {
		return nil, fmt.Errorf("handing the run over: %w", err)
	}
	if got.Error != "" {
		return nil, errors.New(got.Error)
	}
	r, err := runs.Read(got.Dir)
	if err != nil {
		return nil, err
	}
	now := newStanding(r)
	now.Notices = got.Notices
	return now, nil
}

// Carry reads one order, and writes its receipt once the run is in other hands. It makes every check itself.
func (s Server) Carry(ctx context.Context, in io.Reader, out io.Writer) error {
	var o order
	if err := errors.Join(s.checkPlace(), json.NewDecoder(in).Decode(&o)); err != nil {
		return err
	}
	var notices strings.Builder
	now, err := s.carry(ctx, s.driver(&notices), o)
	got := receipt{Dir: now.Result.Dir, Notices: strings.TrimSpace(notices.String())}
	if err != nil {
		got.Error = withHint(err).Error()
	}
	return json.NewEncoder(out).Encode(got)
}

func (s Server) carry(ctx context.Context, d driver.Driver, o order) (driver.State, error) {
	switch {
	case o.Start != nil:
		return s.start(ctx, d, *o.Start)
	case o.Review != nil:
		return s.review(ctx, d, *o.Review)
	case o.Answer != nil:
		return s.answer(ctx, d, *o.Answer)
	case o.Followup != nil:
		return s.followup(ctx, d, *o.Followup)
	case o.Explain != nil:
		return s.explain(ctx, d, *o.Explain)
	}
	return driver.State{}, errors.New("the order is empty")
}
