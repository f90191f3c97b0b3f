package main

import (
	"context"
	"io"
	"os"
	"strings"

	"council/internal/prose"
	"council/internal/textfile"
	"council/internal/ui"
)

// stdin is standard input that Ctrl-C ends, although main has taken over that signal.
func stdin(ctx context.Context) io.Reader { return textfile.Until(ctx, os.Stdin) }

func stdout() *ui.Terminal { return ui.NewTerminal(os.Stdout) }
func stderr() *ui.Terminal { return ui.NewTerminal(os.Stderr) }

func printJSON(v any) error {
	text, err := prose.JSON(v)
	if err == nil {
		_, err = os.Stdout.WriteString(text)
	}
	return failed(err)
}

// printVerbatim writes somebody's text byte for byte to a file or pipe, and inert to a terminal.
func printVerbatim(text string) error {
	if ui.IsTerminal(os.Stdout) {
		stdout().Printf("%s", strings.TrimSuffix(text, "\n"))
		return nil
	}
	_, err := os.Stdout.WriteString(text)
	return failed(err)
}

func either(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}
