package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"council/ballot"
	"council/internal/chamber"
	"council/internal/inert"
	"council/internal/markdown"
	"council/internal/report"
)

// heartbeat is the longest that plain progress stays silent.
const heartbeat = 30 * time.Second

// A Board shows a run's progress: redrawn in place on a terminal, as plain lines elsewhere.
type Board struct {
	*Terminal
	title string
	live  bool
	began time.Time
	done  chan struct{}

	mu       sync.Mutex
	phase    string
	seats    map[string]seatState
	plans    map[string]string // each seat's recommendation
	author   string
	total    report.Totals
	tallies  []ballot.Tally
	drawn    []int // the widths of the lines on the screen
	hidden   bool  // while a question is asked
	deferred []string
	spoke    time.Time
}

type seatState struct {
	chamber.Event
	since time.Time
}

// NewBoard starts a board. Close it before writing anything else.
func NewBoard(t *Terminal, title string) *Board {
	b := &Board{
		Terminal: t, title: title, live: IsTerminal(t.out) && !accessible(), began: time.Now(), spoke: time.Now(),
		done: make(chan struct{}), seats: map[string]seatState{}, plans: map[string]string{},
	}
	go func() {
		for tick := time.Tick(time.Second); ; {
			select {
			case <-b.done:
				return
			case now := <-tick:
				b.tick(now)
			}
		}
	}()
	return b
}

func (b *Board) tick(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.live {
		b.draw()
		return
	}
	var busy []string
	for _, name := range slices.Sorted(maps.Keys(b.seats)) {
		if s := b.seats[name]; s.State == chamber.Waiting {
			busy = append(busy, name+" "+countdown(s.Event, now))
		} else if s.State.Busy() {
			busy = append(busy, fmt.Sprintf("%s %s for %s", name, s.Words, clock(now.Sub(s.since))))
		}
	}
	if !b.hidden && now.Sub(b.spoke) >= heartbeat {
		b.line(strings.TrimSuffix("still in "+b.phase+": "+strings.Join(busy, ", "), ": "))
	}
}

func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", int(d.Minutes()), int(d.Seconds())%60)
}

// countdown says why a seat waits, and for how much longer.
func countdown(e chamber.Event, now time.Time) string {
	return e.Words + ", again in " + clock(max(e.Until.Sub(now), 0).Round(time.Second))
}

// Show takes one event.
func (b *Board) Show(e chamber.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var text string
	var lasting bool
	switch {
	case e.Phase != "":
		b.phase, text = e.Phase, "── "+e.Phase
	case e.Seat != "":
		b.seats[e.Seat], b.total.Usage = seatState{e, time.Now()}, e.Total
		text, lasting = e.Seat+": "+e.Words, e.State == chamber.Failed
		if e.State == chamber.Waiting {
			text = e.Seat + ": " + countdown(e, time.Now())
		}
	case e.First != nil && IsTerminal(b.out) && !b.hidden:
		b.flush()
		b.heading("A first answer, while the others work")
		b.paragraph(b.warn, "", report.FirstStage(e.First.By))
		b.prose(b.dim.Render("│ "), e.First.Text)
		b.write("\n")
		b.draw()
		return
	case e.First != nil:
		text, lasting = "a first answer, by "+e.First.By+" alone, can be read now with council show", true
	case len(e.Plans) > 0:
		text = "the plans are in"
		for _, p := range e.Plans {
			b.plans[p.Seat] = markdown.Plain(inert.Line(p.Text))
			text += "\n" + p.Seat + " recommends: " + b.plans[p.Seat]
		}
	case len(e.Found) > 0:
		for _, r := range e.Found {
			line := foundLine(r)
			if width, _ := b.size(); b.live {
				line = ansi.Truncate(line, width-len("[00:00] "), "…")
			}
			b.line(line)
		}
		b.draw()
		return
	case e.Author != "":
		if e.Author == b.author {
			return
		}
		b.author, text = e.Author, e.Author+" is the author of the answer"
	case e.Count != nil:
		b.tallies, text = append(b.tallies, e.Count.Tally), fmt.Sprintf("round %d: %s", e.Count.Round, report.Votes(e.Count.Tally))
	default:
		text, lasting = "note: "+e.Notice, true
	}
	if lasting || !b.live {
		b.line(text)
	}
	b.draw()
}

// line writes above the board, or keeps the text until a question has been answered.
func (b *Board) line(text string) {
	if b.deferred = append(b.deferred, fmt.Sprintf("[%s] %s", clock(time.Since(b.began)), text)); !b.hidden {
		b.flush()
	}
}

func (b *Board) flush() {
	b.write(b.erase())
	for _, text := range b.deferred {
		b.Printf("%s", strings.ReplaceAll(text, "\n", "\n    ")) // indented, a researcher's line cannot pass for the engine's
	}
	b.deferred, b.spoke = nil, time.Now()
}

// erase returns what takes the board off the screen, also after the terminal has been narrowed.
func (b *Board) erase() string {
	width, _ := b.size()
	rows := 0
	for _, w := range b.drawn {
		rows += 1 + max(w-1, 0)/max(width, 1)
	}
	if b.drawn = nil; rows == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(rows) + ansi.EraseScreenBelow
}

func (b *Board) draw() {
	if !b.live || b.hidden {
		return
	}
	width, height := b.size()
	lines, frame := b.lines(), b.erase()
	for _, line := range lines[:min(len(lines), max(height-1, 1))] {
		line = ansi.Truncate(line, width-1, "…")
		b.drawn, frame = append(b.drawn, ansi.StringWidth(line)), frame+line+"\n"
	}
	b.write(frame)
}

func (b *Board) lines() []string {
	lines := []string{"", b.bold.Render(inert.Line(b.title)) + "  " + inert.Line(b.phase) + "  " + b.dim.Render(clock(time.Since(b.began)))}
	var rows [][]string
	names := slices.Sorted(maps.Keys(b.seats))
	for _, name := range names {
		s := b.seats[name]
		mark, state, tokens := b.good.Render("✓"), inert.Clip(s.Words, 32), "tokens unknown"
		switch {
		case s.State == chamber.Waiting:
			mark, state = b.warn.Render("●"), countdown(s.Event, time.Now())
		case s.State.Busy():
			mark, state = b.warn.Render("●"), state+" "+clock(time.Since(s.since))
		case s.State != chamber.Replied:
			mark = b.bad.Render("✗")
		}
		if s.Tokens > 0 {
			tokens = report.Tokens(s.Tokens)
		}
		if name == b.author {
			name += " (author)"
		}
		rows = append(rows, []string{"  " + mark + " " + inert.Line(name), fmt.Sprintf("%-17s", state), b.dim.Render(tokens)})
	}
	for i, line := range aligned(rows, func(cell string) string { return cell }) {
		if lines = append(lines, line); b.plans[names[i]] != "" {
			lines = append(lines, b.dim.Render("    plan: ")+b.plans[names[i]])
		}
	}
	if b.total.Input+b.total.Output > 0 {
		lines = append(lines, b.dim.Render("  reported so far: "+b.total.Spent()))
	}
	for _, t := range b.tallies[max(len(b.tallies)-6, 0):] {
		approved, questioning, rejected := report.Marks(t)
		marks := b.good.Render(approved) + b.warn.Render(questioning) + b.bad.Render(rejected)
		lines = append(lines, fmt.Sprintf("  round %d  %s  %s", t.Round, marks, b.dim.Render(report.Votes(t))))
	}
	return lines
}

// Aside hides the board while ask runs.
func (b *Board) Aside(ask func()) {
	b.hide(true)
	defer b.hide(false)
	ask()
}

func (b *Board) hide(hidden bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hidden = hidden
	b.flush()
	b.draw()
}

// Close leaves the board's last state on the screen, under a last phase.
func (b *Board) Close(phase string) {
	close(b.done)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.phase = phase
	b.draw()
	b.hidden = true
}
