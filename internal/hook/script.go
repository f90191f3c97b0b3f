package hook

import (
	"fmt"
	"os"
	"strings"
)

// The hooks that council can install.
const (
	PrePush    = "pre-push"
	PostCommit = "post-commit"
)

const header = "#!/bin/sh\n# Written by council hook install. To remove it: council hook uninstall\n"

// ours reports whether council wrote the script at path.
func ours(path string) bool {
	text, _ := os.ReadFile(path) // one that cannot be read is not council's
	return strings.HasPrefix(string(text), header)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Each body runs the hook in $earlier, and then the program in $council.
var bodies = map[string]string{
	PrePush: `refs=$(cat; echo .)
if [ -x "$earlier" ]; then printf %s "${refs%.}" | "$earlier" "$@" || exit; fi
if [ ! -x "$council" ]; then
	echo 'council has moved and is not on PATH, so the push is stopped.' >&2
	echo 'Run council hook install again, or push without a review: git push --no-verify' >&2
	exit 1
fi
printf %s "${refs%.}" | "$council" hook run pre-push "$1"
`,
	PostCommit: `if [ -x "$earlier" ]; then "$earlier" "$@"; fi
if [ ! -x "$council" ]; then
	echo 'council has moved and is not on PATH, so this commit is not reviewed. Run council hook install --on commit again.' >&2
	exit 1
fi
exec "$council" hook run post-commit </dev/null
`,
}

// script is the hook called name. findEarlier is shell code that sets $earlier.
func script(name, findEarlier, council string) string {
	return fmt.Sprintf("%s%s\ncouncil=%s\n[ -x \"$council\" ] || council=$(command -v council)\n%s",
		header, findEarlier, quote(council), bodies[name])
}
