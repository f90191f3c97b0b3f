//go:build browser

package page

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"sync/atomic"
	"testing"

	"council/internal/rig/scripted"
)

func TestInChromium(t *testing.T) {
	probe, err := os.ReadFile(testdata + "/probe.html")
	scripted.Must(t, err)
	var page atomic.Pointer[string]
	var others atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, known := map[string]string{"/": string(probe), "/page": *page.Load(), "/favicon.ico": ""}[r.URL.Path]
		if !known {
			others.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(body))
	}))
	defer server.Close()
	large := largeReview(t, "")
	large.Change.Subject = "Tune cache.conf"
	review, council := pageOf(t, large), pageOf(t, recorded(t))
	const dark, light = "0", "1"
	colours := map[string]string{dark: "rgb(21, 23, 27)", light: "rgb(253, 252, 250)"}
	for _, c := range []struct{ name, page, width, height, scheme, lang, ends string }{
		{"full of markup", render(t, "council", server.URL), "360", "780", dark, "en", "?"},
		{"phone", pageOf(t, stored(t, "colo")), "390", "844", light, "en", "do we leave AWS this year?"},
		{"desktop", pageOf(t, stored(t, "colo")), "1280", "720", dark, "en", "do we leave AWS this year?"},
		{"a review on a phone", review, "390", "844", light, "en", "cache.conf"},
		{"a review on a desktop", review, "1280", "720", dark, "en", "cache.conf"},
		{"a separate author on a phone", council, "390", "844", light, "en", "?"},
		{"a separate author on a desktop", council, "1280", "720", light, "en", "?"},
		{"format 1", pageOf(t, stored(t, "jobs")), "390", "844", light, "en", "how do we migrate?"},
		{"Japanese", pageOf(t, stored(t, "batch")), "390", "844", light, "ja", "どう進めるべきでしょうか。"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Without its content security policy, so that the page is shown to be inert by itself.
			page.Store(new(regexp.MustCompile(`<meta http-equiv[^>]*>`).ReplaceAllString(c.page, "")))
			query := url.Values{"width": {c.width}, "height": {c.height}, "colour": {colours[c.scheme]}, "lang": {c.lang}, "ends": {c.ends}}
			out, err := exec.Command("chromium", "--headless", "--disable-background-networking", "--disable-component-update",
				"--disable-sync", "--no-first-run",
				map[bool]string{true: "--no-sandbox", false: "--disable-gpu"}[os.Geteuid() == 0], // as root it does not start otherwise
				"--user-data-dir="+t.TempDir(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--hide-scrollbars",
				"--blink-settings=preferredColorScheme="+c.scheme, "--virtual-time-budget=20000",
				"--dump-dom", server.URL+"?"+query.Encode()).Output()
			scripted.Must(t, err)
			if found := regexp.MustCompile(`<pre>.*</pre>`).Find(out); string(found) != "<pre>faults: []</pre>" || others.Load() > 0 {
				t.Errorf("%d requests, and Chromium says %s", others.Load(), found)
			}
		})
	}
}
