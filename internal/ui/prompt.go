package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/huh"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"council/internal/inert"
)

// ErrAborted means that the user left a question with Ctrl-C, or that the input ended.
var ErrAborted = errors.New("cancelled")

// watchedInput notes the end of input, which huh's accessible mode takes for the default answer.
type watchedInput struct {
	in    io.Reader
	ended bool
}

func (w *watchedInput) Read(p []byte) (int, error) {
	n, err := w.in.Read(p)
	w.ended = w.ended || errors.Is(err, io.EOF)
	return n, err
}

func (t *Terminal) ask(ctx context.Context, field huh.Field) error {
	keys := huh.NewDefaultKeyMap()
	keys.Select.Filter.SetEnabled(false)
	keys.Select.Submit = key.NewBinding(key.WithKeys("enter"), key.WithHelp("enter", "choose"))
	theme := huh.ThemeBase16()
	theme.Focused.Option = theme.Focused.Option.UnsetForeground()
	theme.Focused.UnselectedOption = theme.Focused.UnselectedOption.UnsetForeground()
	theme.Focused.Description, theme.Focused.TextInput.Text = t.dim, theme.Focused.TextInput.Text.UnsetForeground()
	form := huh.NewForm(huh.NewGroup(field)).WithTheme(theme).WithKeyMap(keys).WithInput(t.in).WithOutput(t.out)
	if !accessible() {
		err := form.RunWithContext(ctx)
		if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
			return ErrAborted
		}
		return err
	}
	// This mode reads the terminal without looking at ctx.
	input, done := &watchedInput{in: t.in}, make(chan error, 1)
	go func() { done <- form.WithAccessible(true).WithInput(input).Run() }()
	select {
	case <-ctx.Done():
		return ErrAborted
	case err := <-done:
		if input.ended {
			return ErrAborted
		}
		return err
	}
}

const recommended = " (Recommended)"

// choose returns the index of one of options, each a name and what it means. reason is for the first.
func (t *Terminal) choose(ctx context.Context, title, reason string, options [][]string) (int, error) {
	var list []huh.Option[int]
	width, _ := t.size()
	for i, line := range aligned(options, inert.Line) {
		list = append(list, huh.NewOption(ansi.Truncate(line, max(width-5, 20), "…"), i))
	}
	chosen := 0
	field := huh.NewSelect[int]().Title(inert.Line(title)).Options(list...).Value(&chosen)
	if reason != "" {
		reason = inert.Line(fmt.Sprintf("Recommended because %s.", reason))
		if field.Description(reason); accessible() { // that mode shows no description
			field.Title(inert.Line(title) + "\n" + reason)
		}
	}
	return chosen, t.ask(ctx, field)
}

// Text asks for words until check accepts them.
func (t *Terminal) Text(ctx context.Context, title string, check func(string) error) (text string, err error) {
	err = t.ask(ctx, huh.NewText().Title(inert.Line(title)).Lines(3).CharLimit(0).Value(&text).Validate(check))
	if accessible() { // it reads one line, and the rest of a paste must not answer the next question
		text = strings.TrimSuffix(text+"\n"+t.typedAhead(), "\n")
	}
	return text, err
}

// typedAhead takes whatever is waiting on the terminal.
func (t *Terminal) typedAhead() string {
	fd := descriptor(t.in)
	before, err := term.MakeRaw(fd) // so that half a line can be read too
	if err != nil {
		return ""
	}
	defer term.Restore(fd, before) //nolint:errcheck // it was just set
	var typed []byte
	for chunk := make([]byte, 4096); ; {
		var input unix.FdSet
		input.Set(fd)
		if ready, _ := unix.Select(fd+1, &input, nil, nil, &unix.Timeval{Usec: 20000}); ready <= 0 {
			return strings.ReplaceAll(string(typed), "\r", "\n")
		}
		n, err := t.in.Read(chunk)
		if typed = append(typed, chunk[:n]...); err != nil {
			return string(typed)
		}
	}
}

func notEmpty(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("write something, or leave with Ctrl-C")
	}
	return nil
}

// answered leaves a question's answer on the screen.
func (t *Terminal) answered(title, answer string) {
	if !accessible() {
		t.write(t.good.Render("✓ ") + t.bold.Render(inert.Line(title)) + "  " + inert.Clip(answer, 60) + "\n")
	}
}
