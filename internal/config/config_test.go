package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
)

func load(t *testing.T, file string, flags ...string) (*Options, error) {
	t.Helper()
	f := pflag.NewFlagSet("", pflag.PanicOnError)
	o, path := Bind(f), filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil || f.Parse(flags) != nil {
		t.Fatal(err)
	}
	if err := o.Load(path); err != nil {
		return nil, err
	}
	return o, o.Validate()
}

func TestFlagsThenFileThenDefaults(t *testing.T) {
	const clean = "rounds = 1\nweb = false\nmax_tokens = 9\ntimeout = '2m'\nmode = 'EDIT'\nsections = ['Cost, all in', 'Plan']\n[kinds.llama]\ncommand = ['ollama']\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, saved := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16} {
		o, err := load(t, saved, "--rounds=2")
		if err != nil {
			t.Fatal(err)
		}
		got := []any{o.Rounds, o.Web, o.MaxTokens, o.Timeout, o.Mode, o.Sections, o.Words, o.Kinds["llama"].ReadOnly, o.IsSet("web"), o.IsSet("words")}
		if want := []any{2, "off", 9, 2 * time.Minute, "edit", []string{"Cost, all in", "Plan"}, 1200, "none", true, false}; !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for file, want := range map[string]string{
		"ronds = 1":                         `unknown key "ronds"`,
		"allow-writes = true":               `unknown key "allow-writes"`,
		"[kinds.x]\ncomand = ['x']":         `unknown key "kinds.x.comand"`,
		"[defaults]\nrounds = 1":            `unknown key "defaults`,
		"\nrounds = ":                       "line 2",
		"rounds = 'many'":                   "rounds = many is not a valid int",
		"rounds = -1":                       "rounds is -1, not 0 to 20",
		"style = 'pirate'":                  `unknown style "pirate"`,
		"criteria = 'caf\xe9'":              "is not UTF-8",
		"[kinds.x]\nread_only = 'enforced'": "command is missing",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
