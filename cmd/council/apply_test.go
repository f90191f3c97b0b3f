package main

import (
	"os"
	"strings"
	"testing"
)

func TestFormat1BuildApplies(t *testing.T) {
	u, dir := thaw(t, frozen+"collaborate")
	head := u.result("show", dir).Head
	first, second := u.output("apply", dir), u.output("apply", dir)
	built, _ := os.ReadFile(u.path("project/cache.conf"))
	if !strings.Contains(string(built), "ttl") || !strings.Contains(first, "cache.conf") || !strings.Contains(second, "already") {
		t.Errorf("it said %q and %q, and wrote %q", first, second, built)
	}
	u.verifies(dir, "--head", head)
}
