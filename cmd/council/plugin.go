package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"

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
	place := gjson.Parse(os.Getenv("HERDR_PLUGIN_CONTEXT_JSON"))
	return cmp.Or(place.Get("focused_pane_cwd").Str, place.Get("workspace_cwd").Str, os.Getenv("HOME"))
}

func checkPluginDir(cmd *cobra.Command, _ []string) (err error) {
	if inPlugin(cmd) {
		_, err = os.Stat(workingDir(cmd))
	}
	return err
}

// holdPluginPane waits for Enter or another Ctrl-C, since the pane closes when council exits, and takes the last lines with it.
func holdPluginPane(alive context.Context, cmd *cobra.Command) {
	if !inPlugin(cmd) || alive.Err() != nil {
		return
	}
	ctx, stop := signal.NotifyContext(alive, os.Interrupt)
	defer stop()
	fmt.Fprint(os.Stderr, "\nPress Enter to close.")
	bufio.NewScanner(stdin(ctx)).Scan()
}
