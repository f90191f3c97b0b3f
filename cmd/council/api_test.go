package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// serveModels starts a server at $MODELS whose models are the scripted researchers, less their terminators.
// It logs each model and key in the file asked, and the last path in the file path.
// It logs a digest of each part that is marked for the cache in the file marked, and keeps the last such part in the file cached.
// While the file hold exists, it makes the file held, and waits.
func serveModels(ts *testscript.TestScript, _ bool, _ []string) {
	work, council := ts.MkAbs("."), ts.Getenv("COUNCIL")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		model := gjson.GetBytes(body, "model").Str
		log, _ := os.OpenFile(filepath.Join(work, "asked"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		defer log.Close()
		fmt.Fprintf(log, "%s [%s]\n", model, r.Header.Get("Authorization"))
		_ = os.WriteFile(filepath.Join(work, "path"), []byte(r.URL.Path), 0o600) // a script that reads it fails without it
		prompt := gjson.GetBytes(body, "messages.0.content")
		text := prompt.Str
		if marked := prompt.Get("#(cache_control).text").Str; marked != "" {
			text = marked + prompt.Get("1.text").Str
			digests, _ := os.OpenFile(filepath.Join(work, "marked"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
			defer digests.Close()
			fmt.Fprintf(digests, "%x\n", sha256.Sum256([]byte(marked)))
			_ = os.WriteFile(filepath.Join(work, "cached"), []byte(marked), 0o600) // as for path
		}
		eventually(func() bool {
			_, err := os.Stat(filepath.Join(work, "hold"))
			return err != nil || os.WriteFile(filepath.Join(work, "held"), nil, 0o600) != nil
		})
		scripted := exec.CommandContext(r.Context(), council, "scripted", "0", "0s")
		scripted.Dir, scripted.Stdin = work, strings.NewReader(text)
		out, _ := scripted.Output()
		reply, reason := strings.TrimSpace(string(out)), "stop"
		if model == "windy" {
			reason = "length"
		}
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":100,"completion_tokens":11}}`+"\n\n",
			gjson.AppendJSONString(nil, reply[:max(strings.LastIndex(reply, "\n"), 0)]), reason)
	}))
	ts.Defer(server.Close)
	ts.Setenv("MODELS", server.URL)
}
