package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
)

// fromPlugin is the hidden flag with which the Herdr plugin starts council.
const fromPlugin = "from-plugin"

func inPlugin(cmd *cobra.Command) bool {
	in, _ := cmd.Root().PersistentFlags().GetBool(fromPlugin) // the root defines it
	return in
}

// workingDir is where the user is, which for the plugin is not its own directory.
// It is empty if the directory is gone, which only some verbs mind.
func workingDir(cmd *cobra.Command) string {
	if !inPlugin(cmd) {
		dir, _ := os.Getwd()
		return dir
	}
	context := gjson.Parse(os.Getenv("HERDR_PLUGIN_CONTEXT_JSON"))
	return cmp.Or(context.Get("focused_pane_cwd").Str, context.Get("workspace_cwd").Str, os.Getenv("HOME"))
}

func checkPluginDir(cmd *cobra.Command, _ []string) (err error) {
	if inPlugin(cmd) {
		_, err = os.Stat(workingDir(cmd))
	}
	return err
}

// holdPluginPane waits, since the pane closes when council exits.
func holdPluginPane(cmd *cobra.Command) {
	if inPlugin(cmd) && cmd.Context().Err() == nil {
		fmt.Fprint(os.Stderr, "\nPress Enter to close.")
		bufio.NewScanner(os.Stdin).Scan()
	}
}
