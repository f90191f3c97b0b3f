package main

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"council/internal/hint"
	"council/internal/skill"
)

func installCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install [KIND...]", Short: "Give your agent CLIs the /council command",
		Long: "Put /council where each installed CLI looks for it, or where the named ones do.\n" +
			"A file that you wrote or edited is left alone without --force.",
		Example: "  council install\n  council install claude --force\n  council install --uninstall", Args: cobra.OnlyValidArgs,
	}
	for _, h := range skill.Hosts() {
		cmd.ValidArgs = append(cmd.ValidArgs, h.Kind)
	}
	force := cmd.Flags().Bool("force", false, "overwrite any file in the way; with --uninstall, remove an edited copy too")
	undo := cmd.Flags().Bool("uninstall", false, "remove what council install wrote")
	cmd.RunE = func(_ *cobra.Command, named []string) error {
		hosts := slices.DeleteFunc(skill.Hosts(), func(h skill.Host) bool {
			if len(named) > 0 {
				return !slices.Contains(named, h.Kind)
			}
			return !*undo && !onPath(h.Kind)
		})
		if len(hosts) == 0 {
			return failed(hint.With(errors.New("no CLI that takes /council is installed"), "install one, or name it: council install claude"))
		}
		act := install
		if *undo {
			act = uninstall
		} else if !onPath("council") {
			stderr().Warn("council is not on your PATH, and /council calls it by that name.")
		}
		var errs []error
		for _, h := range hosts {
			state, err := h.State()
			if err == nil {
				err = act(h, state, *force)
			}
			errs = append(errs, err)
		}
		return failed(errors.Join(errs...))
	}
	return cmd
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func install(h skill.Host, state skill.State, force bool) error {
	switch {
	case state == skill.Current:
		stdout().Printf("%s: %s %s", h.Kind, h.Path, state)
		return nil
	case (state == skill.Edited || state == skill.Foreign) && !force:
		return hint.With(fmt.Errorf("%s %s", h.Path, state), "move it away, or overwrite it with --force")
	}
	if err := h.Write(); err != nil {
		return err
	}
	stdout().Printf("%s: wrote %s; in a new session, type %s", h.Kind, h.Path, h.Invoke)
	return nil
}

func uninstall(h skill.Host, state skill.State, force bool) error {
	switch {
	case state == skill.Missing, state == skill.Foreign:
		stdout().Printf("%s: nothing to remove; %s %s", h.Kind, h.Path, state)
		return nil
	case state == skill.Edited && !force:
		return hint.With(fmt.Errorf("%s %s", h.Path, state), "remove it all the same with --force")
	}
	if err := h.Remove(); err != nil {
		return err
	}
	stdout().Printf("%s: removed %s", h.Kind, h.Path)
	return nil
}
