package transcript

import (
	"cmp"
	"database/sql"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// OpenCode keeps every session in one SQLite store. The store also has tables
// of accounts; only session, message and part are ever read.

func opencodeFiles(string) []string {
	if path := os.Getenv("OPENCODE_DB"); filepath.IsAbs(path) {
		return []string{globQuote.Replace(path)}
	}
	return []string{home("XDG_DATA_HOME", ".local/share") + "/opencode/opencode.db"}
}

// Without a session id, the wanted session is the latest of the recent ones that holds the mark.
const opencodeMessages = `
SELECT m.session_id, m.data, (
	SELECT coalesce(group_concat(p.data ->> 'text', '' ORDER BY p.id), '') FROM part p
	WHERE p.message_id = m.id AND p.data ->> 'type' = 'text' AND p.data ->> 'synthetic' IS NOT 1)
FROM message m
WHERE m.session_id = coalesce(nullif(?1, ''), (
	SELECT s.id FROM (SELECT id, time_updated FROM session ORDER BY time_updated DESC LIMIT 32) s
	WHERE EXISTS (SELECT 1 FROM part p WHERE p.session_id = s.id AND instr(p.data, ?2))
	ORDER BY s.time_updated DESC LIMIT 1))
ORDER BY m.time_created, m.id`

func opencodeQuery(f *fold, path, session string) error {
	return eachRow(path, opencodeMessages, []any{session, f.mark}, func(rows *sql.Rows) error {
		var data, said string
		if err := rows.Scan(&f.Session, &data, &said); err != nil {
			return err
		}
		m := gjson.Parse(data)
		if m.Get("role").Str == "user" {
			f.prompt(said)
			return nil
		}
		f.Reply, f.State, f.Model = said, Working, m.Get("modelID").Str
		switch problem := m.Get("error"); {
		case problem.Get("name").Str == "MessageAbortedError":
			f.Reply, f.State = "", Interrupted
		case problem.IsObject():
			opencodeError(f, problem)
		case m.Get("time.completed").Exists():
			opencodeStep(f, m, m.Get("finish").Str)
		}
		return nil
	})
}

func opencodeStep(f *fold, step gjson.Result, finish string) {
	tokens := step.Get("tokens")
	f.Usage = f.Usage.Plus(Usage{
		Input:  count(tokens, "input", "cache.read", "cache.write"),
		Cached: count(tokens, "cache.read"),
		Output: count(tokens, "output", "reasoning"),
		Cost:   step.Get("cost").Num,
	})
	if f.State = Done; finish == "tool-calls" {
		f.working()
	}
}

func opencodeError(f *fold, problem gjson.Result) {
	f.fail(problem.Get("name").Str + " " + problem.Get("data.statusCode").String() + ": " + problem.Get("data.message").Str)
}

func opencodeOutput(f *fold, r gjson.Result) {
	f.Session = cmp.Or(r.Get("sessionID").Str, f.Session)
	switch part := r.Get("part"); r.Get("type").Str {
	case "text":
		f.Reply += part.Get("text").Str
	case "step_finish":
		opencodeStep(f, part, part.Get("reason").Str)
	case "error":
		opencodeError(f, r.Get("error"))
	}
}
