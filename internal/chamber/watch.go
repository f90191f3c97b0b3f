package chamber

import (
	"fmt"

	"council/internal/journal"
	"council/internal/record"
	"council/internal/snapshot"
)

func (c *Chamber) watch(s *Seat) snapshot.Watch {
	return snapshot.Watch{Dir: s.spec.Dir, Except: c.log.Journal.Dir, Plain: s.snapshot || s.spec.Neutral}
}

// look notes how the seat's directory stands as a turn begins. A writer's is not watched.
func (c *Chamber) look(s *Seat, nonce string) {
	if !s.spec.Edit {
		c.Must(c.watch(s).Save(c.Spool(nonce + ".watch")))
	}
}

// changes lists what happened to the seat's directory since the turn began.
func (c *Chamber) changes(s *Seat, nonce string) []string {
	paths, more, err := c.watch(s).Changes(c.Spool(nonce+".watch"), 50)
	c.Must(err)
	if more > 0 {
		paths = append(paths, fmt.Sprintf("and %d more", more))
	}
	return paths
}

// noteChanges adds those changes to a result. A path such as .gemini/settings.json would tell who the seat is.
func (c *Chamber) noteChanges(s *Seat, nonce string, res *record.Result, files journal.Files) {
	for _, path := range c.changes(s, nonce) {
		res.Changed = append(res.Changed, anyVendor().ReplaceAllString(path, masked))
		if anyVendor().MatchString(path) {
			res.Masked = append(res.Masked, private(files, "paths", path))
		}
	}
}
