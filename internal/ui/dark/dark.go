// Package dark keeps bubbletea from asking the terminal for its background
// colour when the program starts, which can swallow typed input or wait five
// seconds. council uses only the terminal's own sixteen colours, so the answer
// does not matter.
//
// bubbletea asks in its init, in every version that huh v1 can use, so only an
// earlier init can stop it. The Go specification ("Program initialization") runs
// this one first, on two conditions, each of which has a test:
//
//   - this package imports nothing that bubbletea does not, so it is ready no later;
//   - of two packages that are ready, the one whose path sorts first goes first.
package dark

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
