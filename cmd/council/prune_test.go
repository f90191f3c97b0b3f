package main

import (
	"testing"
	"time"
)

func TestAges(t *testing.T) {
	for text, want := range map[string]time.Duration{"30d": 720 * time.Hour, "1.5d": 36 * time.Hour, "12h": 12 * time.Hour, "0d": 0} {
		if got, err := parseAge(text); got != want || err != nil {
			t.Errorf("%s is %v (%v), want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "d", "30", "-1d", "-1h", "1h2d", "1w", "213504d", "1000000d", "soon"} {
		if got, err := parseAge(text); err == nil {
			t.Errorf("%q was taken for %v", text, got)
		}
	}
}
