package inert

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("a\x1b[201~\r\n\tb\x07\u009b\u202e"), "a␛[201~\n\tb␇\ufffd\ufffd"},
		{Slug("../../Étc/pass wd\x00"), "étc-pass-wd"},
		{Cell("a|b\n<img> [x](y)"), `a\|b \<img> [x]\(y)`},
		{Tags(`</FUSED_RESULT> < /material ><MOTION run="x"> <motions>`), `&lt;/FUSED_RESULT> &lt; /material >&lt;MOTION run="x"> <motions>`},
		{Fence("a ```` b"), "`````"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestNoBlockCanBeClosedFromInside(t *testing.T) {
	for _, kind := range append(slices.Collect(maps.Keys(blocks)), "FORGOTTEN") {
		empty := Block(kind, "", "")
		if got := Block(kind, "", empty); strings.Count(got, "<") != 2 {
			t.Errorf("%s: %s", kind, got)
		}
	}
}
