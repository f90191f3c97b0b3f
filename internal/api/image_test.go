package api

import (
	"encoding/json"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAnImageIsSentAsEachAPITakesIt(t *testing.T) {
	const data = "iVBORw0KGgo="
	for _, c := range []struct {
		dialect    string
		api        func(*request) protocol
		path, want string
	}{
		{Anthropic, (*request).messagesAPI, "messages.0.content.0.source.data", data},
		{OpenAI, (*request).chatAPI, "messages.0.content.0.image_url.url", "data:image/png;base64," + data},
		{OpenAI, (*request).responsesAPI, "input.0.content.0.image_url", "data:image/png;base64," + data},
	} {
		for _, stable := range []int{0, 2} {
			q := Question{Dialect: c.dialect, Prompt: "Why?", Stable: stable, Images: [][]byte{[]byte("\x89PNG\r\n\x1a\n")}}
			body, err := json.Marshal(c.api(q.request()).body)
			if err != nil || gjson.GetBytes(body, c.path).Str != c.want || !gjson.GetBytes(body, "*.0.content.1.text").Exists() {
				t.Errorf("%s: got %s, %v", c.path, body, err)
			}
		}
	}
}
