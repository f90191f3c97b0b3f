package collaborate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/lazy"
	"council/internal/protocol/build"
)

const maxJobs = 12

var (
	jobID     = lazy.Regexp(`\bT\d+\b`)
	jobLine   = lazy.Regexp(`^\|?[^|\pL]*(?i:task )?(T\d+)\b[^|]*\|`)
	continues = lazy.Regexp(`^[ \t]+\S`)
)

// readJobs returns a task list in dependency order.
func readJobs(reply string, owners []string) ([]build.Job, error) {
	var jobs []build.Job
	for line := range strings.Lines(reply) {
		m := jobLine().FindStringSubmatch(line)
		if m == nil {
			if n := len(jobs); n > 0 && continues().MatchString(line) {
				jobs[n-1].Text += "\n" + strings.TrimSpace(line)
			}
			continue
		}
		id, cells := m[1], strings.SplitN(strings.Trim(line, "| \t\r\n"), "|", 6)
		if len(cells) < 6 {
			return nil, fmt.Errorf("%s does not have six columns", id)
		}
		owner := slices.IndexFunc(owners, func(name string) bool { return form.Same(name, cells[1]) })
		access := strings.ToLower(form.Plain(cells[2]))
		switch {
		case owner < 0:
			return nil, fmt.Errorf("%s has an unknown owner; the owners are %s", id, strings.Join(owners, ", "))
		case access != "read" && access != "write":
			return nil, fmt.Errorf("%s is neither read nor write", id)
		case slices.ContainsFunc(jobs, func(j build.Job) bool { return j.ID == id }):
			return nil, fmt.Errorf("%s is listed twice", id)
		}
		jobs = append(jobs, build.Job{
			ID: id, Owner: owners[owner], Write: access == "write", After: jobID().FindAllString(cells[3], -1),
			Risk: strings.TrimSpace(cells[4]), Text: strings.TrimSpace(cells[5]),
		})
	}
	if len(jobs) == 0 || len(jobs) > maxJobs {
		return nil, fmt.Errorf("there are %d tasks, not 1 to %d", len(jobs), maxJobs)
	}
	return ordered(jobs)
}

func ordered(jobs []build.Job) (sorted []build.Job, err error) {
	has := func(list []build.Job, id string) bool {
		return slices.ContainsFunc(list, func(j build.Job) bool { return j.ID == id })
	}
	for _, j := range jobs {
		if i := slices.IndexFunc(j.After, func(id string) bool { return !has(jobs, id) }); i >= 0 {
			return nil, fmt.Errorf("%s depends on %s, which is no task", j.ID, j.After[i])
		}
	}
	for len(jobs) > 0 {
		next := slices.IndexFunc(jobs, func(j build.Job) bool {
			return !slices.ContainsFunc(j.After, func(id string) bool { return !has(sorted, id) })
		})
		if next < 0 {
			return nil, errors.New("the dependencies have a cycle, which holds up " + jobs[0].ID)
		}
		sorted, jobs = append(sorted, jobs[next]), slices.Delete(jobs, next, next+1)
	}
	return sorted, nil
}
