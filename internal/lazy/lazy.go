// Package lazy keeps work out of the program's start.
package lazy

import (
	"regexp"
	"sync"
)

// Patterns has every pattern that was given to Regexp, so that a test can show that they compile.
var Patterns []string

// Regexp compiles a pattern when it is first used. It is for package variables.
func Regexp(pattern string) func() *regexp.Regexp {
	Patterns = append(Patterns, pattern)
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
