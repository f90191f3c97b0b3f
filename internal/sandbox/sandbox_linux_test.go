package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"council/internal/record"
	"council/internal/rig"
)

// needed skips a test where the system has no sandbox, unless CI is to have one.
func needed(t testing.TB) {
	t.Helper()
	if err := SelfTest(t.Context()); err != nil && os.Getenv("COUNCIL_TEST_SANDBOX") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// unconfined is the control: it runs a job in the real tree, with this process's environment.
func unconfined(b Box, ctx context.Context, job Job) (record.ScriptRun, error) { //nolint:revive // it stands in for the method Box.Run
	cmd := exec.CommandContext(ctx, "bash", "-c", job.Script)
	cmd.Dir, cmd.Env = job.Tree, append(os.Environ(), b.Env...)
	out, err := cmd.CombinedOutput()
	exit, err := exitCode(err)
	return record.ScriptRun{Exit: exit, Output: string(out)}, err
}

func run(t testing.TB, b Box, job Job) record.ScriptRun {
	t.Helper()
	r, err := b.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheSelfTestFailsWithoutASandbox(t *testing.T) {
	err := selfTest(t.Context(), t.TempDir(), unconfined)
	for _, want := range []string{"reads a file outside", "reaches the network", "real file outside", "real file tree/inside"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want: %s", err, want)
		}
	}
}

func listen(t *testing.T, network, address string) string {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l.Addr().String()
}

func TestWhatAScriptCannotDo(t *testing.T) {
	needed(t)
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	rig.Shell(t, dir, `mkdir -p home/bin project/node_modules tree; echo key > home/key; echo key > project/.env; echo {} > tree/package.json
		echo 'echo key' > home/bin/mine; cp home/bin/mine home/bin/jq; chmod +x home/bin/*; ln -s ../home/key tree/link`)
	t.Setenv("HOME", dir+"/home")
	t.Setenv("PATH", dir+"/home/bin:"+os.Getenv("PATH"))
	t.Setenv("VENDOR_KEY", "key")
	b := New(t.Context(), Project{Top: dir + "/project"}, dir+"/tree")
	connect := func(family, address string) string {
		return fmt.Sprintf(`perl -MSocket -e 'socket(S, %s, SOCK_STREAM, 0); connect(S, %s) or die $!'`, family, address)
	}
	_, port, _ := net.SplitHostPort(listen(t, "tcp", "127.0.0.1:0"))
	abstract := listen(t, "unix", fmt.Sprint("@council-test-", os.Getpid()))
	for name, script := range map[string]string{
		"read the home directory":      "cat " + dir + "/home/key",
		"read it through a link":       "cat link",
		"read an ignored file":         "cat " + dir + "/project/.env",
		"read a script beside a tool":  "cat " + dir + "/home/bin/mine",
		"change a file's mode":         "chmod 600 " + dir + "/home/key",
		"change a tool":                "touch " + dir + "/home/bin/jq",
		"read the environment":         `[ -n "$VENDOR_KEY" ]`,
		"see another process":          fmt.Sprintf("grep -q sandbox.test /proc/%d/cmdline", os.Getpid()),
		"signal it":                    fmt.Sprint("kill -0 ", os.Getpid()),
		"reach a port":                 ": > /dev/tcp/127.0.0.1/" + port,
		"reach a socket":               connect("AF_UNIX", `pack_sockaddr_un("`+listen(t, "unix", dir+"/s")+`")`),
		"reach one among dependencies": connect("AF_UNIX", `pack_sockaddr_un("`+listen(t, "unix", dir+"/project/node_modules/s")+`")`),
		"reach an abstract socket":     connect("AF_UNIX", `pack("S", AF_UNIX) . "\0`+abstract[1:]+`"`),
	} {
		job := Job{Tree: dir + "/tree", Script: script}
		if control, err := unconfined(b, t.Context(), job); err != nil || control.Exit != 0 {
			t.Errorf("even unconfined, a script cannot %s: %+v, %v", name, control, err)
		}
		if r := run(t, b, job); r.Exit == 0 {
			t.Errorf("a script can %s: %s", name, r.Output)
		}
	}
	r := run(t, b, Job{Tree: dir + "/tree", Script: `set -e; jq; echo x > package.json; touch node_modules/new ~/new; grep CapEff /proc/self/status
		perl -MIO::Socket::INET -e '$l = IO::Socket::INET->new(Listen => 1, LocalAddr => "localhost"); IO::Socket::INET->new("localhost:" . $l->sockport) or die'`})
	if r.Exit != 0 || r.Output != "key\nCapEff:\t0000000000000000\n" {
		t.Errorf("a script cannot do its work: %+v", r)
	}
	rig.Shell(t, dir, `[ "$(cat tree/package.json)" = {} ] && [ ! -e project/node_modules/new ] && [ ! -e home/new ]`)
}

func TestLimits(t *testing.T) {
	needed(t)
	roomy := New(t.Context(), Project{}, "")
	for want, c := range map[string]struct {
		script string
		lower  func(*Limits)
	}{
		"time":      {"sleep 0.5", func(l *Limits) { l.Time = 50 * time.Millisecond }},
		"memory":    {`for i in 1 2 3 4; do perl -e '$n = 3e7; $x = "x" x $n; sleep 1' & done; wait`, func(l *Limits) { l.Memory = 100 << 20 }},
		"processes": {"for i in {1..15}; do sleep 1 & done; wait", func(l *Limits) { l.Processes = 10 }},
		"output":    {"seq 200000; sleep 0.5", func(l *Limits) { l.Output = 100 << 10 }},
		"disk":      {"head -c 3M /dev/zero > a && head -c 3M /dev/zero > /tmp/b", func(l *Limits) { l.Disk = 5 << 20 }},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			tight, job := roomy, Job{Script: c.script}
			c.lower(&tight.Limits)
			if control := run(t, roomy, job); control.Exit != 0 || len(control.Output) > KeptOutput+100 {
				t.Errorf("within the limits: %+v", control)
			}
			if r := run(t, tight, job); r.Exit == 0 || !strings.HasSuffix(r.Stopped, want) && (want != "disk" || !strings.Contains(r.Output, "No space left")) {
				t.Errorf("past the limit: %+v", r)
			}
		})
	}
}

func TestMemoryThatNoProcessMapsIsCounted(t *testing.T) {
	needed(t)
	for name, fill := range map[string]string{
		"memfd": fmt.Sprintf(`open(F, ">&=", syscall(%d, $name = "m", 0)) or die; syswrite(F, $mb) or die for 1..80`, unix.SYS_MEMFD_CREATE),
		"SysV":  `for (1..80) { shmwrite(shmget(0, 1 << 20, 0600), $mb, 0, 1 << 20) or die }`,
	} {
		t.Run(name, func(t *testing.T) {
			b := Box{Dir: "/work", Limits: DefaultLimits, Env: []string{"PATH=/usr/bin:/bin"}}
			script := `perl -e '$mb = "x" x (1 << 20); ` + fill + `; fork; fork; select(undef, undef, undef, $ARGV[0])' `
			b.Limits.Memory = 200 << 20 // enough, unless it is counted once for each of the four processes
			if control := run(t, b, Job{Script: script + "0.1"}); control.Exit != 0 {
				t.Errorf("within the limit: %+v", control)
			}
			b.Limits.Memory = 64 << 20
			if r := run(t, b, Job{Script: script + "60"}); !strings.HasSuffix(r.Stopped, "memory") {
				t.Errorf("past the limit: %+v", r)
			}
		})
	}
}

func TestMappedSharedMemoryCountsOnce(t *testing.T) {
	needed(t)
	b := Box{Dir: "/work", Limits: DefaultLimits, Env: []string{"PATH=/usr/bin:/bin"}}
	b.Limits.Memory = 120 << 20
	job := Job{Script: fmt.Sprintf(`perl -e '$fd = syscall(%d, $name = "m", 0); open(F, ">&=", $fd) or die;
		syswrite(F, "x" x (1 << 20)) or die for 1..80; syscall(%d, 0, 80 << 20, %d, %d, $fd, 0) != -1 or die; select(undef, undef, undef, 0.2)'`,
		unix.SYS_MEMFD_CREATE, unix.SYS_MMAP, unix.PROT_READ, unix.MAP_SHARED|unix.MAP_POPULATE)}
	if r := run(t, b, job); r.Exit != 0 {
		t.Errorf("%+v", r)
	}
}

// running reports whether any process has a word among its arguments.
func running(word string) bool {
	all, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range all {
		if text, _ := os.ReadFile(file); strings.Contains(string(text), "\x00"+word+"\x00") {
			return true
		}
	}
	return false
}

func TestNothingOutlivesAScriptOrItsDriver(t *testing.T) {
	const asDriver = "COUNCIL_TEST_SLEEP"
	daemon := func(seconds string) string { return "setsid sleep " + seconds + " & sleep 0.1" }
	if seconds := os.Getenv(asDriver); seconds != "" {
		run(t, New(t.Context(), Project{}, ""), Job{Script: daemon(seconds) + "; sleep 100"})
	}
	needed(t)
	seconds := fmt.Sprint("100.", os.Getpid())
	if r := run(t, New(t.Context(), Project{}, ""), Job{Script: daemon(seconds) + "; kill -0 $!"}); r.Exit != 0 || running(seconds) {
		t.Errorf("it never ran, or still does: %+v", r)
	}
	driver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	driver.Env, driver.Stdout = append(os.Environ(), asDriver+"="+seconds), io.Discard
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	until := func(want bool) {
		for deadline := time.Now().Add(time.Minute); running(seconds) != want; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("running is never %v", want)
			}
		}
	}
	until(true)
	if err := driver.Process.Kill(); err != nil || !errors.As(driver.Wait(), new(*exec.ExitError)) {
		t.Fatal(err)
	}
	until(false)
}

func TestAScriptCanSignalItsGroup(t *testing.T) {
	needed(t)
	job := Job{Script: "trap '' TERM; kill 0; sleep 0.2; echo on; exit 7"}
	if r := run(t, New(t.Context(), Project{}, ""), job); r.Exit != 7 || r.Output != "on\n" {
		t.Errorf("%+v", r)
	}
}

func TestTheFirstProcessGivesAScriptNoExitCode(t *testing.T) {
	crash := errors.New("exit status 2")
	if _, err := (report{}).outcome(crash); !errors.Is(err, crash) {
		t.Errorf("before the script began: %v", err)
	}
	if _, err := (report{Started: true}).outcome(crash); !errors.Is(err, errCutShort) {
		t.Errorf("while it ran: %v", err)
	}
}

func TestALinkedToolFindsItsPackage(t *testing.T) {
	needed(t)
	dir := installed(t, `p=home/.local/lib/node_modules/npm; tool $p/bin/cli; echo found > $p/data; mkdir home/.local/bin
		echo 'cat "$(dirname "$(readlink -f "$0")")/../data"' >> $p/bin/cli; ln -s ../lib/node_modules/npm/bin/cli home/.local/bin/npm`)
	t.Setenv("PATH", dir+"/home/.local/bin")
	if r := run(t, New(t.Context(), Project{}, ""), Job{Script: "npm"}); r.Exit != 0 || r.Output != "found\n" {
		t.Errorf("%+v", r)
	}
}

func TestAJobCanRestoreFiles(t *testing.T) {
	needed(t)
	tree := filepath.Join(t.TempDir(), "a, b:c")
	rig.Shell(t, filepath.Dir(tree), `mkdir -p "a, b:c"/was/gone; cd a*; echo new > changed; echo old | tee was/changed > was/gone/file`)
	job := Job{Tree: tree, Restore: map[string]string{"changed": "was/changed", "gone/file": "was/gone/file"}}
	job.Script = "cat changed gone/file; rm -r was; ls; exit 7"
	if r := run(t, New(t.Context(), Project{}, ""), job); r.Exit != 7 || r.Output != "old\nold\nchanged\ngone\n" {
		t.Errorf("%+v", r)
	}
}
