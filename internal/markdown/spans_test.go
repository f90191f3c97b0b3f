package markdown

import (
	"strings"
	"testing"
)

func TestTextStaysAsWritten(t *testing.T) {
	for _, text := range []string{
		"2*3*4", "2 * 3 * 4", "2**8 and 2**16", "(a+b)*(c+d)*(e)", "a[i]*b[j]*c", "0 */5 * * *", "*/5 */2 * * *", "* * * * *",
		"pkg/__init__.py", "__init__ and __del__", "__init__.py", "if __name__ == '__main__':", "a_b_c", "_a_b_", "MAX_ and MIN_",
		`\\server\share`, `C:\dir\*.txt and D:\*`, `\*a\*`, `^\d+\.\d*$`, "Result<T>", "&amp; &#42;", "*.go and *.md, or foo.*",
		"src/**/*.go", "**/test/**", "a/*/b/*/c", "/* note */", "f(*args, **kwargs)", "COUNT(*), SUM(*)", `"*" or "*"`,
		"char *p, *q;", ".*foo.*", "*.example.*", "单价*数量*折扣", "****", "an ` alone", "~~kept~~",
	} {
		if got := Spans(text); len(got) != 1 || got[0] != (Span{Text: text}) {
			t.Errorf("%s is read as %+v", text, got)
		}
	}
}

func TestEmphasisAndCode(t *testing.T) {
	for text, want := range map[string]string{
		"**Use Redis.** Then *wait*, _briefly_.": "S[Use Redis.] Then E[wait], E[briefly].",
		"***both*** and __two words__":           "SE[both] and S[two words]",
		"**a *b* c** **d *e***":                  "S[a ]SE[b]S[ c] S[d ]SE[e]",
		"**2*3*4** (**`a*b`**)":                  "S[2*3*4] (SC[a*b])",
		"**Risk:**high, **.NET**-based":          "S[Risk:]high, S[.NET]-based",
		"結論は**「契約しない」**です。**理由。**次":              "結論はS[「契約しない」]です。S[理由。]次",
		"**중요**합니다":                              "S[중요]합니다",
		"`` a`b `` and `**x**`":                  "C[a`b] and C[**x**]",
		"**pkg/__init__.py** has *args":          "S[pkg/__init__.py] has *args",
	} {
		var got strings.Builder
		for _, s := range Spans(text) {
			mark := func(on bool, letter string) string { return map[bool]string{true: letter}[on] }
			if style := mark(s.Strong, "S") + mark(s.Emphasis, "E") + mark(s.Code, "C"); style != "" {
				s.Text = style + "[" + s.Text + "]"
			}
			got.WriteString(s.Text)
		}
		if got.String() != want {
			t.Errorf("%s is read as %s", text, &got)
		}
	}
}

func FuzzOnlyMarksAreLost(f *testing.F) {
	f.Add("***a** b* `c` _d_ \\* **e *f***")
	bare := strings.NewReplacer("*", "", "_", "", "`", "", " ", "")
	f.Fuzz(func(t *testing.T, text string) {
		if text = string([]rune(text)); bare.Replace(Plain(text)) != bare.Replace(text) {
			t.Errorf("%q became %q", text, Plain(text))
		}
	})
}
