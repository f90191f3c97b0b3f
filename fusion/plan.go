// Package fusion puts several researchers' plans into one document without
// losing a word, lists where they agree and diverge, and proves that each plan
// can be rebuilt from the result.
package fusion

import (
	"errors"
	"slices"
	"strings"

	"council/internal/form"
	"council/internal/markdown"
)

// A Plan is one researcher's answer.
type Plan struct {
	Author string
	Text   string
}

const (
	recommendation = "RECOMMENDATION"
	answer         = "ANSWER"
	keyDecisions   = "KEY DECISIONS"
	questions      = "QUESTIONS FOR USER"
	endOfPlan      = "END-OF-PLAN"
)

// Headings returns the headings of a plan in outline, in order. sections, when given, replaces
// DETAILS, RISKS and SOURCES. A plan may also have an ANSWER, after its RECOMMENDATION.
func Headings(sections []string) []string {
	if len(sections) == 0 {
		sections = []string{"DETAILS", "RISKS", "SOURCES"}
	}
	first, last := []string{recommendation, keyDecisions}, []string{questions, "DECISION CRITERIA"}
	for _, s := range sections {
		s = strings.ToUpper(strings.TrimSpace(s))
		if s != "" && s != answer && !slices.Contains(first, s) && !slices.Contains(last, s) {
			first = append(first, s)
		}
	}
	return append(first, last...)
}

func (p Plan) read(sections []string) form.Form {
	spec := form.Spec{Labels: append(Headings(sections), answer), Ends: []string{endOfPlan}, Prose: true}
	if f, ok := withWholeAnswer(spec.Read(p.Text), AfterAnswer(sections)); ok {
		return f
	}
	spec.Labels = Headings(sections)
	return spec.Read(p.Text)
}

// Check returns the headings that the plan lacks. Only a missing body or
// terminator is an error.
func (p Plan) Check(sections []string) (missing []string, err error) {
	f := p.read(sections)
	if f.End == "" {
		return nil, errors.New("END-OF-PLAN is missing")
	}
	if !slices.ContainsFunc(f.Sections, func(s form.Section) bool { return strings.TrimSpace(s.Body) != "" }) {
		return nil, errors.New("the plan is empty")
	}
	wanted := Headings(sections)
	if len(f.All(answer)) > 0 {
		wanted = append([]string{recommendation}, AfterAnswer(sections)...)
	}
	return slices.DeleteFunc(wanted, func(h string) bool { return len(f.All(h)) > 0 }), nil
}

// Section returns the plan's text under one of its headings.
func (p Plan) Section(heading string, sections []string) string {
	return p.read(sections).Get(heading)
}

// A Decision is a plan's recommendation or one of its key decisions.
type Decision struct {
	Number         int
	Author         string
	Recommendation bool
	Topic          string // the words before the colon, if any
	Text           string // the whole entry
}

// Decisions numbers every recommendation and key decision, from 1. A plan
// without the RECOMMENDATION heading recommends its first passage.
func Decisions(plans []Plan, sections []string) []Decision {
	var all []Decision
	add := func(d Decision) {
		d.Number = len(all) + 1
		all = append(all, d)
	}
	for _, p := range plans {
		f := p.read(sections)
		text := f.Get(recommendation)
		for _, s := range f.Sections {
			if text == "" {
				text = strings.TrimSpace(s.Body)
			}
		}
		add(Decision{Author: p.Author, Recommendation: true, Topic: "recommendation", Text: text})
		for _, entry := range entries(f.Get(keyDecisions)) {
			topic, _, ok := strings.Cut(form.Plain(entry), ":")
			if !ok || len(topic) > 80 {
				topic = ""
			}
			add(Decision{Author: p.Author, Topic: strings.TrimSpace(topic), Text: entry})
		}
	}
	return all
}

// entries reads key decisions written as a list, a table, or one to a line.
func entries(text string) []string {
	if slices.ContainsFunc(form.Items(text), func(it form.Item) bool { return it.Listed }) {
		return form.List(text)
	}
	var found []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isRow := strings.HasPrefix(line, "|")
		switch {
		case isRow && strings.Trim(line, "|-: ") == "":
			found = found[:max(len(found)-1, 0)] // the row above was the header
		case isRow:
			topic, choice, _ := strings.Cut(strings.Trim(line, "| "), "|")
			found = append(found, strings.TrimSpace(topic)+": "+strings.TrimSpace(choice))
		case !form.None(line) && !markdown.OpensFence(line):
			found = append(found, line)
		}
	}
	return found
}

func (d Decision) choice() string {
	if d.Recommendation || d.Topic == "" {
		return d.Text
	}
	_, choice, _ := strings.Cut(form.Plain(d.Text), ":")
	return choice
}
