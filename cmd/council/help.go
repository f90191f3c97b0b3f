package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroups order the help of the commands that start a run. A flag that is not named here comes last, under "Other".
var flagGroups = []struct{ title, names string }{
	{"The task", "pattern task-file criteria artifact context web experiments memory memory-budget"},
	{"The seats", "agents author backup headless"},
	{"A change", "diff staged pr path fail-on quick"},
	{"A build", "mode check in-place architect allow-writes"},
	{"Time and cost", "rounds timeout wait max-tokens words align"},
	{"Output and scripts", "output run-dir json yes no-input detach dry-run no-prompt"},
	{"The other patterns", "n personas lead plan turns tracks roles route"},
}

func init() { cobra.AddTemplateFunc("grouped", grouped) }

// groupFlags has cmd's help list its flags by what they are for.
func groupFlags(cmd *cobra.Command) {
	cmd.SetUsageTemplate(`Usage:
  {{.UseLine}}{{if .HasExample}}

Examples:
{{.Example}}{{end}}
{{grouped .LocalFlags}}`)
}

func grouped(flags *pflag.FlagSet) string {
	var help strings.Builder
	var listed []string
	list := func(title string, names []string) {
		group := pflag.NewFlagSet(title, pflag.ContinueOnError)
		group.SortFlags = false
		for _, name := range names {
			if f := flags.Lookup(name); f != nil {
				group.AddFlag(f)
			}
		}
		if group.HasAvailableFlags() {
			help.WriteString("\n" + title + ":\n" + group.FlagUsages())
		}
		listed = append(listed, names...)
	}
	for _, g := range flagGroups {
		list(g.title, strings.Fields(g.names))
	}
	var rest []string
	flags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(listed, f.Name) {
			rest = append(rest, f.Name)
		}
	})
	list("Other", rest)
	return help.String()
}
