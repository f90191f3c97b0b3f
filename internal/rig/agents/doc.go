// Package agents holds the tests that run the real agent CLIs against a mock
// model. They need the build tag agents; scripts/test-agents runs them.
package agents
