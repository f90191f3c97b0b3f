package panes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"council/internal/chamber"
	"council/internal/rig"
	"council/internal/rig/standin"
)

func plain(n int) []standin.Script { return make([]standin.Script, n) }

func TestTheDemoShowsItsResearchersInPanes(t *testing.T) {
	u := newUser(t)
	u.agrees(u.start("demo", "--json", "--seed=1"))
	id, panes := u.workspace()
	for i := range 3 {
		u.WaitFor(panes[fmt.Sprint("scripted-", i+1)], "END-OF-")
	}
	tokens := u.Call("workspace.get", map[string]any{"workspace_id": id}).Get("workspace.tokens")
	if tokens.Get("council_phase").Str != "consensus" || tokens.Get("council_votes").Str != "round 1 ✓✓✓" {
		t.Errorf("the sidebar has %s", tokens.Raw)
	}
}

func TestAWholeCouncilStaysOpenUntilItIsClosed(t *testing.T) {
	u := newUser(t, standin.Script{Dialog: standin.Trust}, standin.Script{}, standin.Script{})
	u.agrees(u.start(u.run("--yes")...))
	u.askedOnce(0)
	if _, panes := u.workspace(); len(panes) != 3 {
		t.Errorf("the panes are %v", panes)
	}

	for _, want := range []string{"Closed the workspace council-cache", "no open workspace"} {
		if out := u.start("close", "last").exits(0); !strings.Contains(out, want) {
			t.Errorf("close printed %q", out)
		}
	}
	scratch, err := filepath.Glob(filepath.Join(u.home, "council-*"))
	if left := workspaces(t, u.Server); len(left) > 0 || len(scratch) > 0 || err != nil {
		t.Errorf("left behind: %+v, %q, %v", left, scratch, err)
	}
}

func TestACustomCommandGetsAPaneToo(t *testing.T) {
	u := newUser(t, plain(2)...)
	u.addKind(fmt.Sprintf("command = [%q, \"scripted\", \"2\", \"0s\"]\nread_only = \"enforced\"", rig.Council(t)))
	u.agrees(u.start(u.run("--yes")...))
	_, panes := u.workspace()
	u.WaitFor(panes["kind2"], "END-OF-")
}

func TestAKilledDriverAsksNothingTwice(t *testing.T) {
	u := newUser(t, standin.Script{}, faulty(standin.Holds), standin.Script{Faults: map[int]standin.Fault{2: standin.Holds}})
	first, second := u.agents[1], u.agents[2]

	// One reply lands while no driver is there.
	driver := u.start(u.run("--yes")...)
	for _, a := range u.agents {
		await(t, a, standin.Prompted, 1)
	}
	driver.kill()
	first.Release(t)
	await(t, first, standin.Replied, 1)

	// Another is still under way when the next driver comes.
	driver = u.start("resume", "last", "--yes")
	await(t, second, standin.Prompted, 2)
	driver.kill()
	driver = u.start("resume", "last", "--yes", "--json")
	second.Release(t)

	u.agrees(driver)
	u.askedOnce(0)
	expect(t, u.agents[0], standin.Started, 2) // its kind is the author's too
	for _, a := range u.agents[1:] {
		expect(t, a, standin.Started, 1)
	}
}

func TestARunOutlivesHerdr(t *testing.T) {
	u := newUser(t, standin.Script{}, faulty(standin.Holds))
	driver := u.start(u.run("--yes")...)
	await(t, u.agents[0], standin.Replied, 1)
	await(t, u.agents[1], standin.Prompted, 1)
	u.Stop()
	if driver.exits(1); !strings.Contains(driver.stderr.String(), "no answer from Herdr") {
		t.Errorf("the driver said:\n%s", &driver.stderr)
	}

	u.Restart()
	if report := u.agrees(u.start("resume", "last", "--yes", "--json")); !strings.Contains(report, "was restarted and caught up") {
		t.Errorf("the report is silent on the restart:\n%s", report)
	}
	u.askedOnce(1)
	u.start("close", "last").exits(0)
	if left := workspaces(t, u.Server); len(left) > 0 {
		t.Errorf("%+v is left", left)
	}
}

func TestADialogPausesTheRunUntilItIsAnswered(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]standin.Script{"at the start": {Dialog: standin.Billing}, "in a turn": faulty(standin.Asks)} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, standin.Script{}, script)
			question := gjson.Get(u.start(u.run()...).exits(4), "question")
			if question.Get("id").Str != "dialog" || !strings.Contains(question.Get("text").Str, "Billing has changed") {
				t.Fatalf("the question is %s", question.Raw)
			}
			expect(t, u.agents[1], standin.InDialog, 0)
			u.agrees(u.start("resume", "last", "--answer", "keys", "--text", "down enter", "--yes", "--json"))
			expect(t, u.agents[1], standin.InDialog, 2)
			u.askedOnce(0)
		})
	}
}

func TestASeatDroppedAtADialogShrinksTheCouncil(t *testing.T) {
	u := newUser(t, standin.Script{}, standin.Script{}, standin.Script{Dialog: standin.Billing})
	result := u.start(u.run("--yes")...).exits(3)
	if _, panes := u.workspace(); panes["kind2 (dropped)"] == "" || len(panes) != 3 || gjson.Get(result, "dropped.#").Int() != 1 {
		t.Errorf("the panes are %v, and the result is %s", panes, result)
	}
	expect(t, u.agents[2], standin.InDialog, 0)
}

func TestADetachedDriverLivesInAPane(t *testing.T) {
	u := newUser(t, standin.Script{}, faulty(standin.Asks))
	if result := u.start(u.run("--detach")...).exits(4); gjson.Get(result, "status").Str != "running" {
		t.Errorf("detaching gave %s", result)
	}
	if result := u.start("wait", "last", "--json").exits(4); gjson.Get(result, "question.id").Str != "dialog" {
		t.Fatalf("waiting gave %s", result)
	}
	u.start("resume", "last", "--answer", "keys", "--text", "down enter", "--yes", "--detach").exits(4)
	u.agrees(u.start("wait", "last", "--json"))
	u.askedOnce(0)
	id, byLabel := u.workspace()
	u.WaitFor(byLabel["council orchestrator"], "[exited with 0]")
	if all := panes(t, u.Server, id); len(all) != 4 { // two researchers, the author and itself
		t.Errorf("the second orchestrator did not replace the first: %+v", all)
	}
}

func TestTheUserIsNotifiedOfACheckpointAndOfTheEnd(t *testing.T) {
	u := newUser(t)
	u.Requests("notification.show") // skips at once against real Herdr
	u.start("demo", "--rounds", "0").exits(4)
	u.start("resume", "last", "--answer", "more", "--text", "3", "--yes").exits(0)
	var told []string
	for _, n := range u.Requests("notification.show") {
		told = append(told, n.Get("title").Str+" ("+n.Get("sound").Str+")")
	}
	if len(told) < 2 || !strings.HasSuffix(told[0], "(request)") || told[len(told)-1] != "council cache: consensus (done)" {
		t.Errorf("the notifications were %q", told)
	}
}

func soak(short, full uint64) uint64 {
	if os.Getenv("COUNCIL_SOAK") == "full" {
		return full
	}
	return short
}

func TestSoakOfKillsAtAnyMoment(t *testing.T) {
	t.Parallel()
	for seed := range soak(1, 24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			u, random := newUser(t, plain(3)...), chamber.Rand(seed, "kills")
			driver := u.start(u.run("--yes")...)
			await(t, u.agents[0], standin.Started, 1)
			for range 6 {
				time.Sleep(time.Duration(random.Int64N(int64(700 * time.Millisecond))))
				_ = driver.Process.Kill() // it may have finished
				_ = driver.Wait()
				driver = u.start("resume", "last", "--yes", "--json")
			}
			u.agrees(driver)
			u.askedOnce(0)
			u.start("close", "last").exits(0)
			if left := workspaces(t, u.Server); len(left) > 0 {
				t.Errorf("%+v is left", left)
			}
		})
	}
}

func TestManyRunsAtOnceInOneHerdr(t *testing.T) {
	first, runs := newUser(t), soak(4, 20)
	drivers := map[*user]*command{}
	for range runs {
		u := userIn(t, first.Server, plain(3)...)
		drivers[u] = u.start(u.run("--yes")...)
	}
	for u, driver := range drivers {
		u.agrees(driver)
		u.askedOnce(0)
	}
	for u := range drivers {
		if open := workspaces(t, u.Server); uint64(len(open)) != runs {
			t.Errorf("%d workspaces are open, want %d", len(open), runs)
		}
		u.start("close", "last").exits(0)
		runs--
	}
}
