//go:build agents

package agents

import (
	"bytes"
	"image"
	"image/png"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"council/internal/rig/mockmodel"
)

// In a neutral context, the model opens the file that the prompt names, and its CLI sends it an image.
func TestAnImageReachesTheModel(t *testing.T) {
	named := regexp.MustCompile(`Open it with your tools: (\S+)`)
	sent := regexp.MustCompile(`(data:image/\w+;base64,|"data": ?")(iVBOR|/9j/)`)
	for _, c := range []struct {
		cli
		open func(path string) mockmodel.Call
	}{
		{claude, func(path string) mockmodel.Call { return call("Read", args{"file_path": path}) }},
		{codex, func(path string) mockmodel.Call {
			return mockmodel.Call{Name: "exec", Code: "image(await tools.view_image({path: " + quote(path) + "}))"}
		}},
		{gemini, func(path string) mockmodel.Call { return call("read_file", args{"file_path": path}) }},
		{opencode, func(path string) mockmodel.Call { return call("read", args{"filePath": path}) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t, false)
			var shot bytes.Buffer
			check(t, png.Encode(&shot, image.NewGray(image.Rect(0, 0, 64, 64))))
			write(t, filepath.Join(u.dir, "shot.png"), shot.String())
			model := c.start(t, func(r mockmodel.Request) mockmodel.Answer {
				prompt, results := r.Turn(closing)
				if m := named.FindStringSubmatch(prompt); m != nil && len(results) == 0 && !sent.MatchString(r.Body) {
					return mockmodel.Answer{Calls: []mockmodel.Call{c.open(m[1])}}
				}
				return researcher(1)(r)
			})
			u.council("--pattern", "opinion", "--agents", c.name+","+c.name, "--context", "neutral", "--artifact", "shot.png", "Which cache?")
			if !slices.ContainsFunc(model.Requests(), func(r mockmodel.Request) bool { return sent.MatchString(r.Body) }) {
				_, results := model.Requests()[len(model.Requests())-1].Turn(closing)
				t.Errorf("no request had the image; the tools returned %q", results)
			}
		})
	}
}
