//go:build browser

package page

import (
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"council/internal/rig/scripted"
)

// probe holds the page in a frame as wide as a phone, follows the answer's link, and writes down what it finds.
const probe = `<iframe src="/page" width="360" height="700"></iframe><pre></pre><script>
onload = () => {
  const w = frames[0], d = w.document, link = d.querySelector('.answer a');
  link.click();
  setTimeout(() => document.querySelector('pre').textContent = JSON.stringify({
    ran: d.title == 'ran', overflows: d.documentElement.scrollWidth > w.innerWidth,
    opened: d.querySelector(':target').checkVisibility(), page: w.getComputedStyle(d.body).backgroundColor,
  }), 200);
};
</script>`

func TestInChromium(t *testing.T) {
	var page string
	var others atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, known := map[string]string{"/": probe, "/page": page, "/favicon.ico": ""}[r.URL.Path]
		if !known {
			others.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(body))
	}))
	defer server.Close()
	// Without its content security policy, so that the page is shown to be inert by itself.
	page = regexp.MustCompile(`<meta http-equiv[^>]*>`).ReplaceAllString(render(t, "council", server.URL), "")
	for scheme, colour := range map[string]string{"0": "rgb(21, 23, 27)", "1": "rgb(253, 252, 250)"} {
		out, err := exec.Command("chromium", "--headless", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run",
			map[bool]string{true: "--no-sandbox", false: "--disable-gpu"}[os.Geteuid() == 0], // as root it does not start otherwise
			"--user-data-dir="+t.TempDir(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
			"--blink-settings=preferredColorScheme="+scheme, "--virtual-time-budget=5000", "--dump-dom", server.URL).Output()
		scripted.Must(t, err)
		if want := `<pre>{"ran":false,"overflows":false,"opened":true,"page":"` + colour + `"}`; !strings.Contains(html.UnescapeString(string(out)), want) || others.Load() > 0 {
			t.Errorf("%d requests, and Chromium says %.200s", others.Load(), out)
		}
	}
}
