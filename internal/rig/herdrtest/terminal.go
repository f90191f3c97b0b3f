package herdrtest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// A terminal is a program on a pty, and the screen that it has drawn.
type terminal struct {
	cmd   *exec.Cmd
	tty   *os.File
	input chan string // a program that does not read must not block the server
	done  chan struct{}

	mu        sync.Mutex
	screen    *vt.Emulator
	title     string
	bracketed bool
	inTitle   bool
	previous  byte
}

func newTerminal(argv []string, dir string, env []string, s size) (*terminal, error) {
	t := &terminal{cmd: exec.Command(argv[0], argv[1:]...), input: make(chan string, 1024), done: make(chan struct{})}
	t.cmd.Dir, t.cmd.Env = dir, env
	var err error
	if t.tty, err = pty.StartWithSize(t.cmd, s.winsize()); err != nil {
		return nil, err
	}
	t.screen = vt.NewEmulator(s.columns, s.rows)
	t.screen.SetScrollbackSize(1000 - s.rows)
	t.screen.SetCallbacks(vt.Callbacks{
		Title:       func(title string) { t.title = title },
		EnableMode:  func(m ansi.Mode) { t.bracketed = t.bracketed || m == ansi.ModeBracketedPaste },
		DisableMode: func(m ansi.Mode) { t.bracketed = t.bracketed && m != ansi.ModeBracketedPaste },
	})
	return t, nil
}

// run connects the program to the screen and the input, until it exits.
func (t *terminal) run() {
	go func() { _, _ = io.Copy(t, t.tty) }()
	go func() { // the emulator's answers to the program's queries
		buf := make([]byte, 4096)
		for {
			n, err := t.screen.Read(buf)
			if err != nil {
				return
			}
			t.send(string(buf[:n]))
		}
	}()
	go func() {
		for {
			select {
			case text := <-t.input:
				_, _ = t.tty.WriteString(text) // fails only once the program has gone
			case <-t.done:
				return
			}
		}
	}()
	_ = t.cmd.Wait() // however it ended, its pane closes
	close(t.done)
	_ = t.tty.Close()
	if answers, ok := t.screen.InputPipe().(io.Closer); ok {
		_ = answers.Close() // Emulator.Close would race with its Read
	}
}

// Write draws the program's output.
func (t *terminal) Write(output []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	output = bytes.Clone(output)
	for i, b := range output {
		// The emulator takes this byte for the end of a title even inside a character, such as ✳.
		if t.inTitle && b == ansi.ST {
			output[i]++
		}
		t.inTitle = t.previous == ansi.ESC && b == ']' || t.inTitle && b != ansi.BEL && b != ansi.ESC
		t.previous = b
	}
	return t.screen.Write(output)
}

func (t *terminal) resize(s size) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.rows > 0 && s.columns > 0 && (s != size{t.screen.Width(), t.screen.Height()}) {
		// The emulator would cut the last lines off, where Herdr scrolls the first away.
		if over := t.screen.CursorPosition().Y + 1 - s.rows; over > 0 {
			_, _ = t.screen.WriteString(ansi.ScrollUp(over) + ansi.CursorUp(over))
		}
		t.screen.Resize(s.columns, s.rows)
		_ = pty.Setsize(t.tty, s.winsize()) // fails only once the program has gone
	}
}

func (t *terminal) send(text string) {
	select {
	case t.input <- text:
	case <-t.done:
	}
}

func (t *terminal) paste(text string) {
	t.mu.Lock()
	if t.bracketed {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	t.mu.Unlock()
	t.send(text)
}

func (t *terminal) windowTitle() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.title
}

// text returns the screen, after the lines that scrolled off it if history is set.
func (t *terminal) text(history bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var b strings.Builder
	if history && !t.screen.IsAltScreen() {
		for _, line := range t.screen.Scrollback().Lines() {
			b.WriteString(strings.TrimRight(line.String(), " ") + "\n")
		}
	}
	return strings.TrimRight(b.String()+t.screen.String(), "\n") + "\n"
}

func (t *terminal) kill() {
	select {
	case <-t.done: // its pid may be another process's by now
	default:
		for _, p := range family(t.cmd.Process.Pid) {
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
		_ = t.cmd.Process.Kill()
	}
}
