package config

import (
	"errors"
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
		"no-resolution = true":              "has been removed: leave it out",
		"no_resolution = false":             "use --pattern opinion",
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

func TestOptionsNeedNoFlags(t *testing.T) {
	o := Defaults()
	o.Dir = t.TempDir()
	file := "rounds = 1\nwords = 50\n[kinds.mine]\ncommand = ['./ask', './arg']\n"
	if err := errors.Join(os.WriteFile(filepath.Join(o.Dir, "c.toml"), []byte(file), 0o600), o.Set("rounds", "2"), o.Set("artifact", "a,b"), o.Load("c.toml")); err != nil {
		t.Fatal(err)
	}
	other := o
	if err := errors.Join(other.Set("artifact", "c"), other.Set("web", "off"), o.Set("artifact", "d")); err != nil {
		t.Fatal(err)
	}
	for _, bad := range [][2]string{{"ronds", "1"}, {"rounds", "many"}, {"timeout", "5"}, {"seed", "-1"}, {"memory", "maybe"}} {
		if err := o.Set(bad[0], bad[1]); err == nil || !strings.Contains(err.Error(), bad[0]) {
			t.Errorf("%v: got %v", bad, err)
		}
	}
	got := []any{o.Rounds, o.Words, o.Artifacts, other.Artifacts, o.GivenFlags(), o.Given("words"), o.IsSet("words"), o.IsSet("web"), o.Kinds["mine"].Command}
	want := []any{2, 50, []string{"a,b", "d"}, []string{"a,b", "c"}, []string{"rounds", "artifact"}, false, true, false, []string{o.Dir + "/./ask", "./arg"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExperimentsStayOffIfTheConfigOrTheEarlierRunSaysSo(t *testing.T) {
	for _, c := range []struct{ file, earlier, flag, want string }{
		{"off", "on", "", "off"}, {"on", "off", "", "off"}, {"on", "on", "", "on"}, {"off", "off", "--experiments=on", "on"},
	} {
		o, err := load(t, "experiments = '"+c.file+"'", strings.Fields(c.flag)...)
		if err != nil {
			t.Fatal(err)
		}
		earlier := Defaults().Settings
		earlier.Experiments = c.earlier
		if o.Inherit(earlier, nil, 3); o.Experiments != c.want {
			t.Errorf("%+v: experiments are %s", c, o.Experiments)
		}
	}
}
