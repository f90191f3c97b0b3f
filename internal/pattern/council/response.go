package council

import (
	"fmt"
	"strconv"
	"strings"

	"council/internal/form"
	"council/internal/lazy"
)

// A response is what the author made of one concern.
type response struct {
	Applied bool   `json:"applied"` // wholly: the keyword has nothing beside it that could qualify it
	Words   string `json:"words"`   // as written
}

var (
	// responseLine has the ids, then perhaps a remark in brackets, then the words.
	responseLine = lazy.Regexp(`(?i)^[^\pL]*(K\d+(?:(?:[ ,&/–-]|and)+K\d+)*)\b(?:\s*[(\[][^)\]]*[)\]]\s*[:–—-])?[^\pL]*(.*)`)
	concernIDs   = lazy.Regexp(`(?i)K(\d{1,3})(?:[–-]K(\d{1,3}))?`)
	nextResponse = lazy.Regexp(`[;,.] +(K\d+: *(?:APPLIED|PARTLY|DECLINED))`)
)

// readResponses reads what stands before the answer. An id's first response counts, and an indented line goes on with it.
func readResponses(head form.Form) map[string]response {
	responses := map[string]response{}
	for _, s := range head.Sections {
		if s.Label == "SUMMARY" {
			continue
		}
		var open []string
		for line := range strings.Lines(nextResponse().ReplaceAllString(s.Body, "\n$1")) {
			words := form.Plain(line)
			if m := responseLine().FindStringSubmatch(words); m != nil {
				open, words = unanswered(m[1], responses), m[2]
			} else if len(open) > 0 && responses[open[0]].Words != "" && !strings.HasPrefix(line, " ") {
				open = nil
			}
			for _, id := range open {
				if all := strings.TrimSpace(responses[id].Words + " " + words); all != "" {
					responses[id] = response{strings.EqualFold(strings.TrimRight(all, ".,;。"), "APPLIED"), all}
				}
			}
		}
	}
	return responses
}

// unanswered spells out a list of ids and ranges, less those that have a response.
func unanswered(list string, responses map[string]response) (ids []string) {
	for _, m := range concernIDs().FindAllStringSubmatch(list, -1) {
		first, _ := strconv.Atoi(m[1])
		last, _ := strconv.Atoi(m[2]) // 0 unless it is a range
		for n := first; n <= max(first, last); n++ {
			if id := fmt.Sprint("K", n); responses[id].Words == "" {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
