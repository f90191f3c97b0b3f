package main

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"council/herdr"
	"council/internal/config"
	"council/internal/inert"
	"council/internal/runs"
)

// version is set by make; otherwise Go's own record of the build stands in.
var version string

func rootCommand() *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cobra.Command{
		Use:   "council",
		Short: "A second and third opinion from your coding agents",
		Long: `council seats several agents as anonymous, read-only researchers, has them vote and debate, and leaves
one answer, every dissent, and a run that you can check.

On a terminal, council alone asks what to do. RUN is a run's id, a prefix of one, "last", or a path.`,
		Example: `  Ask a question    council run "Which cache should we put in front of Postgres?"
  Review a change   council review
  Build a change    council run --pattern collaborate --check "go test ./..." "Add a retry to the uploader"
  Watch one first   council demo`,
		Version: version, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: checkPluginDir,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !stderr().Reading(os.Stdin).Interactive() {
				return cmd.Help()
			}
			run := runCommand()
			if _, outside := herdr.FromEnv(); outside != nil {
				stderr().Warn("This is not inside Herdr, so the researchers will run headless.")
				_ = run.Flags().Set("headless", "true") // run defines it
			}
			return run.RunE(cmd, nil)
		},
	}
	root.PersistentFlags().Bool(fromPlugin, false, "")
	root.Flag(fromPlugin).Hidden = true
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Hold a council:", runCommand(), reviewCommand(), demoCommand())
	group("Act on a result:", fixCommand(), applyCommand(), explainCommand(), dismissCommand(), proofCommand(), followupCommand())
	group("Go on with a run:", resumeCommand(), waitCommand(), refineCommand())
	group("Read one:", listCommand(), showCommand(), exportCommand(), verifyCommand(), revealCommand())
	group("Tidy up:", closeCommand(), rmCommand(), pruneCommand())
	group("Set up:", doctorCommand(), installCommand(), hookCommand(), mcpCommand(), memoryCommand())
	root.AddCommand(scriptedCommand(), askCommand())
	for _, c := range []*cobra.Command{fuseCommand(), ballotCommand(), extractCommand()} {
		c.Hidden = true // few need these tools for saved files, so only the manual lists them
		root.AddCommand(c)
	}
	// The JSON spells settings with underscores, and so do those who type /council merge_style=plain.
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	root.SetFlagErrorFunc(explainRemoved)
	return root
}

// explainRemoved gives the upgrade step for a flag that council no longer has.
func explainRemoved(_ *cobra.Command, err error) error {
	if unknown := new(pflag.NotExistError); errors.As(err, &unknown) {
		return cmp.Or(config.Removed(strings.ReplaceAll(unknown.GetSpecifiedName(), "_", "-")), err)
	}
	return err
}

// onRun gives cmd a first argument RUN, with completion, and hands act that and the other arguments.
func onRun(cmd *cobra.Command, act func(run string, rest []string) error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(1)
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error { return act(args[0], args[1:]) }
	cmd.ValidArgsFunction = completeRun
	return cmd
}

func completeRun(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		ids = []string{"last"}
		for _, s := range runs.List() {
			ids = append(ids, cobra.CompletionWithDesc(inert.Line(s.Run), inert.Line(s.Title)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// onRead is onRun for a verb that only reads the run.
func onRead(cmd *cobra.Command, act func(r *runs.Run, rest []string) error) *cobra.Command {
	return onRun(cmd, func(run string, rest []string) error {
		r, err := newDriver(cmd).Read(run)
		if err != nil {
			return err
		}
		return act(r, rest)
	})
}
