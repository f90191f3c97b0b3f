package api

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// refusal reads an error's body, in any dialect or as plain text. The status is 0 for an error in the
// middle of a stream, and wait is how long the server's header said to wait.
func refusal(status int, body string, wait time.Duration) *Failure {
	e := errorIn(body)
	f := &Failure{
		Detail: strings.TrimSpace(cmp.Or(e.Get("message").Str, e.Str, body)), RetryAfter: wait,
		status: cmp.Or(status, count(e, "code")),
	}
	// OpenRouter says only "Provider returned error", and has the cause in metadata.
	if raw := e.Get("metadata.raw").String(); raw != "" {
		f.Detail += ": " + cmp.Or(errorIn(raw).Get("message").Str, raw)
	}
	if kind := e.Get("metadata.error_type").Str; kind != "" {
		f.Detail += " (" + kind + ")"
	}
	if f.RetryAfter == 0 { // Google names the wait in the body
		f.RetryAfter, _ = time.ParseDuration(e.Get("details.#(retryDelay).retryDelay").Str)
	}
	f.codes = e.Get("[type,code,param,metadata.limit_source,details.#.violations.#.quotaId]").Raw
	f.Cause = f.classify()
	f.passing = f.Cause == Other && f.serversOwn()
	if f.status != 0 {
		f.Detail = fmt.Sprintf("HTTP %d: %s", f.status, cmp.Or(f.Detail, http.StatusText(f.status)))
	}
	if f.says(`can only afford`) {
		f.Detail += "\ncredit is reserved for the longest reply allowed; add credit, or set the kind's max_output below that figure"
	}
	return f
}

// errorIn finds the error in a body. Google wraps it in a list, and some servers do not wrap it at all.
func errorIn(body string) gjson.Result {
	for _, path := range []string{"error", "0.error"} {
		if e := gjson.Get(body, path); e.Exists() {
			return e
		}
	}
	if !gjson.Valid(body) {
		return gjson.Result{}
	}
	return gjson.Parse(body)
}

// says reports whether the server's message or its codes match a pattern, in any case.
func (f *Failure) says(pattern string) bool {
	return regexp.MustCompile("(?i)" + pattern).MatchString(f.codes + " " + f.Detail)
}

// statusOverloaded is Anthropic's own status.
const statusOverloaded = 529

// classify names the cause. The order matters: a request that can never pass may come with
// the status of a rate limit, and a limit that soon ends may be called a quota.
func (f *Failure) classify() Cause {
	tooMany, unpaid := f.status == http.StatusTooManyRequests, f.status == http.StatusPaymentRequired
	switch {
	case f.status == http.StatusRequestEntityTooLarge, f.says(`request too large|tokens must be reduced`):
		return PromptCut
	case tooMany && f.says(`quota`) && f.says(`per.?(day|month)|limit: 0\b`): // Google names a short wait for these too
		return OutOfQuota
	case unpaid && (f.RetryAfter > 0 || f.says(`in_flight_budget`)), tooMany && f.says(`per.?(min|second)|(retry|try again) in \d`):
		return RateLimited
	case unpaid, f.says(`insufficient_quota|billing_error|credit balance|usage limits`):
		return OutOfQuota
	case tooMany, f.status == http.StatusServiceUnavailable, f.status == statusOverloaded, f.says(`rate_limit|overloaded`):
		return RateLimited
	case f.status == http.StatusUnauthorized, f.says(`authentication_error|permission_error|invalid_api_key`):
		return KeyRefused
	case f.says(`context.(length|window|size|limit)|prompt is too long`):
		return PromptCut
	case f.serversOwn() && f.RetryAfter > 0:
		return RateLimited
	}
	return Other
}

// serversOwn reports whether the server blames itself, and not the request.
func (f *Failure) serversOwn() bool {
	if f.status == 0 {
		return f.says(`"(api|server)_error"`)
	}
	return f.status/100 == 5 && f.status != http.StatusNotImplemented || f.status == http.StatusRequestTimeout
}

func retryAfter(h http.Header) time.Duration {
	for _, spelled := range []string{h.Get("Retry-After-Ms") + "ms", h.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(spelled); err == nil {
			return max(wait, 0)
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
