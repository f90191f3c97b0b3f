package git

import (
	"os"
	"slices"
	"strings"
)

// repoVariables are the prefixes of the variables that tie git to one repository: those that `git rev-parse --local-env-vars`
// lists, and their companions. A hook has some set, and git would then use the user's index in any directory.
// GIT_CONFIG_COUNT is not among them: it holds the user's own settings, such as safe.directory.
var repoVariables = strings.Fields(`GIT_DIR= GIT_COMMON_DIR= GIT_WORK_TREE= GIT_IMPLICIT_WORK_TREE= GIT_INDEX_FILE=
	GIT_OBJECT_DIRECTORY= GIT_ALTERNATE_OBJECT_DIRECTORIES= GIT_QUARANTINE_PATH= GIT_GRAFT_FILE= GIT_SHALLOW_FILE=
	GIT_NO_REPLACE_OBJECTS= GIT_REPLACE_REF_BASE= GIT_PREFIX= GIT_INTERNAL_SUPER_PREFIX=
	GIT_CONFIG= GIT_CONFIG_PARAMETERS=`)

func isRepoVariable(pair string) bool {
	return slices.ContainsFunc(repoVariables, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
}

// Environ is os.Environ without the variables that tie git to one repository.
func Environ() []string { return slices.DeleteFunc(os.Environ(), isRepoVariable) }

// HookVariables holds the variables that Environ leaves out.
func HookVariables() map[string]string {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); isRepoVariable(pair) {
			env[name] = value
		}
	}
	return env
}
