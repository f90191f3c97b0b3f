package prose

import (
	"encoding/json"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"
)

// viewed is what a viewer that allows everything makes of text in a report.
func viewed(t *testing.T, text string) string {
	t.Helper()
	var out strings.Builder
	viewer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rendering.WithUnsafe()))
	if err := viewer.Convert([]byte(Markdown(text)+"\n## Next\n"), &out); err != nil {
		t.Fatal(err)
	}
	body, closed := strings.CutSuffix(out.String(), "<h2>Next</h2>\n")
	if !closed {
		t.Fatalf("%q swallows the next heading:\n%s", text, out.String())
	}
	return body
}

var tag = regexp.MustCompile(`</?([^ >]*)[^>]*>`)

func TestTextIsShownAsWritten(t *testing.T) {
	for _, text := range []string{
		"2*3*4", "2**3**4", "0 */5 * * *", "pkg/__init__.py", `\\server\share\`, "Result<T> & a &amp; b", "[1]: a source",
		"a ` tick", "~5 to~10~",
		"src/**/*.go and *.py", "[x](y) ![x](y)", "snake_case _private", "#12 is done", "a < b",
	} {
		if got := strings.TrimSpace(html.UnescapeString(tag.ReplaceAllString(viewed(t, text), ""))); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestMarkupIsKept(t *testing.T) {
	for text, want := range map[string]string{
		"**No**, use `Result<T>`":                         "<strong>No</strong>, use <code>Result&lt;T&gt;</code>",
		"**結論**です":                                        "<strong>結論</strong>です",
		"> ```\n> a\n>\n> b\n> ```":                       "<code>a\n\nb\n</code>",
		"```md\n- x\n    ```\n    y\n    ```\n```\nafter": "    y\n    ```\n</code></pre>\n<p>after</p>",
		"Run:\n\n    a\tb":                                "<code>a\tb\n</code>",
		"One.\n\n---\n\nTwo.\n\n* * *\n\nThree.":          "<p>One.</p>\n<p>Two.</p>\n<p>Three.</p>",
		"a | b\n--|--\n1 | 2\nRun `a | b`.":               "</table>\n<p>Run <code>a | b</code>.</p>",
		"# Plan":                                          "<h4>Plan</h4>",
		"1. Run:\n   ```sh\n   a <b\n   ```":              "<code class=\"language-sh\">a &lt;b\n</code></pre>\n</li>",
		"- one\nFIELD: two":                               "</ul>\n<p>FIELD: two</p>",
		"| a |\n|---|\n| `x|y` | z |\nFIELD: two": "<td><code>x|y</code></td>\n<td>z</td>\n" +
			"</tr>\n</tbody>\n</table>\n<p>FIELD: two</p>",
		"Run:\n\n    a_b * <c>": "<code>a_b * &lt;c&gt;\n</code>",
	} {
		if got := viewed(t, text); !strings.Contains(got, want) {
			t.Errorf("%q is shown as\n%s\nwithout %s", text, got, want)
		}
	}
}

func TestNobodyIsMentioned(t *testing.T) {
	code, name := regexp.MustCompile(`(?s)<code.*?</code>`), regexp.MustCompile(`(^|\W)@\w`)
	for _, text := range []string{
		"@ann", "cc @org/team", "(@ann)", "x**@ann**", "**@ann**", "&#64;ann", "&commat;ann", `\@ann`, "@@ann", "@a @b", "# @ann",
		"a|b\n-|-\n@ann|c", "[https://a.test/@ann", "`x`@ann", "` @ann",
	} {
		for _, got := range []string{Markdown(text), Plain(text)} {
			var out strings.Builder
			if err := goldmark.Convert([]byte(got), &out); err != nil || name.MatchString(code.ReplaceAllString(out.String(), " ")) {
				t.Errorf("%q is shown as %q (%v)", text, out.String(), err)
			}
		}
	}
	for text, want := range map[string]string{
		"ann@a.test `@Override`": "ann@a.test `@Override`\n", "https://a.test/@x/y": "https://a.test/%40x/y\n",
		"```Mermaid\na\n```": "```\na\n```\n",
	} {
		if got := Markdown(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNoWorkflowCommand(t *testing.T) {
	for text, want := range map[string]string{
		"::error::x":                    `\::error::x`,
		"a\n \t::add-mask::x\n":         "a\n \t\\::add-mask::x\n",
		"\u00a0\u200b::error file=a::x": "\u00a0\u200b\\::error file=a::x",
		":\u200b:error::x":              "\\:\u200b:error::x",
		"a ##[error]x ###[group]":       `a ##\[error]x ###\[group]`,
		"##vso[task.complete]":          `##vso\[task.complete]`,
		"a ::error::x\n::1 #[derive]":   "a ::error::x\n::1 #[derive]",
	} {
		if got := Loggable(text); got != want || Loggable(got) != got {
			t.Errorf("%q became %q", text, got)
		}
		var back string
		if encoded, err := JSON(text); err != nil || Loggable(encoded) != encoded ||
			json.Unmarshal([]byte(encoded), &back) != nil || back != text {
			t.Errorf("%q is encoded as %s (%v)", text, encoded, err)
		}
	}
}

func FuzzMarkdownCannotAct(f *testing.F) {
	for _, text := range []string{
		"<img src=x>", "![a](b)", "[a](b)", "[a]: b\n\n[a]", "[a\nb]: c\n\n[a b]", "# Dissents", "> - ## Dissents",
		"Dissents\n---", "Dissents\n-", "Dissents\n===", "```\nopen",
		"`a\n`<img>`", "a|b\n-|-\n`c|<img>`", "> a|b\n> -|-\n> `c|<img>`", "http://a.test/`<img>`", "http://a.test/\\<img>",
		"- ```\n<img>\n```", "a\n    ```\n<img>\n```", "<!--", "\\`<img>`",
	} {
		f.Add(text)
	}
	allowed := regexp.MustCompile(`^(p|br|ul|ol|li|blockquote|h4|pre|code|em|strong|del|hr|input|table|thead|tbody|tr|th|td|a)$`)
	link := regexp.MustCompile(`<a href="([^"]*)"[^>]*>([^<]*)`)
	f.Fuzz(func(t *testing.T, text string) {
		got := viewed(t, text)
		for _, m := range tag.FindAllStringSubmatch(got, -1) {
			if !allowed.MatchString(m[1]) {
				t.Errorf("%q makes %s", text, m[0])
			}
		}
		for _, m := range link.FindAllStringSubmatch(got, -1) {
			if !strings.ContainsAny(m[1], "%&") && !strings.HasSuffix(m[1], m[2]) {
				t.Errorf("%q makes the link %s", text, m[0])
			}
		}
	})
}
