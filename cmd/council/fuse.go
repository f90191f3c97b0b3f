package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"council/fusion"
	"council/internal/agent"
	"council/internal/config"
	"council/internal/form"
	"council/internal/textfile"
)

func fuseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fuse PLAN...", Short: "Fuse saved plans into one document",
		Long: "Fuse saved plans without losing a word. A model's thinking is left out, as in a run.\n" +
			"Each file's base name is its pseudonym, and topics are matched by their words.",
		Example: "  council fuse alice.md bob.md > fused.md", Args: cobra.MinimumNArgs(1),
	}
	sections := cmd.Flags().String("sections", "", "the plans' middle headings, if not "+config.DefaultSections())
	style := cmd.Flags().String("merge-style", config.Defaults().MergeStyle, "framing of the document: caveman or plain")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if !slices.Contains(config.Values["merge-style"], *style) {
			return fmt.Errorf("--merge-style is %q, not caveman or plain", *style)
		}
		o := fusion.Options{Sections: config.Split(*sections), Plain: *style == "plain"}
		var plans []fusion.Plan
		for _, path := range paths {
			text, err := textfile.Read(path, stdin(cmd.Context()), agent.MaxReply)
			name := filepath.Base(path)
			p := fusion.Plan{Author: strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".reply"), Text: form.Spoken(text)}
			switch {
			case err != nil:
				return err
			case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
				return fmt.Errorf("%s ends its lines with CR alone; save it with LF or CRLF", path)
			case strings.TrimSpace(text) == "":
				return fmt.Errorf("%s is empty", path)
			case strings.TrimSpace(p.Text) == "":
				return fmt.Errorf("%s holds only a model's thinking, and no plan", path)
			case slices.ContainsFunc(plans, func(other fusion.Plan) bool { return other.Author == p.Author }):
				return fmt.Errorf("two plans would have the pseudonym %q; rename one", p.Author)
			}
			if missing, err := p.Check(o.Sections); err != nil {
				stderr().Warn(path + ": " + err.Error())
			} else if len(missing) > 0 {
				stderr().Warn(path + " has no " + strings.Join(missing, ", "))
			}
			plans = append(plans, p)
		}
		f := fusion.Fuse(plans, o)
		for _, p := range plans {
			if err := f.Check(p); err != nil {
				return failed(err)
			}
		}
		return printVerbatim(f.Text)
	}
	return cmd
}
