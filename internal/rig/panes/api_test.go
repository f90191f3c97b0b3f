package panes

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"council/internal/rig"
	"council/internal/rig/herdrtest"
)

// The models are the scripted researchers. Each reply opens with a line, and holds the rest until the panes show that line.
func TestAnAPISeatStreamsIntoItsPane(t *testing.T) {
	u, council := newUser(t), rig.Council(t)
	asked, seen := make(chan struct{}, 2), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		model := gjson.GetBytes(body, "model").Str
		say := func(text, reason string) {
			fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%s},"finish_reason":%q}]}`+"\n\n", gjson.AppendJSONString(nil, text), reason)
			w.(http.Flusher).Flush()
		}
		select {
		case <-seen:
		case asked <- struct{}{}:
			say("Early, "+model+".\n\n", "")
			select {
			case <-seen:
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
		scripted := exec.CommandContext(r.Context(), council, "scripted", "0", "0s")
		scripted.Dir, scripted.Stdin = u.home, strings.NewReader(gjson.GetBytes(body, "messages.0.content").Str)
		reply, _ := scripted.Output() // an empty reply fails the run
		say(string(reply), "stop")
	}))
	t.Cleanup(server.Close)
	for _, model := range []string{"kind0", "kind1"} {
		u.addKind(fmt.Sprintf("api = \"openai\"\nurl = %q\nmodel = %q\nparallel = 2", server.URL, model))
	}

	driver := u.start(u.run("--yes")...)
	herdrtest.Eventually(t, "both models are asked", func() bool { return len(asked) == 2 })
	id, byKind := u.workspace()
	if n := len(panes(t, u.Server, id)); n != 3 {
		t.Errorf("while the first answers are written there are %d panes, want the author's too", n)
	}
	for _, kind := range u.kinds {
		u.WaitFor(byKind[kind], "Early, "+kind+".")
	}
	close(seen)
	u.agrees(driver)
	for _, kind := range u.kinds {
		u.WaitFor(byKind[kind], "END-OF-")
	}
}
