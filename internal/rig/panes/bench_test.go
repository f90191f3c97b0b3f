package panes

import (
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"council/internal/agent"
	"council/internal/rig"
	"council/internal/rig/herdrtest"
	"council/internal/rig/standin"
)

func five(s standin.Script) []standin.Script { return slices.Repeat([]standin.Script{s}, 5) }

// handovers returns, for each round after the first, the milliseconds from the
// last reply before it to the last of its prompts arriving in a pane.
func handovers(agents []standin.Agent) (gaps []float64) {
	var events []standin.Event
	for _, a := range agents {
		events = slices.Concat(events, a.Events(standin.Pasted), a.Events(standin.Replied))
	}
	slices.SortFunc(events, func(a, b standin.Event) int { return a.At.Compare(b.At) })
	var lastReply time.Time
	for i, e := range events[:len(events)-1] {
		if e.What == standin.Replied {
			lastReply = e.At
		} else if events[i+1].What == standin.Replied && !lastReply.IsZero() {
			gaps = append(gaps, e.At.Sub(lastReply).Seconds()*1000)
		}
	}
	return gaps
}

// The floor is Herdr's own time to carry the same prompts to five panes.
func BenchmarkHandover(b *testing.B) {
	s := herdrtest.Start(b, nil)
	var gaps, floors []float64
	var prompts []standin.Event
	for b.Loop() {
		u := userIn(b, s, five(standin.Script{Think: 10 * time.Second})...) // as a quick model does
		u.agrees(u.start(u.run("--yes")...))
		u.start("close", "last").exits(0)
		gaps, prompts = append(gaps, handovers(u.agents)...), u.agents[0].Events(standin.Prompted)
	}
	seats := workspaceIn(b, s).ready(five(standin.Script{})...)
	for i, prompt := range prompts[1:] {
		var group errgroup.Group
		start, floor := time.Now(), time.Duration(0)
		for _, seat := range seats {
			group.Go(func() error {
				return s.Client.Type(b.Context(), seat.State().Pane, "\x1b[200~"+prompt.Text+"\x1b[201~")
			})
		}
		ok(b, group.Wait())
		for _, seat := range seats {
			await(b, seat.Agent, standin.Pasted, i+1)
			floor = max(floor, seat.Events(standin.Pasted)[i].At.Sub(start))
		}
		floors = append(floors, floor.Seconds()*1000)
	}
	slices.Sort(gaps)
	slices.Sort(floors)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(gaps[len(gaps)/2], "median-ms")
	b.ReportMetric(gaps[len(gaps)-1], "worst-ms")
	b.ReportMetric(floors[len(floors)/2], "floor-ms")
}

// ready starts seats as a round does, and waits until each can take a prompt.
func (ws *workspace) ready(scripts ...standin.Script) (seats []*seat) {
	var all []agent.Seat
	for _, script := range scripts {
		s := ws.seat(script)
		seats, all = append(seats, s), append(all, s.Seat)
	}
	ok(ws.t, ws.Assemble(ws.t.Context(), all))
	var group errgroup.Group
	for _, s := range seats {
		group.Go(func() error { return s.Ready(ws.t.Context()) })
	}
	ok(ws.t, group.Wait())
	return seats
}

// The floor is starting the slowest of the five alone.
func BenchmarkStartFive(b *testing.B) {
	s := herdrtest.Start(b, nil)
	var scripts []standin.Script
	for i := range 5 {
		scripts = append(scripts, standin.Script{Startup: 2*time.Second - time.Duration(i)*200*time.Millisecond})
	}
	timed := func(scripts ...standin.Script) float64 {
		ws, start := workspaceIn(b, s), time.Now()
		defer ws.close(true)
		ws.ready(scripts...)
		return time.Since(start).Seconds()
	}
	var together, alone float64
	for b.Loop() {
		together, alone = together+timed(scripts...), alone+timed(scripts[0])
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(together/float64(b.N), "five-s")
	b.ReportMetric(alone/float64(b.N), "floor-s")
	b.ReportMetric(together/alone, "x-floor")
}

// The floor is the same binary, asleep.
func BenchmarkDriverWhileFiveThink(b *testing.B) {
	u := userIn(b, herdrtest.Start(b, nil), five(faulty(standin.Holds))...)
	driver, asleep := u.start(u.run("--yes")...), u.start("scripted", "0", "1h")
	for _, a := range u.agents {
		await(b, a, standin.Prompted, 1)
	}
	time.Sleep(time.Second) // for the driver to find the transcripts
	cpu := func(c *command) float64 { spent, _ := rig.Usage(b, c.Process.Pid); return float64(spent) }
	megabytes := func(c *command) float64 { _, peak := rig.Usage(b, c.Process.Pid); return peak }
	before, floorBefore := cpu(driver), cpu(asleep)
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(100*(cpu(driver)-before)/float64(b.Elapsed()), "cpu-%")
	b.ReportMetric(100*(cpu(asleep)-floorBefore)/float64(b.Elapsed()), "floor-cpu-%")
	b.ReportMetric(megabytes(driver), "peak-MB")
	b.ReportMetric(megabytes(asleep), "floor-MB")
	driver.kill()
	asleep.kill()
}
