package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"council/internal/demo"
)

// researcher NAME is a scripted researcher. It saves the nth prompt that ends in
// END-OF-X as heard/NAME/X.n, and the nth that anyone gets as heard/any/X.n. It
// answers with the first there is of says/NAME/X.n, says/NAME/X, says/any/X.n and
// says/any/X, or else as the demo does. In those files:
//
//	$ACK       acknowledges the prompt's document
//	{{Redis}}  is the letter of the option with that text
//	$USUAL     is the demo's reply
//	! COMMAND  runs in a shell, on the prompt; if it fails, the researcher exits as it did
//	!cut       leaves the terminator out
func researcher() {
	input, _ := io.ReadAll(os.Stdin)
	name, prompt, work := os.Args[1], string(input), os.Getenv("WORK")
	end := demo.Terminator(prompt)
	turn := strings.TrimPrefix(end, "END-OF-")
	usual := strings.TrimSuffix(demo.Reply(slices.Index(cast, name), prompt), "\n"+end+"\n")

	script := "$USUAL\n"
	for _, who := range []string{"any", name} {
		for _, file := range []string{turn, hear(filepath.Join(work, "heard", who), turn, input)} {
			if lines, err := os.ReadFile(filepath.Join(work, "says", who, file)); err == nil {
				script = string(lines)
			}
		}
	}
	if strings.Contains(script, "$USUAL") {
		if err := demo.Work(".", prompt); err != nil {
			panic(err)
		}
	}
	for line := range strings.Lines(script) {
		if command, ok := strings.CutPrefix(line, "! "); ok {
			cmd := exec.Command("sh", "-c", command)
			cmd.Stdin = strings.NewReader(prompt)
			if cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr; cmd.Run() != nil {
				os.Exit(cmd.ProcessState.ExitCode())
			}
		} else if line == "!cut\n" {
			return
		} else {
			fmt.Print(strings.NewReplacer("$ACK", demo.Ack(prompt), "$USUAL", usual).Replace(withLetters(line, prompt)))
		}
	}
	fmt.Println(end)
}

// hear saves a prompt under the next free number.
func hear(dir, turn string, prompt []byte) string {
	_ = os.MkdirAll(dir, 0o700)
	part := filepath.Join(dir, fmt.Sprint(".", os.Getpid()))
	if err := os.WriteFile(part, prompt, 0o600); err != nil {
		panic(err)
	}
	defer os.Remove(part)
	for n := 1; ; n++ {
		if name := fmt.Sprint(turn, ".", n); os.Link(part, filepath.Join(dir, name)) == nil {
			return name
		}
	}
}

func withLetters(line, prompt string) string {
	return regexp.MustCompile(`\{\{.*?\}\}`).ReplaceAllStringFunc(line, func(m string) string {
		text := regexp.QuoteMeta(strings.Trim(m, "{}"))
		found := regexp.MustCompile(`(?m)^(?:\| \w+ \| [^|]* \| |  )([a-z])(?: \||:) [^|\n]*`+text).FindAllStringSubmatch(prompt, -1)
		return found[len(found)-1][1]
	})
}
