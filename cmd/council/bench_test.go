package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"council/internal/driver"
	"council/internal/record"
	"council/internal/rig"
	"council/internal/runs"
)

// timed runs a command that exits with code, and returns its milliseconds.
func (u user) timed(cmd *exec.Cmd, code int) float64 {
	u.Helper()
	start := time.Now()
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code {
		u.Fatalf("%v: %v\n%s", cmd.Args, cmd.ProcessState, out)
	}
	return time.Since(start).Seconds() * 1000
}

func (u user) median(argv ...string) float64 {
	var times []float64
	for range 11 {
		times = append(times, u.timed(u.command(argv...), 0))
	}
	return median(times)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func metrics(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, n := range figures {
		b.ReportMetric(n, unit)
	}
}

// The floor is a shell that gives the same prompts to the same seats, a round at a time.
// For a review it first makes the demo's sample repository, as the demo does, and has git print its diff.
func BenchmarkHeadless(b *testing.B) {
	council := rig.Council(b)
	for _, flag := range []string{"--seats=3", "--seats=5", "--pattern=review"} {
		b.Run(flag[2:], func(b *testing.B) {
			var took, floors, slowest []float64
			exit := map[string]int{"--pattern=review": driver.ExitFindings}[flag]
			floor := map[string]string{"--pattern=review": sampleDiff}[flag] + shellLoop
			for b.Loop() {
				for range 5 {
					u := newUser(b)
					took = append(took, u.timed(u.command(council, "demo", "--seed=1", "--delay=1s", flag, "--run-dir", u.path("run")), exit))
					floors = append(floors, u.timed(u.command("sh", "-c", floor, council, u.path("run")), 0))
					slowest = append(slowest, u.slowestTurns(u.path("run")))
				}
			}
			metrics(b, map[string]float64{
				"ms": median(took), "floor-ms": median(floors), "x-floor": median(took) / median(floors), "x-slowest-turns": median(took) / median(slowest),
			})
		})
	}
}

const sampleDiff = `git init -q; echo 60 >ttl; git add -A; git -c user.name=demo -c user.email=demo@example.com commit -qm Start; echo 0 >ttl; git diff
`

// The clerk and the first draft are asked side by side, so the shell waits for the two together.
const shellLoop = `for round in "$1"/turns/*; do for p in "$round"/*.prompt.md; do "$0" scripted 0 1s <"$p" >/dev/null & done
case "$round" in */02-align) ;; *) wait ;; esac; done`

// slowestTurns adds up each round's slowest turn, in milliseconds.
func (u user) slowestTurns(dir string) (sum float64) {
	r, err := runs.Read(dir)
	u.must(err)
	slowest := map[string]int64{}
	for _, t := range r.Turns {
		step, _, _ := strings.Cut(strings.Replace(t.ID, "align", "draft", 1), "/")
		slowest[step] = max(slowest[step], t.Millis)
	}
	for _, ms := range slowest {
		sum += float64(ms)
	}
	return sum
}

// The floor is the same binary, asleep. CPU is what ten more seconds of thinking add.
func BenchmarkHeadlessDriverWhileFiveThink(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	for _, who := range cast {
		u.write("says/"+who+"/PLAN", "! exec sleep 600\n")
	}
	watch := func(argv ...string) (cpu, megabytes float64) {
		cmd := u.command(argv...)
		u.must(cmd.Start())
		defer func() { _, _ = cmd.Process.Signal(syscall.SIGINT), cmd.Wait() }()
		time.Sleep(time.Second)
		before, _ := rig.Usage(b, cmd.Process.Pid)
		time.Sleep(10 * time.Second)
		after, megabytes := rig.Usage(b, cmd.Process.Pid)
		return 100 * (after - before).Seconds() / 10, megabytes
	}
	for b.Loop() {
		cpu, megabytes := watch(council, "run", "--yes", "--agents", strings.Join(cast, ","), "Which cache?")
		floorCPU, floorMegabytes := watch(council, "scripted", "0", "1h")
		metrics(b, map[string]float64{"cpu-%": cpu, "floor-cpu-%": floorCPU, "peak-MB": megabytes, "floor-MB": floorMegabytes})
	}
}

// The floor is a program that does nothing, with the same imports from outside this module.
func BenchmarkStart(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	imports, err := exec.CommandContext(b.Context(), "go", "list", "-deps", "-f", `{{if .Module}}{{if .Module.Main}}{{join .Imports "\n"}}{{end}}{{end}}`, ".").Output()
	u.must(err)
	source := "package main\n"
	for _, path := range slices.Compact(slices.Sorted(strings.FieldsSeq(string(imports)))) {
		if !strings.HasPrefix(path, "council/") {
			source += fmt.Sprintf("import _ %q\n", path)
		}
	}
	u.write("empty.go", source+"func main() {}\n")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", u.path("empty"), u.path("empty.go"))
	u.timed(build, 0)
	cpu := func(argv ...string) float64 {
		cmd := u.command(argv...)
		u.timed(cmd, 0)
		return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
	}
	for b.Loop() {
		var times, floors []float64
		for range 101 { // by turns, so that both meet the same load
			times, floors = append(times, cpu(council, "--version")), append(floors, cpu(u.path("empty")))
		}
		metrics(b, map[string]float64{"cpu-ms": median(times), "floor-cpu-ms": median(floors)})
	}
}

// The floor is head and tail reading the ends of the journals.
func BenchmarkList1000(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	u.timed(u.command(council, "demo", "--run-dir", u.path("run")), 0)
	for _, name := range []string{"journal.jsonl", record.LaunchFile} { // all that list reads
		content, err := os.ReadFile(u.path("run/" + name))
		u.must(err)
		for i := range 999 {
			u.write(filepath.Join("home/.local/state/council/runs", fmt.Sprint("council-copy-", i), name), string(content))
		}
	}
	if out, err := u.command(council, "list").Output(); err != nil || strings.Count(string(out), " consensus ") != 1000 {
		b.Fatalf("%v: %.300s", err, out)
	}
	for b.Loop() {
		metrics(b, map[string]float64{
			"ms": u.median(council, "list"), "start-ms": u.median(council, "--version"),
			"ends-ms": u.median("sh", "-c", `head -qn1 "$0"/*/journal.jsonl >/dev/null; tail -qn1 "$0"/*/journal.jsonl >/dev/null`, u.path("home/.local/state/council/runs")),
		})
	}
}

// Five seats write about 1,000 words a turn, and one holds out for five debate rounds. The floor is reading the files.
func BenchmarkVerify(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	words := strings.Repeat("Cache hit rate matters more than raw engine speed here.\n", 100)
	u.write("says/any/PLAN", "$USUAL\n"+words)
	u.write("says/any/DISCUSSION", "$ACK\nWHY IT HOLDS: "+words+"CONCERNS: none\nVOTE: APPROVED\n")
	u.write("says/bob/DISCUSSION", "$ACK\nWHY IT HOLDS: "+words+"CONCERNS: 1. [blocking] Use Memcached.\nVOTE: REJECTED\n")
	u.timed(u.command(council, "run", "--yes", "--rounds=1", "--agents", strings.Join(cast, ","), "--run-dir", u.path("run"), "Which cache?"), driver.ExitShort)
	for range 4 {
		u.timed(u.command(council, "resume", "last", "--yes", "--rounds=1"), driver.ExitShort)
	}
	for b.Loop() {
		metrics(b, map[string]float64{
			"ms":       u.median(council, "verify", "last"),
			"floor-ms": u.median("sh", "-c", `find "$0" -type f -exec cat {} + >/dev/null`, u.path("run")),
		})
	}
}

// The floor is git worktree add. A snapshot's time is that of a run which pauses before its first turn, and the memory is of a whole run with five seats.
func BenchmarkSnapshot200000(b *testing.B) {
	council, u := rig.Council(b), newUser(b)
	for i := range 200_000 {
		u.write(fmt.Sprintf("project/area-%02d/package-%02d/source-file-%02d.go", i/5000, i/100%50, i%100), strings.Repeat(fmt.Sprintln("// line of file", i), 40))
	}
	u.timed(u.command("sh", "-c", "git init -q && git -c core.bigFileThreshold=1 add . && git -c gc.auto=0 -c user.name=Test -c user.email=test@example.com commit -qm Start"), 0)
	u.write("loose.toml", "headless = true\nagents = \"loose, loose\"\n[kinds.loose]\ncommand = [\"true\"]\n")
	cpu := func(c *exec.Cmd) float64 { return (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds() }
	for b.Loop() {
		worktree := u.command("git", "worktree", "add", "--detach", b.TempDir())
		snapshot := u.command(council, "run", "--yes", "--config", u.path("loose.toml"), "--context", "repo", "Which cache?")
		floor, took := u.timed(worktree, 0), u.timed(snapshot, 4)
		run := u.command(council, "run", "--yes", "--pattern", "opinion", "--context", "repo", "--agents", strings.Join(cast, ","), "Which cache?")
		whole := u.timed(run, 0)
		usage, _ := run.ProcessState.SysUsage().(*syscall.Rusage) // the largest of the driver and its children, in KiB on Linux
		metrics(b, map[string]float64{"ms": took, "floor-ms": floor, "x-floor": took / floor, "x-floor-cpu": cpu(snapshot) / cpu(worktree), "run-ms": whole, "peak-MB": float64(usage.Maxrss) * 1024 / 1e6})
	}
}
