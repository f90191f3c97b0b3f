// Package panes tests seats in panes, and whole councils in Herdr, with
// stand-ins for the agents. It has only tests, which run against the Herdr
// double or, with COUNCIL_TEST_HERDR=real, against Herdr itself.
package panes
