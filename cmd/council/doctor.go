package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"council/herdr"
	"council/internal/agent"
	"council/internal/config"
	"council/internal/driver"
	"council/internal/hint"
	"council/internal/inert"
	"council/internal/launch"
	"council/internal/pattern"
	"council/internal/sandbox"
	"council/internal/skill"
)

// A finding is one line of the doctor's report. Any but a good one has its fix.
type finding struct {
	grade, subject, text, fix string
}

const (
	gradeGood    = "ok"
	gradeNote    = "note"
	gradeProblem = "FAIL"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check Herdr, the sandbox, the agent CLIs, /council and the config",
		Long:    "Check everything that a run depends on, and say how to mend what is wrong. Exit 1 if a check fails.",
		Example: "  council doctor\n  council doctor --live", Args: cobra.NoArgs,
	}
	file := cmd.Flags().String("config", "", "read this `file` in place of your config.toml")
	live := cmd.Flags().Bool("live", false, "spend one tiny turn for each kind, to prove login, quota and transcript reading")
	timeout := cmd.Flags().Duration("timeout", 90*time.Second, "time allowed for that turn")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, d := cmd.Context(), doctor{live: *live, timeout: *timeout}
		findings := slices.Concat([]finding{d.config(*file), d.herdr(ctx), examineSandbox(ctx)}, d.kinds(ctx), d.skills())
		if ctx.Err() != nil {
			return ctx.Err()
		}
		out := stdout()
		for _, f := range findings {
			if out.Printf("%-4s  %-9s %s", f.grade, f.subject, inert.Clip(f.text, 600)); f.fix != "" {
				out.Printf("%16s%s", "fix: ", f.fix)
			}
		}
		if slices.ContainsFunc(findings, func(f finding) bool { return f.grade == gradeProblem }) {
			return driver.Exit{Code: driver.ExitFailed}
		}
		return nil
	}
	return cmd
}

type doctor struct {
	live    bool
	timeout time.Duration
	options *config.Options
	panes   *herdr.Client // if a run would seat its CLIs in panes
}

func (d *doctor) config(file string) finding {
	path := cmp.Or(file, config.Path())
	o := config.Defaults()
	d.options, o.Stdin = &o, os.Stdin
	err := d.options.Load(file)
	if err == nil {
		_, err = pattern.Find(d.options.Pattern)
	}
	if err = cmp.Or(err, d.options.Validate()); err != nil {
		if d.options.Kinds == nil {
			d.options.Kinds, _ = agent.Kinds(nil) // only a user's kinds can be refused
		}
		return finding{gradeProblem, "config", err.Error(), cmp.Or(hint.Of(err), "edit "+path)}
	}
	if _, err := os.Stat(path); err != nil {
		return finding{gradeGood, "config", "the defaults; there is no " + path, ""}
	}
	return finding{gradeGood, "config", path, ""}
}

func (d *doctor) herdr(ctx context.Context) finding {
	client, err := herdr.FromEnv()
	switch {
	case err != nil && d.options.Headless:
		return finding{gradeGood, "herdr", "not needed; the config sets headless", ""}
	case err != nil:
		return finding{gradeNote, "herdr", err.Error(), "run council in a Herdr pane, or with --headless"}
	}
	version, err := client.Version(ctx)
	if err != nil {
		return finding{gradeProblem, "herdr", err.Error(), "start Herdr again, or use --headless"}
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && major == 0 && minor < 8 {
		return finding{gradeProblem, "herdr", version + " is older than 0.8", "update Herdr, or use --headless"}
	}
	if !d.options.Headless {
		d.panes = client
	}
	return finding{gradeGood, "herdr", version, ""}
}

func examineSandbox(ctx context.Context) finding {
	if err := sandbox.SelfTest(ctx); err != nil {
		return finding{gradeNote, "sandbox", err.Error() + "; researchers can run nothing", cmp.Or(hint.Of(err), "it needs bash, and cannot run inside another sandbox")}
	}
	return finding{gradeGood, "sandbox", sandbox.Method, ""}
}

// kinds examines those that are installed, and misses those that a plain run would seat.
func (d *doctor) kinds(ctx context.Context) []finding {
	var wanted []string
	for _, seat := range d.options.Agents {
		name, _, _ := strings.Cut(seat, ":")
		wanted = append(wanted, name)
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(wanted), maps.Keys(d.options.Kinds)))))
	found, installed := make([][]finding, len(names)), 0
	var wg sync.WaitGroup
	for i, name := range names {
		k, known := d.options.Kinds[name]
		k, err := k.Locate()
		switch {
		case !known:
			found[i] = []finding{{gradeProblem, name, "is among the config's agents, but is no kind", "correct the name, or add [kinds." + name + "]"}}
		case k.Sort == agent.APIModel && k.Model == "" && !slices.Contains(wanted, name):
			if err == nil && k.KeyEnv != "" {
				found[i] = []finding{{gradeNote, name, aboutAPI(k) + "; no model is named", "seat one with --agents " + name + ":MODEL"}}
			}
		case k.Sort == agent.APIModel && err != nil:
			found[i] = []finding{{gradeNote, name, err.Error(), hint.Of(err)}}
			if slices.Contains(wanted, name) {
				found[i][0].grade = gradeProblem
			}
		case err == nil:
			installed++
			wg.Go(func() { found[i] = d.examine(ctx, k) })
		case slices.Contains(wanted, name) && d.options.IsSet("agents"):
			found[i] = []finding{{gradeProblem, name, err.Error(), "install it, or take it out of the config's agents"}}
		case slices.Contains(wanted, name), k.Custom():
			found[i] = []finding{{gradeNote, name, err.Error(), "install it, or do without"}}
		}
	}
	wg.Wait()
	if installed == 0 {
		return append(slices.Concat(found...), finding{gradeProblem, "agents", "no agent CLI is installed", "install one, or " + agent.APIHint + "; council demo needs none"})
	}
	usable := launch.Installed(d.options.Kinds)
	if len(usable) > 0 && !slices.ContainsFunc(usable, func(name string) bool { return slices.Contains(wanted, name) }) && !d.options.IsSet("agents") {
		fix := fmt.Sprintf("give --agents %s,%s, or set agents in the config", usable[0], usable[1%len(usable)])
		found = append(found, []finding{{gradeNote, "agents", "none of the default researchers is installed", fix}})
	}
	return slices.Concat(found...)
}

func aboutAPI(k agent.Kind) string { return "the API at " + k.Address + ", with no files and no web" }

func (d *doctor) examine(ctx context.Context, k agent.Kind) []finding {
	transport, about := k.Transport(!d.options.Headless), "a custom command"
	if k.Sort == agent.APIModel {
		about = aboutAPI(k)
	} else if !k.Custom() { // a custom command might take --version for a prompt
		var err error
		if about, err = k.Version(ctx); err != nil {
			return []finding{{gradeProblem, k.Name, err.Error(), "reinstall it"}}
		}
	}
	if err := k.CheckFlags(ctx, transport); err != nil {
		return []finding{{gradeProblem, k.Name, about + ": " + err.Error(), "update it"}}
	}
	if _, err := k.Servers(ctx); err != nil {
		return []finding{{gradeProblem, k.Name, about + ": " + err.Error(), "update it, or mend its settings"}}
	}
	level, why := k.Enforcement(transport, "")
	f := finding{gradeGood, k.Name, about + "; read-only: " + level, ""}
	switch {
	case why != "":
		f = finding{gradeNote, k.Name, f.text + " (" + why + ")", "use --headless, or remove those rules"}
	case level != agent.Enforced && k.Custom():
		f.grade, f.fix = gradeNote, `if it cannot write files, set read_only = "enforced" for it`
	case level != agent.Enforced:
		f.grade, f.fix = gradeNote, "its directory is watched; where that is not enough, seat another kind"
	}
	if d.live {
		return []finding{f, d.try(ctx, k)}
	}
	if err := k.CheckLogin(ctx); err != nil {
		return []finding{f, {gradeNote, k.Name, err.Error() + "; it sits only if you name it", "start it yourself, and log in"}}
	}
	return []finding{f}
}

func (d *doctor) try(ctx context.Context, k agent.Kind) finding {
	switch {
	case k.Sort == agent.ScreenCLI:
		return finding{gradeNote, k.Name, "not tried: it sits only in a pane", "try it in a run"}
	case !k.Custom() && k.ReadOnly == agent.Unenforced:
		return finding{gradeNote, k.Name, "not tried: nothing holds it read-only", "try it in a run, which asks first"}
	}
	spec := agent.Spec{Kind: k}
	for _, seat := range d.options.Agents {
		if name, model, _ := strings.Cut(seat, ":"); name == k.Name {
			spec.Model = cmp.Or(spec.Model, model)
		}
	}
	if err := spec.Try(ctx, d.panes, d.timeout); err != nil {
		return finding{gradeProblem, k.Name, "live turn: " + err.Error(), cmp.Or(hint.Of(err), "start it yourself, and see whether it answers")}
	}
	return finding{gradeGood, k.Name, "answered a live turn", ""}
}

func (d *doctor) skills() (found []finding) {
	for _, h := range skill.Hosts() {
		if !onPath(h.Kind) {
			continue
		}
		state, err := h.State()
		f := finding{gradeNote, h.Invoke, fmt.Sprintf("for %s: %s %s", h.Kind, h.Path, state), "council install " + h.Kind}
		switch {
		case err != nil:
			f.grade, f.text, f.fix = gradeProblem, err.Error(), "make it readable, or remove it"
		case state == skill.Edited, state == skill.Foreign:
			f.fix = "to replace it: " + f.fix + " --force"
		case state == skill.Current && !onPath("council"):
			f.grade, f.text, f.fix = gradeProblem, "for "+h.Kind+": council is not on PATH", "put this program on your PATH"
		case state == skill.Current:
			f.grade, f.fix = gradeGood, ""
		}
		found = append(found, f)
	}
	return found
}
