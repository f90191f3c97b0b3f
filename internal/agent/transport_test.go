package agent

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAKindsSortIsTheSameLoadedOrStored(t *testing.T) {
	kinds, err := kindsFrom(t, `
llama = { command = ["ollama"] }
codex = { command = ["my-codex"], format = "codex" }
deep = { extends = "claude" }
qwen = { format = "gemini" }`)
	check(t, err)
	for name, want := range map[string]Sort{"llama": PlainCommand, "codex": PlainCommand, "claude": AgentCLI, "deep": AgentCLI, "qwen": AgentCLI, "amp": ScreenCLI} {
		stored, err := json.Marshal(kinds[name])
		check(t, err)
		var now, format1 Kind
		check(t, json.Unmarshal(stored, &now))
		check(t, json.Unmarshal([]byte(strings.Replace(string(stored), `"sort"`, `"unknown"`, 1)), &format1))
		if kinds[name].Sort != want || now.Sort != want || format1.Sort != want {
			t.Errorf("%s is loaded as %q, stored as %q and read from format 1 as %q; want %q", name, kinds[name].Sort, now.Sort, format1.Sort, want)
		}
	}
}

func TestALifeDoesNotCarryOverToAnotherTransport(t *testing.T) {
	for stored, lives := range map[string]map[Transport]int{
		`{"life":1,"transport":"pane"}`:                          {Pane: 1, Subprocess: 2},
		`{"life":1,"transport":"subprocess"}`:                    {Pane: 2, Subprocess: 1},
		`{"life":1,"remembers":true,"command":["sh"]}`:           {Pane: 1, Subprocess: 2},
		`{"life":1,"remembers":true,"session":"s"}`:              {Pane: 2, Subprocess: 1},
		`{"life":1,"pane":"w1:p1","terminal":"t"}`:               {Pane: 2, Subprocess: 1},
		`{"life":1,"cause":"pane closed","model":"of the last"}`: {Pane: 1, Subprocess: 1},
	} {
		var state State
		check(t, json.Unmarshal([]byte(stored), &state))
		for transport, life := range lives {
			got := new(Workspace).Seat(Spec{Transport: transport}, state).State()
			if got.Life != life || got.Transport != transport || got.Remembers != (state.Remembers && life == 1) {
				t.Errorf("%s by %s goes on as %+v", stored, transport, got)
			}
		}
	}
}

func TestAnUnknownSortOrTransportIsRefused(t *testing.T) {
	for _, into := range []any{new(Kind), new(State)} {
		if err := json.Unmarshal([]byte(`{"sort":"pigeon","transport":"pigeon"}`), into); err == nil || !strings.Contains(err.Error(), `"pigeon"`) {
			t.Errorf("%T: got %v", into, err)
		}
	}
}

func TestWhatASeatCanDo(t *testing.T) {
	for _, c := range []struct {
		kind         Kind
		inHerdr, web bool
		want         Abilities
	}{
		{builtInKind(t, "claude"), false, true, Abilities{ReadFiles: true, SearchWeb: true, KeepSession: true}},
		{builtInKind(t, "claude"), true, false, Abilities{ReadFiles: true, KeepSession: true}},
		{builtInKind(t, "grok"), false, false, Abilities{ReadFiles: true, KeepSession: true}},
		{Kind{Rules: []Rule{{When: "no-web", NoTools: true}}}, false, false, Abilities{}},
		{builtInKind(t, "agy"), false, false, Abilities{ReadFiles: true, SearchWeb: true}},
		{builtInKind(t, "agy"), true, false, Abilities{ReadFiles: true, SearchWeb: true, KeepSession: true}},
		{CommandKind("llama", Enforced, "ollama"), true, true, Abilities{ReadFiles: true}},
	} {
		spec := Spec{Kind: c.kind, Transport: c.kind.Transport(c.inHerdr), Web: c.web}
		if got := spec.Can(); got != c.want {
			t.Errorf("%s by %s can %+v, want %+v", c.kind.Name, spec.Transport, got, c.want)
		}
	}
}
