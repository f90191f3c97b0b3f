package styles

import (
	"slices"
	"strings"
	"testing"
)

func TestIgnored(t *testing.T) {
	prose := strings.Repeat("The cache sits in front of the database and holds the hot rows. ", 10)
	terse := strings.Repeat("Cache sits before database, holds hot rows. No writes pass through. ", 10)
	for _, c := range []struct {
		style Style
		reply string
		want  bool
	}{
		{Full, prose, true}, {Lite, prose, false}, {Plain, prose, false}, {Ultra, terse, false},
		{Full, terse + "\n```\n" + prose + prose + "\n```", false},
		{Lite, strings.Repeat("I think it is basically really fine to cache. ", 10), true},
	} {
		if got := c.style.Ignored(c.reply); got != c.want {
			t.Errorf("%s on %.30q: got %v", c.style, c.reply, got)
		}
	}
}

func TestLost(t *testing.T) {
	got := Lost("1. Set `ttl` to 60, not 600; see https://example.com/a.", "Set ttl 600. https://example.com/a")
	if want := []string{"`ttl`", "60"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProjectSkillReplacesTheRules(t *testing.T) {
	if got := Lite.Contract("---\r\nname: caveman\r\n---\r\nGrunt.\r\n"); got != "STYLE CONTRACT (caveman lite)\nGrunt." {
		t.Errorf("got %q", got)
	}
}
