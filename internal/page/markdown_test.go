package page

import (
	"html"
	"strings"
	"testing"
)

func TestTextIsShownAsWritten(t *testing.T) {
	for _, text := range []string{
		"2*3*4", "0 */5 * * *", "* * * * *", "*/5 * * * *", "pkg/__init__.py", `\\server\share`, `C:\dir\`, "a_b_c",
		"Result<T>", "&copy; &#42;",
		">=5 ms", ">>> x", "#5", "[1]: http://example.com", "[a](b)", "<!-- hidden -->", "---", "-", "42.",
	} {
		escaped := html.EscapeString(text)
		if got := rendered(text + "\nnext"); got != "<p>"+escaped+"<br>next</p>" {
			t.Errorf("%s is shown as %s", text, got)
		}
		if got := rendered("| h |\n|---|\n| " + text + " |"); !strings.Contains(got, ">"+escaped+"</div>") {
			t.Errorf("in a cell, %s is shown as %s", text, got)
		}
	}
}

func TestStructureIsRendered(t *testing.T) {
	for text, want := range map[string]string{
		"- one\n  more\nVOTE: yes":              "<li><p>one<br>more</p></li></ul><p>VOTE: yes</p>",
		"> said\nRISKS: few":                    "</blockquote><p>RISKS: few</p>",
		"1. a\n7. **b**":                        `<li value="7"><p><strong>b</strong></p>`,
		"- a\n  - b":                            "<ul><li><p>a</p><ul><li><p>b</p>",
		"```\n- a\nb **c** <d>\n```":            "<pre><code>- a\nb **c** &lt;d&gt;\n</code></pre>",
		"# C# *now*":                            "<h4>C# <em>now</em></h4>",
		"Costs:\na | b\n-|-\n1 | `x|y`\nEND: z": "<code>x|y</code></div></td></tr></tbody></table><p>END: z</p>",
		"| a |\n|---|\n| 1 | **extra** \\| 2 |": "<strong>extra</strong> | 2",
		"| \"><b> |\n|---|\n| 1 |":              `data-column="&#34;&gt;&lt;b&gt;"`,
	} {
		if got := rendered(text); !strings.Contains(got, want) {
			t.Errorf("%q is shown as %s", text, got)
		}
	}
}
