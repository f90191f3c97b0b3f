package agent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"council/herdr"
)

// What Herdr tells a pane, of its terminal and of itself.
var (
	terminalVariables = []string{"TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES"}
	herdrVariables    = []string{"HERDR_ENV", "HERDR_SOCKET_PATH", "HERDR_BIN_PATH", "HERDR_WORKSPACE_ID", "HERDR_TAB_ID", "HERDR_PANE_ID"}
)

// emptyArgument stands for one in the wrapper's command line. On macOS, Herdr
// reports no command line at all if it has an empty argument.
const emptyArgument = "council-empty-argument"

// exitLine is how the line starts that the wrapper prints once its program has ended.
const exitLine = "[exited with "

// paneWrapper runs its arguments in a pane.
//
// A pane starts with the server's environment, and Herdr can only add to that.
// So it first unsets whatever COUNCIL_KEEP does not name: a key that the user
// has unset must not be billed, and a transcript must be where the driver looks.
//
// Afterwards the pane stays, with the program's last words. What follows is cat
// and not a shell: a prompt pasted too late must not run.
const paneWrapper = `trap : INT
for council_arg do
	shift
	case $council_arg in ` + emptyArgument + `) council_arg= ;; esac
	set -- "$@" "$council_arg"
done
council_extra=$(command -p awk 'BEGIN {
	for (n in ENVIRON) if (n ~ /^[A-Za-z_][A-Za-z0-9_]*$/ && !index(ENVIRON["COUNCIL_KEEP"], " " n " ")) print n
}') && { command unset $council_extra 2>/dev/null; "$@"; }
printf '\n` + exitLine + `%s]\n' $?
exec cat >/dev/null`

// wrappedLaunch returns a pane that runs l with the driver's environment, and with those of Herdr's variables that are named.
func wrappedLaunch(label, dir string, l Launch, fromHerdr []string) herdr.Launch {
	env := Environment(dir, l.Env)
	maps.DeleteFunc(env, func(name, _ string) bool { return slices.Contains(terminalVariables, name) })
	env["COUNCIL_KEEP"] = " " + strings.Join(slices.Concat(slices.Collect(maps.Keys(env)), terminalVariables, fromHerdr), " ") + " "
	command := []string{"/bin/sh", "-c", paneWrapper, "council"}
	for _, arg := range l.Argv {
		command = append(command, cmp.Or(arg, emptyArgument))
	}
	return herdr.Launch{Label: label, Dir: dir, Command: command, Env: env}
}
