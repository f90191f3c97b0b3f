package mcp

import (
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"council/internal/rig"
)

func TestWhichRangesAreForeign(t *testing.T) {
	dir := rig.Project(t, `repo .; echo ours >a; save; git checkout -q --detach; mkdir d; echo theirs >d/f; save
		git rev-parse HEAD >.git/THEIRS_HEAD; git checkout -q main`)
	for revisions, want := range map[string]bool{
		"": false, "HEAD": false, "HEAD~1..main": false, "main...": false, "HEAD^!": false,
		"main..THEIRS_HEAD": true, "THEIRS_HEAD^!": true, "main..THEIRS_HEAD^{tree}": true, "main..THEIRS_HEAD:d": true, "nosuch": true,
	} {
		if got := (Server{Dir: dir}).isForeign(revisions); got != want {
			t.Errorf("%q: foreign is %t", revisions, got)
		}
	}
}

func TestALongLineIsRefusedUnread(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"
	var accepted, host strings.Builder
	_ = filterMessages(strings.NewReader(strings.Repeat("x", 2*sdk.DefaultMaxLineLength+1)+"\n"+ping), &accepted, &host)
	if accepted.String() != ping || strings.Count(host.String(), "\n") != 1 || !strings.Contains(host.String(), "too long") {
		t.Errorf("accepted %.100q, and answered %q", accepted.String(), host.String())
	}
}
