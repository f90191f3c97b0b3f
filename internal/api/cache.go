package api

import (
	"slices"
	"strconv"
	"strings"

	"council/internal/lazy"
)

// A marking is how a request tells the vendor's cache where the unchanging start of its prompt ends.
type marking int

const (
	unmarked     marking = iota // the server finds a shared start by itself, or has no cache
	cacheControl                // Claude caches only up to a mark, also behind a router
	breakpoint                  // GPT-5.6 and later match only at a mark, and bill for writing the whole prompt unless told otherwise
)

func (q Question) marking() marking {
	switch {
	case q.Dialect == OpenAI && gptSince(q.Model, 5, 6):
		return breakpoint
	case q.splits() && (q.Dialect == Anthropic || strings.Contains(q.Model, "claude")):
		return cacheControl
	}
	return unmarked
}

// splits reports whether the prompt has both an unchanging start and a rest. APIs refuse an empty part.
func (q Question) splits() bool { return q.Stable > 0 && q.Stable < len(q.Prompt) }

// withPrompt adds the prompt to body, as the one message under the given field. The APIs differ in what they call a part of text.
func (r *request) withPrompt(body object, field, partType string) object {
	var content any = r.Prompt
	images := r.imageParts(partType) // they come first, so that the cache holds them
	if r.marks != unmarked && r.splits() {
		start := object{"type": partType, "text": r.Prompt[:r.Stable]}
		if r.marks == breakpoint {
			start["prompt_cache_breakpoint"] = object{"mode": "explicit"}
		} else {
			start["cache_control"] = object{"type": "ephemeral"}
		}
		content = slices.Concat(images, []object{start, {"type": partType, "text": r.Prompt[r.Stable:]}})
	} else if len(images) > 0 {
		content = slices.Concat(images, []object{{"type": partType, "text": r.Prompt}})
	}
	if r.marks == breakpoint {
		body["prompt_cache_options"] = object{"mode": "explicit"}
	}
	body[field] = []object{{"role": "user", "content": content}}
	return body
}

// gptVersion leaves out "gpt-35", which is Azure's name for 3.5.
var gptVersion = lazy.Regexp(`(?:^|[/:.])gpt-(1?\d)(?:\.(\d+))?\b`)

// gptSince reports whether model is a GPT of this version or a later one.
func gptSince(model string, major, minor int) bool {
	version := gptVersion().FindStringSubmatch(model)
	if version == nil {
		return false
	}
	itsMajor, _ := strconv.Atoi(version[1])
	itsMinor, _ := strconv.Atoi(version[2]) // 0 if the name has none
	return itsMajor > major || itsMajor == major && itsMinor >= minor
}
