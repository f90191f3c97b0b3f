package transcript

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protowire"

	"council/internal/lazy"
)

// agy has no end-of-turn record, so a turn gets no further than Replied. Its
// transcript.jsonl cuts long text, and is never read. It also records errors that it
// gets over: a bad tool call, a denial, a request that it tries again.

func agyFiles(session string) []string {
	root := home("", ".gemini/antigravity-cli")
	return []string{
		root + "/brain/" + session + "/.system_generated/logs/transcript_full.jsonl",
		root + "/conversations/" + session + ".db",
	}
}

// planMode is what agy itself puts before each prompt under --mode plan.
var planMode = lazy.Regexp(`^\s*/plan\s`)

func agyPrompt(f *fold, recorded string) { f.prompt(planMode().ReplaceAllString(recorded, "")) }

func agyRecord(f *fold, r gjson.Result) {
	content := r.Get("content").Str
	switch kind := r.Get("type").Str; {
	case kind == "USER_INPUT":
		agyPrompt(f, unwrap(content, "USER_REQUEST"))
	case kind == "ERROR_MESSAGE", kind == "PLANNER_RESPONSE" && r.Get("status").Str == "ERROR":
		f.stumble(cmp.Or(r.Get("error").String(), content))
	case kind != "PLANNER_RESPONSE":
	case r.Get(`truncated_fields.#(=="content")`).Exists():
		f.fail("the transcript holds only part of the reply; read transcript_full.jsonl")
	case r.Get("status").Str == "DONE" && r.Get("tool_calls.#").Int() == 0 && content != "":
		f.working()
		f.Reply, f.State = content, Replied
	default:
		f.working()
	}
}

func agyQuery(f *fold, path, _ string) error {
	const user, planner, failure, statusError = 14, 15, 17, 7
	inFlight := []int{1, 2, 8, 9, 11}
	f.Session = strings.TrimSuffix(filepath.Base(path), ".db")
	return eachRow(path, "SELECT step_type, status, step_payload FROM steps ORDER BY idx", nil, func(rows *sql.Rows) error {
		var kind, status int
		var step []byte
		if err := rows.Scan(&kind, &status, &step); err != nil {
			return err
		}
		switch reply := field(step, 20, 1); {
		case kind == user:
			agyPrompt(f, cmp.Or(field(step, 19, 3, 1), field(step, 19, 2)))
		case kind == failure, kind == planner && status == statusError:
			f.stumble("agy recorded an error")
		case kind != planner:
		case reply != "" && field(step, 20, 7) == "" && !slices.Contains(inFlight, status):
			f.working()
			f.Reply, f.State = reply, Replied
		default:
			f.working()
		}
		return nil
	})
}

// field follows field numbers through nested protobuf messages.
func field(message []byte, path ...protowire.Number) string {
	if len(path) == 0 {
		return string(message)
	}
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			break
		}
		if number == path[0] && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tag:])
			return field(value, path[1:]...)
		}
		message = message[size:]
	}
	return ""
}

func agyOutput(f *fold, r gjson.Result) {
	if r.Get("event").Str == "result" { // a stream wraps what --output-format json prints bare
		r = r.Get("result")
	}
	status := r.Get("status").Str
	if status == "" {
		return
	}
	f.Session, f.Reply, f.State = r.Get("conversation_id").Str, r.Get("response").Str, Done
	f.Usage = Usage{Input: count(r, "usage.input_tokens"), Output: count(r, "usage.output_tokens")}
	switch denied := r.Get("denied_actions"); {
	case status != "SUCCESS":
		f.fail(status + " " + r.Get("error").String())
	case strings.TrimSpace(f.Reply) == "" && len(denied.Array()) > 0:
		f.fail("it stopped at a permission that headless mode cannot prompt for: " + denied.Raw)
	}
}
