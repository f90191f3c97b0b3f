package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"council/internal/git"
	"council/internal/memory"
)

func memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "memory", Short: "Keep the project's decisions and lessons",
		Long:    "Memory is text in the project's .council/ folder. The consult pattern writes it; --memory gives it to the others.",
		Example: "  council memory init\n  council memory search cache\n  council memory pin S-003",
		Args:    cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	verb := func(use, short string, args cobra.PositionalArgs, open func(string) (memory.Store, error), act func(memory.Store, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Args: args, RunE: func(_ *cobra.Command, args []string) error {
			dir := workingDir(cmd)
			if dir == "" {
				return failed(errors.New("the working directory is gone"))
			}
			project, _ := git.Top(dir)
			store, err := open(project)
			if err != nil {
				return err
			}
			return failed(act(store, args))
		}}
		cmd.AddCommand(sub)
		return sub
	}
	verb("init", "Start a memory in this project", cobra.NoArgs, memory.Init, func(s memory.Store, _ []string) error {
		stdout().Printf("The memory is in %s. Commit it to share it.", s.Dir)
		return nil
	})
	verb("status", "Count the entries, and name damaged files", cobra.NoArgs, memory.Open, memoryStatus)
	verb("search WORDS", "Find entries", cobra.MinimumNArgs(1), memory.Open, searchMemory)
	var off bool
	verb("pin ID...", "Always load an entry", cobra.MinimumNArgs(1), memory.Open, func(s memory.Store, ids []string) error {
		return eachEntry(ids, either(off, "unpinned", "pinned"), func(id string) error { return s.Pin(id, !off) })
	}).Flags().BoolVar(&off, "off", false, "take the pin off")
	verb("validate [ID...]", "Confirm that entries still hold; with no id, check the files", cobra.ArbitraryArgs, memory.Open, func(s memory.Store, ids []string) error {
		if len(ids) == 0 {
			return memoryStatus(s, nil)
		}
		return eachEntry(ids, "confirmed", func(id string) error { return s.Confirm(id, time.Now()) })
	})
	verb("forget ID...", "Remove an entry's text; its id stays taken", cobra.MinimumNArgs(1), memory.Open, func(s memory.Store, ids []string) error {
		return eachEntry(ids, "forgotten", s.Forget)
	})
	verb("maintain", "Merge duplicates and shorten minor entries; originals are archived", cobra.NoArgs, memory.Open, func(s memory.Store, _ []string) error {
		done, err := s.Maintain()
		if len(done) == 0 && err == nil {
			done = []string{"There is nothing to merge or shorten."}
		}
		stdout().Printf("%s", strings.Join(done, "\n"))
		_, damaged := s.Entries()
		return errors.Join(append(damaged, err)...)
	})
	return cmd
}

func eachEntry(ids []string, done string, act func(id string) error) error {
	for _, id := range ids {
		if err := act(id); err != nil {
			return err
		}
		stdout().Printf("%s is %s.", id, done)
	}
	return nil
}

func memoryStatus(s memory.Store, _ []string) error {
	entries, damaged := s.Entries()
	var decisions, pinned int
	var stale []string
	for _, e := range entries {
		if e.Decision() {
			decisions++
		}
		if e.Pinned {
			pinned++
		}
		if e.Stale(time.Now()) {
			stale = append(stale, e.ID)
		}
	}
	stdout().Printf("%s\ndecisions: %d, lessons: %d, pinned: %d, stale: %d, damaged: %d", s.Dir, decisions, len(entries)-decisions, pinned, len(stale), len(damaged))
	if len(stale) > 0 {
		stdout().Say("Stale, until you confirm them with council memory validate ID: " + strings.Join(stale, ", "))
	}
	return errors.Join(damaged...)
}

func searchMemory(s memory.Store, words []string) error {
	entries, damaged := s.Entries()
	for _, err := range damaged {
		stderr().Warn(err.Error())
	}
	found := memory.NewIndex(entries, strings.Join(words, " "), time.Now()).Search()
	for _, e := range found {
		stdout().Printf("%s", e.Line(time.Now()))
	}
	if len(found) == 0 {
		stderr().Printf("No entry has those words.")
	}
	return nil
}
