package agent

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"council/internal/api"
	"council/internal/hint"
	"council/internal/lazy"
)

// APIHint is the way in for someone who has no agent CLI.
const APIHint = "seat a model over an API, as in --agents ollama:MODEL,openai:MODEL (or anthropic:MODEL, openrouter:MODEL)"

// An Endpoint is the part of a kind that is reached over an API. It names a key's variable, and never holds a key.
type Endpoint struct {
	API       string `toml:"api" json:"api,omitempty"`
	URL       string `toml:"url" json:"url,omitempty"`
	Model     string `toml:"model" json:"model,omitempty"`
	KeyEnv    string `toml:"key_env" json:"key_env,omitempty"`
	MaxOutput int    `toml:"max_output" json:"max_output,omitempty"`
	Parallel  int    `toml:"parallel" json:"parallel,omitempty"`

	URLEnv  string `toml:"-" json:"url_env,omitempty"` // a vendor's usual variable, which overrides URL
	Address string `toml:"-" json:"address,omitempty"` // what the two came to when the kind was located
}

var vendors = map[string]Endpoint{
	"ollama":     {API: api.OpenAI, URL: "http://127.0.0.1:11434/v1", URLEnv: ollamaHost, Parallel: 1},
	"openai":     {API: api.OpenAI, URL: "https://api.openai.com/v1", URLEnv: "OPENAI_BASE_URL", KeyEnv: "OPENAI_API_KEY"},
	"anthropic":  {API: api.Anthropic, URL: "https://api.anthropic.com", URLEnv: "ANTHROPIC_BASE_URL", KeyEnv: "ANTHROPIC_API_KEY"},
	"openrouter": {API: api.OpenAI, URL: "https://openrouter.ai/api/v1", URLEnv: "OPENROUTER_BASE_URL", KeyEnv: "OPENROUTER_API_KEY"},
}

const ollamaHost = "OLLAMA_HOST"

// overVendor completes a user's kind that changes or extends a vendor's. One
// with a url of its own takes only the dialect: the vendor's key stays with the vendor's address.
func (k Kind) overVendor(name string) (_ Kind, is bool) {
	vendor, is := vendors[cmp.Or(k.Extends, name)]
	if !is || len(k.Command) > 0 || k.Executable != "" {
		return k, false
	}
	if k.API = cmp.Or(k.API, vendor.API); k.URL == "" {
		k.URL, k.URLEnv, k.KeyEnv, k.Parallel = vendor.URL, vendor.URLEnv, cmp.Or(k.KeyEnv, vendor.KeyEnv), cmp.Or(k.Parallel, vendor.Parallel)
	}
	return k, true
}

// checkEndpoint repeats neither url nor key_env, where a key may have been put by mistake.
func (k Kind) checkEndpoint() error {
	switch {
	case k.Sort != APIModel && k.Endpoint != (Endpoint{}):
		return errors.New("url, model, key_env, max_output and parallel need api, and api goes with no command")
	case k.Sort != APIModel:
		return nil
	case k.API != api.OpenAI && k.API != api.Anthropic:
		return fmt.Errorf("api is %q, not openai or anthropic", k.API)
	case k.Executable != "" || k.Format != "" || len(k.Rules) > 0:
		return errors.New("a kind with api has no executable, format or rules")
	case k.URL == "":
		return fmt.Errorf(`url is missing, as in url = "http://127.0.0.1:11434/v1"; for the vendor's own, use extends = %q`, k.API)
	case !regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)?$`).MatchString(k.KeyEnv):
		return errors.New("key_env is the name of a variable, in capitals, and never the key itself")
	case k.MaxOutput < 0 || k.Parallel < 0:
		return errors.New("max_output and parallel cannot be negative")
	}
	return checkURL("url", k.URL)
}

func checkURL(name, address string) error {
	switch u, err := url.Parse(address); {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("%s is not an http or https address", name)
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return fmt.Errorf("%s has a login or a query, which would be stored with the run; name a key's variable in key_env", name)
	}
	return nil
}

// address is where this process's environment says that the server is.
func (e Endpoint) address() (string, error) {
	given := strings.TrimSpace(os.Getenv(e.URLEnv))
	if e.URLEnv == ollamaHost {
		given = strings.TrimSpace(strings.Trim(given, `"'`)) // as Ollama does
	}
	if given == "" {
		return strings.TrimRight(e.URL, "/"), nil
	}
	if e.URLEnv == ollamaHost {
		given = ollamaURL(given)
	}
	return strings.TrimRight(given, "/"), checkURL(e.URLEnv, given)
}

// ollamaURL reads OLLAMA_HOST as Ollama does: the scheme, the host and the port may each be left out.
func ollamaURL(given string) string {
	if given == "ollama.com" {
		given = "https://ollama.com"
	}
	if !strings.Contains(given, "://") {
		hostPort, path, _ := strings.Cut(given, "/")
		host, port, err := net.SplitHostPort(hostPort)
		if err != nil {
			host, port = strings.Trim(hostPort, "[]"), "11434"
		}
		given = "http://" + net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port) + "/" + path
	}
	return strings.TrimSuffix(strings.TrimRight(given, "/"), "/v1") + "/v1"
}

// locateAPI settles the kind's address, and fails without its key. It asks no server.
func (k Kind) locateAPI() (Kind, error) {
	address, err := k.address()
	switch {
	case err != nil:
		return k, hint.With(err, "correct it, or unset it")
	case k.Address != "" && k.Address != address && k.KeyEnv != "":
		// The key that is set now is for the address that is set now.
		return k, hint.With(fmt.Errorf("this run asks %s at %s, and %s now says otherwise", k.Name, k.Address, k.URLEnv), "set it as it was")
	case k.KeyEnv != "" && strings.TrimSpace(os.Getenv(k.KeyEnv)) == "" && (k.URLEnv == "" || !api.Local(address)):
		return k, hint.With(fmt.Errorf("%s has no key: %s is not set", k.Name, k.KeyEnv), "export "+k.KeyEnv)
	}
	k.Address = address
	return k, nil
}

var openRouterAddress = lazy.Regexp(`(?i)^https?://openrouter\.ai\.?(:\d+)?(/|$)`)

// askArgv is council's own command for one turn. Where its program is may differ from one driver to the next.
func (s Spec) askArgv() []string {
	k := s.Kind
	self, _ := os.Executable() // without it, the turn fails to start and says so
	if k.Parallel == 0 && api.Local(k.Address) {
		k.Parallel = 1
	}
	argv := []string{self, "ask-api", k.API, k.Address, cmp.Or(s.Model, k.Model)}
	if k.KeyEnv != "" {
		argv = append(argv, "--key-env", k.KeyEnv)
	}
	if cmp.Or(k.Extends, k.Name) == "openrouter" || k.URLEnv == vendors["openrouter"].URLEnv ||
		openRouterAddress().MatchString(k.Address) {
		argv = append(argv, "--openrouter")
	}
	if k.MaxOutput > 0 {
		argv = append(argv, "--max-output", strconv.Itoa(k.MaxOutput))
	}
	if k.Parallel > 0 {
		argv = append(argv, "--parallel", strconv.Itoa(k.Parallel))
	}
	return argv
}
