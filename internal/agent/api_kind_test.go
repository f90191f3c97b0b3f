package agent

import (
	"strings"
	"testing"
)

func TestAVendorsKeyStaysWithItsAddress(t *testing.T) {
	for name, value := range map[string]string{"OPENAI_API_KEY": "a", "OPENROUTER_API_KEY": "b", "OPENAI_BASE_URL": "https://gateway.example/v1/", "OPENROUTER_BASE_URL": "", "OLLAMA_HOST": "box"} {
		t.Setenv(name, value)
	}
	kinds, err := kindsFrom(t, `
local = { api = "openai", url = "http://127.0.0.1:1/v1", model = "m" }
anthropic = { url = "http://localhost:2", parallel = 3 }
moved = { extends = "openai", url = "https://other.example/v1" }
ported = { extends = "openai", url = "https://OpenRouter.ai:443/api/v1" }
brief = { extends = "openai", model = "m", max_output = 9 }`)
	check(t, err)
	for name, want := range map[string]string{
		"local":      "openai http://127.0.0.1:1/v1 m --parallel 1",
		"anthropic":  "anthropic http://localhost:2  --parallel 3",
		"ported":     "openai https://OpenRouter.ai:443/api/v1  --openrouter",
		"moved":      "openai https://other.example/v1 ",
		"brief":      "openai https://gateway.example/v1 m --key-env OPENAI_API_KEY --max-output 9",
		"openrouter": "openai https://openrouter.ai/api/v1  --key-env OPENROUTER_API_KEY --openrouter",
		"ollama":     "openai http://box:11434/v1  --parallel 1",
	} {
		k, err := kinds[name].Locate()
		if _, got, _ := strings.Cut(commandLine(Spec{Kind: k}, false), " ask-api "); got != want || err != nil || k.ReadOnly != Enforced {
			t.Errorf("%s asks %q (%v), want %q", name, got, err, want)
		}
	}
	started, _ := kinds["openai"].Locate()
	t.Setenv("OPENAI_BASE_URL", "")
	if err := started.CheckFlags(t.Context(), API); err == nil {
		t.Error("a resumed run would send the key of one address to another")
	}
}

func TestOllamaHostIsReadAsOllamaReadsIt(t *testing.T) {
	for given, want := range map[string]string{
		`"box:1"`:          "http://box:1/v1",
		` 'https://box/' `: "https://box/v1", //nolint:gocritic // the spaces are the case
		`""`:               "http://127.0.0.1:11434/v1",
		":1":               "http://127.0.0.1:1/v1",
		"::1":              "http://[::1]:11434/v1",
		"ollama.com":       "https://ollama.com/v1",
	} {
		t.Setenv(ollamaHost, given)
		if got, err := vendors["ollama"].address(); got != want || err != nil {
			t.Errorf("%s is %s (%v), want %s", given, got, err, want)
		}
	}
}

func TestBadAPIKindsAreRefusedWithoutRepeatingAKey(t *testing.T) {
	for config, want := range map[string]string{ //nolint:gosec // made-up keys
		`x = { api = "soap", url = "http://h" }`:            `api is "soap"`,
		`x = { api = "openai" }`:                            "url is missing",
		`x = { api = "openai", url = "localhost:1" }`:       "not an http",
		`x = { api = "openai", url = "http://u:secret@h" }`: "a login or a query",
		`x = { api = "openai", url = "http://h?k=secret" }`: "a login or a query",
		`x = { api = "openai", command = ["x"] }`:           "no command",
		`openai = { key_env = "sk_secret" }`:                "never the key",
		`ollama = { parallel = -1 }`:                        "negative",
		`claude = { url = "http://h" }`:                     "need api",
	} {
		if _, err := kindsFrom(t, config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %s", config, err, want)
		}
	}
}

func TestOllamasWordWrapIsUndone(t *testing.T) {
	if got := withoutWordWrap("A\nthe cac\x1b[3D\x1b[K\ncache is \x1b[K\nin 東\x1b[2D\x1b[K\n東京\n"); got != "A\nthe cache is in 東京\n" {
		t.Errorf("got %q", got)
	}
}
