package textfile

import (
	"context"
	"errors"
	"io"
	"time"
)

// ErrStillOpen means that a pipe was given up before its writer closed it.
var ErrStillOpen = errors.New("it is still open")

// Patience is how long a pipe is waited for.
type Patience struct {
	First time.Duration // for its first byte
	Next  time.Duration // for each later one
	Whole time.Duration // for its end
}

// Piped reads standard input to its end. If patience runs out first, it returns what came, with ErrStillOpen.
func Piped(ctx context.Context, in io.Reader, limit int, patience Patience) ([]byte, error) {
	waiting, giveUp := context.WithTimeout(ctx, patience.Whole)
	defer giveUp()
	silence := time.AfterFunc(patience.First, giveUp)
	defer silence.Stop()
	in = Until(waiting, in)
	data, err := atMost("standard input", readerFunc(func(p []byte) (int, error) {
		defer silence.Reset(patience.Next)
		return in.Read(p)
	}), limit)
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		err = ErrStillOpen
	}
	return data, err
}
