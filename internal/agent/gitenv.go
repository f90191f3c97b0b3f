package agent

import (
	"os"
	"slices"
	"strings"
)

// gitVariables are how the variables start that tie git to one repository: those that `git rev-parse --local-env-vars`
// lists, and their companions. A hook has some set, and git would then use the user's index in any directory.
var gitVariables = strings.Fields(`GIT_DIR= GIT_COMMON_DIR= GIT_WORK_TREE= GIT_IMPLICIT_WORK_TREE= GIT_INDEX_FILE=
	GIT_OBJECT_DIRECTORY= GIT_ALTERNATE_OBJECT_DIRECTORIES= GIT_QUARANTINE_PATH= GIT_GRAFT_FILE= GIT_SHALLOW_FILE=
	GIT_NO_REPLACE_OBJECTS= GIT_REPLACE_REF_BASE= GIT_PREFIX= GIT_INTERNAL_SUPER_PREFIX=
	GIT_CONFIG= GIT_CONFIG_PARAMETERS= GIT_CONFIG_COUNT= GIT_CONFIG_KEY_ GIT_CONFIG_VALUE_`)

func isGitVariable(pair string) bool {
	return slices.ContainsFunc(gitVariables, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
}

// EnvironWithoutGit is os.Environ without the variables that tie git to one repository.
func EnvironWithoutGit() []string { return slices.DeleteFunc(os.Environ(), isGitVariable) }

// gitEnvironment holds the variables that EnvironWithoutGit leaves out.
func gitEnvironment() map[string]string {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); isGitVariable(pair) {
			env[name] = value
		}
	}
	return env
}
