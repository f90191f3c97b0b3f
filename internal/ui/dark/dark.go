// Package dark keeps bubbletea from asking the terminal for its background
// colour when the program starts, which can swallow typed input or wait five
// seconds. council uses only the terminal's own sixteen colours, so the answer
// does not matter. Go initialises this package first because its path sorts first.
package dark

import "github.com/charmbracelet/lipgloss"

func init() { lipgloss.SetHasDarkBackground(true) }
