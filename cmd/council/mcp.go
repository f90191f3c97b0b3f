package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"council/internal/mcp"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve councils to an editor or a desktop app", Args: cobra.NoArgs,
		Long: "Speak the Model Context Protocol on standard input and output, with the tools start, review, wait, answer, show and list.\n" +
			"Runs outlive the server. A caller cannot consent to writes, name a command or choose a config file.",
		Example: "  claude mcp add --scope user council -- council mcp\n  codex mcp add council -- council mcp",
	}
	project := cmd.Flags().String("dir", "", "serve the project in this `directory`, not the current one")
	child := cmd.Flags().Bool("child", false, "")
	cmd.Flag("child").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := filepath.Abs(cmp.Or(*project, workingDir(cmd)))
		self, err2 := os.Executable()
		if err := errors.Join(err, err2); err != nil {
			return failed(err)
		}
		server := mcp.Server{Dir: dir, DirGiven: *project != "", Version: version, Child: []string{self, "mcp", "--child"}}
		if *child {
			return server.Carry(cmd.Context(), os.Stdin, os.Stdout)
		}
		return server.Serve(cmd.Context())
	}
	return cmd
}
