package main

import (
	"regexp"
	"testing"

	"council/internal/lazy"
)

func TestEveryLazyPatternCompiles(t *testing.T) {
	for _, pattern := range lazy.Patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			t.Error(err)
		}
	}
}
