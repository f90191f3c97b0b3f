package herdrtest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	agentName = regexp.MustCompile(`^(claude|codex|gemini|opencode|agy|grok|amp)(\.js|\.exe)?$`)
	runtime   = regexp.MustCompile(`^(node|bun|sh|bash)$`)
	spinner   = regexp.MustCompile(`^[\x{2800}-\x{28FF}◐◑◒◓] `)
	working   = regexp.MustCompile(`esc (to )?interrupt|\(esc to cancel`)
	blocked   = regexp.MustCompile(`(?i)enter to confirm.*esc to cancel`)
)

// detect names the agent in front in a pane and, as Herdr does, guesses its status from the screen.
func (d *double) detect(p *pane) (agent, status string) {
	for _, argv := range p.foreground() {
		if len(argv) > 1 && runtime.MatchString(filepath.Base(argv[0])) {
			argv = argv[1:]
		}
		if m := agentName.FindStringSubmatch(filepath.Base(argv[0])); m != nil {
			agent = m[1]
		}
	}
	if agent == "" {
		return "", "unknown"
	}
	switch screen := p.text(false); {
	case d.quirks[AlwaysIdle]:
	case d.quirks[AlwaysBlocked], blocked.MatchString(screen):
		return agent, "blocked"
	case spinner.MatchString(p.windowTitle()), working.MatchString(screen):
		return agent, "working"
	case d.quirks[Version09]:
		return agent, "unknown"
	}
	return agent, "idle"
}

// A process is what /proc says of one.
type process struct {
	pid          int
	group, front string // its process group, and the one in front on its terminal
	argv         []string
}

// family returns a process and its descendants. Any of them may exit meanwhile, and is then left out.
func family(pid int) []process {
	dir := fmt.Sprint("/proc/", pid)
	stat, _ := os.ReadFile(dir + "/stat")
	cmdline, _ := os.ReadFile(dir + "/cmdline")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 6 || len(cmdline) == 0 {
		return nil
	}
	all := []process{{pid, fields[2], fields[5], strings.FieldsFunc(string(cmdline), func(r rune) bool { return r == 0 })}}
	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if _, err := fmt.Sscan(child, &pid); err == nil {
				all = append(all, family(pid)...)
			}
		}
	}
	return all
}

func (t *terminal) foreground() (lines [][]string) {
	all := family(t.cmd.Process.Pid)
	for _, p := range all {
		if p.group == all[0].front {
			lines = append(lines, p.argv)
		}
	}
	return lines
}
