package agent

import (
	"cmp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func builtInKind(t *testing.T, name string) Kind {
	kinds, err := Kinds(nil)
	check(t, err)
	return kinds[name]
}

func kindsFrom(t *testing.T, config string) (map[string]Kind, error) {
	var user map[string]Kind
	check(t, toml.Unmarshal([]byte(config), &user))
	return Kinds(user)
}

func commandLine(s Spec, resume bool) string {
	return strings.Join(s.Launch("ID", resume, "FILE", "PROMPT").Argv, " ")
}

func TestBuiltInKindsAreWellFormed(t *testing.T) {
	var kinds map[string]Kind
	check(t, toml.NewDecoder(strings.NewReader(string(builtIn))).DisallowUnknownFields().Decode(&kinds))
	for name := range kinds {
		if err := builtInKind(t, name).check(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestKindsFromTheConfig(t *testing.T) {
	kinds, err := kindsFrom(t, `
llama = { command = ["ollama", "run", "{model}"] }
claude = { command = ["my-claude"] }
deep = { extends = "codex", needs = ["--own"], rules = [{ args = ["-p", "deep"] }] }
grok = { max_prompt = 9 }`)
	check(t, err)
	if k := kinds["llama"]; commandLine(Spec{Kind: k, Model: "3.3"}, false) != "ollama run 3.3" || !k.TakesModel() || k.ReadOnly != Unenforced {
		t.Errorf("a custom command is %+v", k)
	}
	if k := kinds["claude"]; commandLine(Spec{Kind: k}, false) != "my-claude" || k.ReadOnly != Unenforced {
		t.Errorf("a command under a built-in name inherits: %+v", k)
	}
	deep := kinds["deep"]
	if line := commandLine(Spec{Kind: deep}, true); !strings.Contains(line, "-s read-only") || !strings.HasSuffix(line, "-p deep resume ID -") {
		t.Errorf("an extension runs %s", line)
	}
	if deep.Name != "deep" || deep.ReadOnly != Enforced || deep.Needs[0] != "--own" || strings.Contains(commandLine(Spec{Kind: kinds["codex"]}, false), "deep") {
		t.Errorf("an extension is %+v", deep)
	}
	if k := kinds["grok"]; k.MaxPrompt != 9 || k.Format != "grok" {
		t.Errorf("an override is %+v", k)
	}
}

func TestBadKindsAreRefusedByName(t *testing.T) {
	for config, want := range map[string]string{
		`x = {}`:                                      "kinds.x: command is missing",
		`x = { command = [""] }`:                      "command is missing",
		`"a:b" = { command = ["x"] }`:                 "no colon",
		`x = { extends = "nobody" }`:                  `not "nobody"`,
		`x = { extends = "codex", command = ["x"] }`:  "no command",
		`claude = { read_only = "yes" }`:              `read_only is "yes"`,
		`claude = { format = "xml" }`:                 `format is "xml"`,
		`claude = { cumulative = "time" }`:            `cumulative is "time"`,
		`claude = { ready = "(" }`:                    "missing closing )",
		`claude = { mention = "@" }`:                  "two groups",
		`claude = { rules = [{ when = "raining" }] }`: `"raining"`,
	} {
		if _, err := kindsFrom(t, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", config, err, want)
		}
	}
}

// No test runs these against the real program, so nothing else holds their command lines still.
func TestCommandLinesOfTheUntestedCLIs(t *testing.T) {
	for _, c := range []struct {
		kind   string
		spec   Spec
		resume bool
		want   string
	}{
		{"agy", Spec{Transport: Pane}, false, "agy --mode plan --sandbox"},
		{"agy", Spec{Transport: Pane, Edit: true, Model: "M"}, false, "agy --mode accept-edits --sandbox --model M"},
		{"agy", Spec{}, true, "agy --mode plan --sandbox --input-format stream-json --output-format stream-json --print-timeout 24h -p="},
		{"grok", Spec{Transport: Pane, Web: true}, false, "grok --no-auto-update --sandbox read-only --session-id ID"},
		{"grok", Spec{Transport: Pane, Web: true, Edit: true}, false, "grok --no-auto-update --sandbox workspace --allow Edit --allow Write --session-id ID"},
		{"cursor", Spec{Transport: Pane, OwnDir: true}, false, "cursor-agent --sandbox enabled --mode ask"},
		{"cursor", Spec{OwnDir: true, Edit: true}, false, "cursor-agent -p --output-format json --trust --sandbox enabled"},
		{"cursor", Spec{Model: "M"}, true, "cursor-agent -p --output-format json --sandbox enabled --mode ask --resume ID --model M"},
	} {
		c.spec.Kind, c.spec.Transport = builtInKind(t, c.kind), cmp.Or(c.spec.Transport, Subprocess)
		if got := commandLine(c.spec, c.resume); got != c.want || !c.spec.Can().ReadFiles {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAPromptThatWouldBeCutIsRefused(t *testing.T) {
	for _, c := range []struct {
		spec       Spec
		fits, over int
	}{
		{Spec{Kind: builtInKind(t, "grok"), Transport: Pane}, 25_000, 25_001},
		{Spec{Kind: CommandKind("llm", Enforced, "llm", "--ask={prompt}")}, 130_000, 132_000},
		{Spec{Kind: builtInKind(t, "agy"), Transport: Pane}, 1_000_000, 1 << 20},
	} {
		check(t, c.spec.Fits(strings.Repeat("x", c.fits)))
		expectClass(t, c.spec.Fits(strings.Repeat("x", c.over)), TooLong, "bytes")
	}
}

func TestEscapeGuardsMentionsAndSaysSo(t *testing.T) {
	const prompt = "Opening.\n\x1b[201~ @@a $b costs $5\nClosing.\n"
	for kind, want := range map[string]string{
		"claude": "␛[201~ @@a $b costs $5",
		"codex":  "␛[201~ @@a $\u2060b costs $5",
		"gemini": `␛[201~ \@\@a $b costs $5`,
		"grok":   "␛[201~ @\u2060@\u2060a $b costs $5",
	} {
		got := builtInKind(t, kind).Escape(prompt)
		note, framed := strings.CutSuffix(strings.TrimPrefix(got, "Opening.\n"), want+"\nClosing.\n")
		if !framed || strings.Contains(note, "never copy it") != (kind != "claude") {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}

func TestAKindsJSONSettingKeepsTheUsersOtherKeys(t *testing.T) {
	t.Setenv("SETTINGS", `{"model":"mine","agent":"mine"}`)
	env := Environment("/", map[string]string{"SETTINGS": `{"agent":{"z":"deny","a":"allow"}}`})
	if want := `{"agent":{"z":"deny","a":"allow"},"model":"mine"}`; env["SETTINGS"] != want {
		t.Errorf("got %s, want %s", env["SETTINGS"], want)
	}
}

func TestALevelEarnedHeadlessHoldsOnlyThere(t *testing.T) {
	for config, want := range map[string][2]string{
		``:                              {Enforced, Partial},
		`grok = { read_only = "none" }`: {Unenforced, Unenforced},
	} {
		kinds, err := kindsFrom(t, config)
		check(t, err)
		for i, transport := range []Transport{Subprocess, Pane} {
			if got, _ := kinds["grok"].Enforcement(transport, ""); got != want[i] {
				t.Errorf("%q by %s: got %s, want %s", config, transport, got, want[i])
			}
		}
	}
}
