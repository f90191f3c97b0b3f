package api

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A client turns every answer but a success into a *Failure. It follows no
// redirect, which would take the key and the prompt to an address that the user never named.
type client struct{}

func (client) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", request.URL.Host, err)
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 3 {
		return nil, fmt.Errorf("HTTP %d: a redirect is not followed; give the kind its final url", response.StatusCode)
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
	failure := refusalIn(response.StatusCode, string(body))
	failure.RetryAfter = retryAfter(response.Header)
	return nil, failure
}

// refusalIn reads an error's body, in either dialect or as plain text.
func refusalIn(status int, body string) *Failure {
	e := gjson.Get(body, "error")
	return refusal(status, e.Get("type").Str+" "+e.Get("code").Str, cmp.Or(e.Get("message").Str, e.Str, body))
}

// refusal names a cause. The status is 0 for an error in the middle of a stream.
func refusal(status int, code, message string) *Failure {
	says := func(words string) bool { return regexp.MustCompile("(?i)" + words).MatchString(code + " " + message) }
	f := &Failure{Cause: Other, Detail: strings.TrimSpace(message)}
	switch {
	case status == http.StatusPaymentRequired, says(`insufficient_quota|billing_error|credit balance|usage limits`):
		f.Cause = OutOfQuota
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable, status == 529, says(`rate_limit|overloaded_error`):
		f.Cause = RateLimited
	case status == http.StatusUnauthorized, says(`authentication_error|permission_error|invalid_api_key`):
		f.Cause = KeyRefused
	case status == http.StatusRequestEntityTooLarge, says(`context.(length|window|size|limit)|prompt is too long`):
		f.Cause = PromptCut
	}
	if status != 0 {
		f.Detail = fmt.Sprintf("HTTP %d: %s", status, cmp.Or(f.Detail, http.StatusText(status)))
	}
	return f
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
