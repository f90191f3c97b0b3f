package agent

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// CheckLogin fails if the CLI can be seen to lack a login, without spending a turn. A pass proves nothing.
func (k Kind) CheckLogin(ctx context.Context) error {
	shipped, _ := Kinds(nil) // only a user's kinds can be refused
	if !reflect.DeepEqual(k.Rules, shipped[k.Name].Rules) {
		return nil // a user's rule may bring a login that the CLI alone does not have
	}
	switch k.Name {
	case "claude":
		if gjson.Get(k.status(ctx, "auth"), "loggedIn").Type == gjson.False {
			return errors.New("claude is logged out")
		}
	case "codex":
		// It says the same where a key or another provider makes a login needless.
		settings := readAll("/etc/codex/*.toml") + readAll(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(os.Getenv("HOME"), ".codex")), "*.toml"))
		if !anySet("CODEX_API_KEY", "OPENAI_API_KEY") && !strings.Contains(settings, "model_provider") && strings.Contains(k.status(ctx, "login"), "Not logged in") {
			return errors.New("codex is logged out")
		}
	case "gemini":
		// An organisation's Google login is stored alike, and names a Cloud project.
		home := cmp.Or(os.Getenv("GEMINI_CLI_HOME"), os.Getenv("HOME"))
		login := gjson.Get(readAll(filepath.Join(home, ".gemini/settings.json")), "security.auth.selectedType").Str
		variables := readAll(filepath.Join(home, ".gemini/.env")) + readAll(filepath.Join(home, ".env"))
		if login == "oauth-personal" && !anySet("GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_PROJECT_ID") && !strings.Contains(variables, "GOOGLE_CLOUD_PROJECT") {
			return errors.New("gemini has a personal Google login, which Google no longer serves")
		}
	}
	return nil
}

// status is what "COMMAND status" prints. A CLI that lacks the command would take it for a prompt, so it is not asked.
func (k Kind) status(ctx context.Context, command string) string {
	help, _, _ := k.ask(ctx, 15*time.Second, "--help") // no help lists no command
	if !regexp.MustCompile(`(?m)^ +` + command + ` `).MatchString(help) {
		return ""
	}
	stdout, stderr, _ := k.ask(ctx, 15*time.Second, command, "status") // it exits 1 when logged out
	return cmp.Or(stdout, stderr)
}

func anySet(variables ...string) bool {
	for _, name := range variables {
		if os.Getenv(name) != "" {
			return true
		}
	}
	return false
}

// readAll joins the files that match pattern. One that cannot be read says nothing.
func readAll(pattern string) string {
	var text strings.Builder
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		text.Write(data)
	}
	return text.String()
}
