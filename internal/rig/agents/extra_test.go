//go:build agents

package agents

// extraCLIs are tested headless, and only with COUNCIL_TEST_EXTRA:
// they are slow to install, and two of them need a newer Node.js than the rest.
var extraCLIs = []cli{
	pi,
	grok,
	copilot,
	qwen,
}
