package textfile

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPipeIsReadUntilItEndsOrPatienceDoes(t *testing.T) {
	for name, c := range map[string]struct {
		pauses []time.Duration // in seconds, before each byte
		want   string
		err    error
	}{
		"empty":           {nil, "", nil},
		"slow":            {[]time.Duration{1, 9, 9}, "xxx", nil},
		"silent":          {[]time.Duration{3}, "", ErrStillOpen},
		"falls silent":    {[]time.Duration{1, 11}, "x", ErrStillOpen},
		"goes on forever": {[]time.Duration{1, 9, 9, 9, 9}, "xxxx", ErrStillOpen},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			go func() {
				defer w.Close()
				for _, pause := range c.pauses {
					time.Sleep(pause * time.Second)
					_, _ = w.Write([]byte("x"))
				}
			}()
			got, err := Piped(t.Context(), r, 100, Patience{First: 2 * time.Second, Next: 10 * time.Second, Whole: 30 * time.Second})
			if string(got) != c.want || !errors.Is(err, c.err) {
				t.Errorf("%s: got %q and %v", name, got, err)
			}
			time.Sleep(time.Hour) // the writer ends, on the test's own clock
		})
	}
}
