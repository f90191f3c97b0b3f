package chamber

import (
	"errors"
	"testing"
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
