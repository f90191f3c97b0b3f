package mockmodel

import (
	"net/http"

	"github.com/tidwall/gjson"
)

// gemini is Google's API, which Gemini CLI speaks.
var gemini = dialect{
	read:  readGemini,
	write: func(w http.ResponseWriter, _ string, _ Request, a Answer) { event(w, "", geminiContent(a)) },
	refusal: func(a Answer) object {
		kinds := map[int]string{400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 500: "INTERNAL"}
		if a.Status == http.StatusUnauthorized { // the CLI passes on the words, and not the status
			a.Text = "Request had invalid authentication credentials: " + a.Text
		}
		return object{"error": object{"code": a.Status, "status": kinds[a.Status], "message": a.Text}}
	},
	// One object satisfies the CLI's model router and its next-speaker check.
	housekeeping: `{"reasoning":"mock","next_speaker":"user","model_choice":"flash","complexity_reasoning":"mock","complexity_score":10}`,
}

func readGemini(body gjson.Result) Request {
	var r Request
	for _, name := range body.Get("tools.#.functionDeclarations.#.name|@flatten").Array() {
		r.Tools = append(r.Tools, name.Str)
	}
	for _, message := range body.Get("contents").Array() {
		for _, part := range message.Get("parts").Array() {
			if result := part.Get("functionResponse.response"); result.Exists() {
				r.Parts = append(r.Parts, Part{Tool, result.Raw})
			} else if text := part.Get("text"); text.Exists() {
				r.Parts = append(r.Parts, Part{speaker(message), text.Str})
			}
		}
	}
	return r
}

func geminiContent(a Answer) object {
	parts := []object{}
	if a.Text != "" {
		parts = append(parts, object{"text": a.Text})
	}
	for _, c := range a.Calls {
		parts = append(parts, object{"functionCall": object{"name": c.Name, "args": c.Args}, "thoughtSignature": "bW9jaw=="})
	}
	return object{
		"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": InputTokens, "cachedContentTokenCount": CachedTokens,
			"candidatesTokenCount": OutputTokens, "totalTokenCount": InputTokens + OutputTokens,
		},
	}
}
