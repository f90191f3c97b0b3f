package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPauseIsAsTold(t *testing.T) {
	for words, want := range map[string]time.Duration{
		"429 rate_limit_error. Please try again in 60s": time.Minute,
		"Please try again in 1m30.5s. Visit":            90500 * time.Millisecond,
		"try again in 250ms":                            250 * time.Millisecond,
		"Retry after 2 minutes and 5 seconds":           125 * time.Second,
		"Retry-After: 17":                               17 * time.Second,
		`"retryDelay": "33s"`:                           33 * time.Second,
		"retrying in 1s\nretrying in 4s":                4 * time.Second,
		"resets in 3 hours":                             3 * time.Hour,
		"try again in 99999999999999999999 days":        365 * 24 * time.Hour,
		"429: try again later":                          0,
	} {
		if got := (&Fault{Detail: words}).Pause(); got != want {
			t.Errorf("%q: got %s, want %s", words, got, want)
		}
	}
	if got := (&Fault{Detail: "try again in 5s", RetryAfter: time.Hour}).Pause(); got != time.Hour {
		t.Errorf("the field gave way to the words: %s", got)
	}
}

func TestOnlyARepeatedErrorIsAQuotaComplaint(t *testing.T) {
	const prompt = "Why do we see\nerror: disk quota exceeded\n"
	for stderr, want := range map[string]bool{
		"Attempt 1 failed: quota exceeded\nAttempt 2 failed: quota exceeded\nAttempt 3 failed: quota exceeded\n": true,
		"Attempt 1 failed: quota exceeded\n":              false,
		strings.Repeat("reading quota.go\n", 3):           false,
		strings.Repeat("error: disk quota exceeded\n", 3): false,
	} {
		path := filepath.Join(t.TempDir(), "err")
		if err := os.WriteFile(path, []byte(stderr), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := quotaComplaint(path, 0, prompt, 3); (got != nil) != want {
			t.Errorf("%q: got %v", stderr, got)
		}
	}
}
