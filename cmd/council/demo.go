package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"council/internal/agent"
	"council/internal/demo"
	"council/internal/launch"
	"council/internal/memory"
	"council/internal/pattern"
	"council/internal/record"
	"council/internal/ui"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Watch a whole council of scripted researchers",
		Long: "Run the real engine on scripted researchers: no account, no model and no Herdr are needed.\n" +
			"Inside Herdr they get panes. Whatever a pattern writes goes to a sample project, never to yours.",
		Example: "  council demo\n  council demo --pattern panel", Args: cobra.NoArgs,
	}
	s := newStarter(cmd)
	seats := cmd.Flags().Int("seats", 3, "number of scripted researchers")
	delay := cmd.Flags().Duration("delay", 0, "how long each takes to reply (on a terminal, 700ms by default)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		o := s.options
		if o.Given("agents") || o.Given("lead") || o.Given("architect") || s.taskFile != "" || s.config != "" {
			return errors.New("the demo brings its own researchers and task, and reads no config")
		}
		if *seats < 1 || *seats > demo.Voices() {
			return fmt.Errorf("--seats is %d, not 1 to %d", *seats, demo.Voices())
		}
		if !cmd.Flags().Changed("delay") && ui.IsTerminal(os.Stderr) {
			*delay = 700 * time.Millisecond
		}
		self, err := os.Executable()
		if err != nil {
			return failed(err)
		}
		var names []string
		o.Kinds = map[string]agent.Kind{}
		for i := range *seats {
			name := fmt.Sprint("scripted-", i+1)
			o.Kinds[name] = agent.CommandKind(name, agent.Enforced, self, "scripted", strconv.Itoa(i), delay.String())
			names = append(names, name)
		}
		o.Headless = o.Headless || s.connect(cmd.Context()) != nil
		if err := o.Set("agents", strings.Join(names, ",")); err != nil {
			return err
		}
		return s.startScripted(cmd.Context(), launch.Request{Task: []byte(demo.Task(o.Pattern))})
	}
	return cmd
}

// startScripted moves to a sample project if the pattern would write to the user's.
func (s *starter) startScripted(ctx context.Context, r launch.Request) error {
	o := s.options
	p, err := pattern.Find(o.Pattern)
	if err == nil {
		err = o.Validate()
	}
	if err != nil {
		return err
	}
	r.Scripted = true
	writes := p.Writes || o.Mode == record.Edit
	if !writes && !o.IsSet("context") {
		_ = o.Set("context", record.Neutral) // any string will do
	}
	if !writes && !p.Takes("roles") && !o.Memory {
		return s.start(ctx, r)
	}
	if r.From, err = os.Getwd(); err != nil {
		return failed(err)
	}
	for _, path := range []*string{&o.RunDir, &o.Output} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(r.From, *path)
		}
	}
	sample, err := os.MkdirTemp("", "council-sample-")
	if err != nil {
		return failed(err)
	}
	if _, err := memory.Init(sample); err != nil {
		return failed(err)
	}
	if writes {
		o.Check = cmp.Or(o.Check, demo.Check)
	}
	if s.dryRun {
		defer os.RemoveAll(sample)
	} else {
		stderr().Warn("The demo works in a sample project, which is yours to delete: " + sample)
	}
	if err := os.Chdir(sample); err != nil {
		return failed(err)
	}
	return s.start(ctx, r)
}

// scriptedCommand is a scripted researcher: a custom command like any other.
func scriptedCommand() *cobra.Command {
	return &cobra.Command{Use: "scripted VOICE DELAY", Hidden: true, Args: cobra.ExactArgs(2), RunE: func(cmd *cobra.Command, args []string) error {
		voice, err := strconv.ParseUint(args[0], 10, 8)
		delay, err2 := time.ParseDuration(args[1])
		prompt, err3 := io.ReadAll(os.Stdin)
		if err := cmp.Or(err, err2, err3); err != nil {
			return err
		}
		select {
		case <-cmd.Context().Done():
			return cmd.Context().Err()
		case <-time.After(delay):
		}
		if err := demo.Work(".", string(prompt)); err != nil {
			return failed(err)
		}
		_, err = os.Stdout.WriteString(demo.Reply(int(voice), string(prompt)))
		return failed(err)
	}}
}
