package main

import (
	"os"
	"strings"
	"testing"
)

func TestFormat1BuildApplies(t *testing.T) {
	u, r := thaw(t, format1+"collaborate")
	head := u.result("show", r.Dir).Head
	first, second := u.output("apply", r.Dir), u.output("apply", r.Dir)
	built, _ := os.ReadFile(u.path("project/cache.conf"))
	if !strings.Contains(string(built), "ttl") || !strings.Contains(first, "cache.conf") || !strings.Contains(second, "already") {
		t.Errorf("it said %q and %q, and wrote %q", first, second, built)
	}
	u.verifies(r.Dir, "--head", head)
}
