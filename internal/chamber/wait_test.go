package chamber

import (
	"testing"
	"time"
)

func TestPausesFollowTheLimitAndStayWithinTheWait(t *testing.T) {
	const s = time.Second
	for _, c := range []struct {
		n                int
		told, left, want time.Duration
	}{
		{0, 60 * s, 600 * s, 60 * s}, {0, 601 * s, 600 * s, 0}, {3, s / 10, 600 * s, 8 * s},
		{0, 0, 600 * s, 5 * s}, {2, 0, 600 * s, 20 * s}, {99, 0, 600 * s, 60 * s}, {4, 0, 7 * s, 7 * s}, {0, 0, 0, 0},
	} {
		if got := pauseAfter(c.n, c.told, c.left); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
