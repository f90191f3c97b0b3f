package agent

import (
	"fmt"
	"strings"
)

// tabMark returns the character that stands for a tab in this prompt and in its reply, or "" if tabs arrive as they are.
// It is one that the prompt does not have, so that nothing else can be taken for a tab.
func (s Spec) tabMark(prompt string) string {
	if s.Transport != Pane || !s.Kind.LosesTabs {
		return ""
	}
	mark := '␉'
	for next := '⇥'; strings.ContainsRune(prompt, mark); next++ { // the arrows, from the one on the tab key
		mark = next
	}
	return string(mark)
}

// Escape returns a prompt as this seat is sent it: escaped for its kind, and with tabs marked if its pane would lose them.
func (s Spec) Escape(prompt string) string {
	sent := s.Kind.Escape(prompt)
	mark := s.tabMark(sent)
	if mark == "" || !strings.Contains(sent, "\t") {
		return sent
	}
	note := fmt.Sprintf("Your CLI turns pasted tabs into spaces, so council wrote each tab in this message as %s. "+
		"The files have a real tab there, and a space here is a real space. In a file, write a tab and never this mark.", mark)
	return withNote(strings.ReplaceAll(sent, "\t", mark), note)
}

// restoreTabs turns the marks that a model copied from prompt back into tabs, so that its quotations match the files.
func (s Spec) restoreTabs(reply, prompt string) string {
	if mark := s.tabMark(s.Kind.Escape(prompt)); mark != "" {
		return strings.ReplaceAll(reply, mark, "\t")
	}
	return reply
}
