package agent

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"council/internal/lazy"
)

// Lasting reports whether asking again at once would only meet the same fault.
func (f *Fault) Lasting() bool {
	return f.Class == RateLimited || f.Class == OutOfQuota || f.Class == LoggedOut || f.Class == Declined
}

var (
	retryWords = lazy.Regexp(`(?i)(?:(?:try again|retry(?:ing)?|resets?) (?:in|after)|retry[-_]?(?:after|delay)\W+|wait) ?((?:\d[\d.]* ?[a-z]*,? ?(?:and )?)+)`)
	timeSpan   = lazy.Regexp(`(\d+(?:\.\d+)?) ?(ms|milli|[mhd]?)`)
	timeUnits  = map[string]time.Duration{"ms": time.Millisecond, "milli": time.Millisecond, "": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour}
)

// Pause is how long the seat was told to wait, in a field or else in its last words about it. It is 0 if it was not told.
func (f *Fault) Pause() (pause time.Duration) {
	told := retryWords().FindAllStringSubmatch(f.Detail, -1)
	if f.RetryAfter > 0 || told == nil {
		return max(f.RetryAfter, 0)
	}
	const year = 365 * 24 * time.Hour // more would be no different, and could overflow
	for _, span := range timeSpan().FindAllStringSubmatch(strings.ToLower(told[len(told)-1][1]), -1) {
		n, _ := strconv.ParseFloat(span[1], 64) // the pattern admits only numbers
		pause = min(pause+time.Duration(min(n*float64(timeUnits[span[2]]), float64(year))), year)
	}
	return pause
}

var (
	shortWindow = lazy.Regexp(`(?i)per[ _-]?(min|sec)|\b[RT]PM\b`)
	longWindow  = lazy.Regexp(`(?i)per[ _-]?(day|month)|daily|weekly|monthly|insufficient_quota|limit: 0\b`)
	// accountLimit is a line about money or a plan. No earlier line says when that ends.
	accountLimit = lazy.Regexp(`(?im)^.*(credits? balance|out of (\w+ )?credits|payment required|billing_error|` +
		`(usage|spend\w*) limit)`)
	ownRetry = lazy.Regexp(`(?i)retrying`)
)

// passesSoon reports whether an error about a quota is only a rate limit: the quota is for a minute, or the server
// names a short wait. Google names one for a daily quota too, and a CLI's own "retrying in 5s" promises nothing.
func passesSoon(words string) bool {
	if found := accountLimit().FindAllStringIndex(words, -1); found != nil {
		words = words[found[len(found)-1][0]:]
	}
	pause := (&Fault{Detail: ownRetry().ReplaceAllString(words, "")}).Pause()
	return !longWindow().MatchString(words) && (shortWindow().MatchString(words) || pause > 0 && pause <= 10*time.Minute)
}

var (
	errorWords = lazy.Regexp(`(?i)error|fail|exceed|exhaust|reached|hit your|too low|out of|\b4(02|29)\b`)
	numbers    = lazy.Regexp(`\d+`)
)

// quotaComplaint returns the quota error that a CLI has written so many times to the file at path, from an
// offset on. Some retry such an error for ever. A line of the prompt is none: a CLI may echo that.
func quotaComplaint(path string, from int64, prompt string, times int) *Fault {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	const most = 64 << 10
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(from, size(path)-most), most)) // what could not be read names no cause
	if passesSoon(ownLines(string(tail), prompt, "")) {                                // one error may take several lines
		return nil
	}
	seen := map[string]int{}
	for line := range strings.Lines(string(tail)) {
		if !errorWords().MatchString(line) || strings.Contains(prompt, strings.TrimSpace(line)) {
			continue
		}
		if fault := Classify(line, ""); fault.Class == OutOfQuota {
			wording := numbers().ReplaceAllString(line, "") // without the attempt's number and time
			if seen[wording]++; seen[wording] >= times {
				return fault
			}
		}
	}
	return nil
}
