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

// enterFromPlugin leaves the plugin's own directory for the one that the user was in.
func enterFromPlugin(cmd *cobra.Command, _ []string) error {
	if !inPlugin(cmd) {
		return nil
	}
	context := gjson.Parse(os.Getenv("HERDR_PLUGIN_CONTEXT_JSON"))
	dir := cmp.Or(context.Get("focused_pane_cwd").Str, context.Get("workspace_cwd").Str, os.Getenv("HOME"))
	return cmp.Or(os.Chdir(dir), os.Setenv("PWD", dir))
}

// holdPluginPane waits, since the pane closes when council exits.
func holdPluginPane(cmd *cobra.Command) {
	if inPlugin(cmd) && cmd.Context().Err() == nil {
		fmt.Fprint(os.Stderr, "\nPress Enter to close.")
		bufio.NewScanner(os.Stdin).Scan()
	}
}
