package chamber

import (
	"encoding/json"
	"fmt"
	"os"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/workdir"
)

func (c *Chamber) look(s *Seat) workdir.Snapshot {
	if s.spec.Edit {
		return nil
	}
	snapshot, err := workdir.Take(s.spec.Dir, c.log.Journal.Dir)
	c.Must(err)
	return snapshot
}

// changes lists what happened to the seat's directory since the turn began.
func (c *Chamber) changes(s *Seat, nonce string) []string {
	var before workdir.Snapshot
	if data, err := os.ReadFile(c.Spool(nonce + ".watch")); err != nil || json.Unmarshal(data, &before) != nil {
		return nil
	}
	const most = 50
	paths := c.look(s).Changes(before)
	if len(paths) > most {
		paths = append(paths[:most], fmt.Sprintf("and %d more", len(paths)-most))
	}
	return paths
}

// noteChanges adds those changes to a result. A path such as .gemini/settings.json would tell who the seat is.
func (c *Chamber) noteChanges(s *Seat, nonce string, res *record.Result, files journal.Files) {
	for _, path := range c.changes(s, nonce) {
		res.Changed = append(res.Changed, anyVendor.ReplaceAllString(path, masked))
		if anyVendor.MatchString(path) {
			res.Masked = append(res.Masked, private(files, "paths", path))
		}
	}
}
