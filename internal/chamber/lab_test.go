package chamber

import (
	"context"
	"errors"
	"testing"

	"council/internal/record"
)

func TestOnlyAPassOfTheSelfTestIsRemembered(t *testing.T) {
	calls := 0
	tested := untilPassed(func() error {
		if calls++; calls == 1 {
			return errors.New("the machine is busy")
		}
		return nil
	})
	if first, second, third := tested(), tested(), tested(); first == nil || second != nil || third != nil || calls != 2 {
		t.Errorf("got %v, %v and %v from %d tests", first, second, third, calls)
	}
}

func TestAnInterruptedSelfTestIsNotRecorded(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c := &Chamber{ctx: ctx, log: &record.Log{Run: &record.Run{}}, reached: map[string]bool{}}
	c.lab = &lab{tested: func() error { interrupt(); return ctx.Err() }}
	if !catch(func() { c.HasSandbox("sandbox") }) || c.halted.status != record.Interrupted || len(c.log.Steps) > 0 {
		t.Errorf("the run stopped with %+v, and recorded %s", c.halted, c.log.Steps)
	}
}
