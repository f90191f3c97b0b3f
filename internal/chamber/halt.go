package chamber

import (
	"sync"

	"council/internal/record"
)

// A halt unwinds a pattern when the run cannot go on. It is a panic, as in
// text/template, so that patterns need no error check after every step; Run and
// Parallel recover it, and it never leaves this package.
type halt struct {
	status   record.Status
	question string
	err      error
}

func (c *Chamber) stop(h *halt) {
	c.log.Lock()
	if c.halted == nil || c.mode == rehearsal && h.err != nil { // in a rehearsal, a fault outweighs the end of a branch
		c.halted = h
	}
	c.log.Unlock()
	panic(h)
}

// Must stops the run, resumably, if err is not nil.
func (c *Chamber) Must(err error) {
	switch {
	case err == nil:
	case c.ctx.Err() != nil:
		c.stop(&halt{status: record.Interrupted})
	default:
		c.stop(&halt{status: record.Failed, err: err})
	}
}

// proceed is called before new work, and unwinds if the run is stopping.
func (c *Chamber) proceed() {
	if c.mode == rehearsal {
		c.stop(&halt{})
	}
	c.Must(c.ctx.Err())
	if h := locked(c, func() *halt { return c.halted }); h != nil {
		panic(h)
	}
}

func catch(work func()) (halted bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, halted = r.(*halt); !halted {
				panic(r)
			}
		}
	}()
	work()
	return false
}

func locked[T any](c *Chamber, read func() T) T {
	c.log.Lock()
	defer c.log.Unlock()
	return read()
}

// Parallel runs work for every item at once, and returns the results in order.
// If one has to stop the run, the others first finish the turns they are in.
func Parallel[In, Out any](c *Chamber, items []In, work func(int, In) Out) []Out {
	results := make([]Out, len(items))
	halted := make([]bool, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		wg.Go(func() { halted[i] = catch(func() { results[i] = work(i, item) }) })
	}
	wg.Wait()
	for _, h := range halted {
		if h {
			c.proceed()
		}
	}
	return results
}
