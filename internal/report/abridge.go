package report

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"council/internal/prose"
	"council/internal/record"
	"council/internal/secret"
)

// commentSize is the most characters that GitHub takes in a comment. No text has fewer bytes than characters.
const commentSize = 65536

// Comment is the short report without links, in the size of a comment.
func Comment(run *record.Run, d Digest, load Loader) string { return Within(commentSize, run, d, load) }

// Within is the short report without links. That of a review is cut to size bytes, and says so:
// it loses more and more of each finding's words, and only then the least findings.
func Within(size int, run *record.Run, d Digest, load Loader) string {
	text := Markdown(run, d, load, "")
	if d.Review == nil || len(text) <= size {
		return text
	}
	whole, all := *d.Review, len(d.Review.All())
	if more := len(whole.Gaps) - mostGaps; more > 0 {
		rest := record.Quote{By: "council", Text: "And " + prose.Plural(more, "more gap") + "."}
		whole.Gaps = append(slices.Clone(whole.Gaps[:mostGaps]), rest)
	}
	without := func(level, dropped int) string {
		r, room := whole, all-dropped
		r.Asked, r.Gaps = abridged(r.Asked, passageSize(level)), abridged(r.Gaps, passageSize(level))
		for _, list := range []*[]Finding{&r.Findings, &r.Older, &r.Fixed, &r.Refuted} {
			*list = slices.Clone((*list)[:min(len(*list), room)])
			for i, f := range *list {
				(*list)[i] = f.abridged(level)
			}
			room -= len(*list)
		}
		note := "This is abridged to fit"
		if dropped > 0 {
			note += ", and lacks the last " + prose.Plural(dropped, "finding")
		}
		r.Elsewhere = append(slices.Clip(r.Elsewhere), fmt.Sprintf("%s. `council show %s` has it all.", note, run.Run))
		d.Review = &r
		return Markdown(run, d, load, "")
	}
	for level := range briefest {
		if text = without(level, 0); len(text) <= size {
			return text
		}
	}
	return without(briefest, sort.Search(all, func(dropped int) bool { return len(without(briefest, dropped)) <= size }))
}

// How far a finding is abridged. Each level also loses what those before it do.
const (
	noChecks  = iota // and passages are cut to longPassage
	noReports        // but for the titles in Also
	noFolds          // a finding of one line has only that
	briefest         // passages are cut to shortPassage
)

// The sizes of a passage that is cut, in bytes.
const (
	longPassage  = 1500
	shortPassage = 300
)

// mostGaps is how many gaps an abridged report names.
const mostGaps = 10

func passageSize(level int) int {
	if level == briefest {
		return shortPassage
	}
	return longPassage
}

func (f Finding) abridged(level int) Finding {
	most := passageSize(level)
	if len(f.Hunk) == 0 { // its lines are the reviewer's quote, which may have any number
		f.Code = cut(f.Code, most)
		f.Lines = codeLines(f.Report)
	}
	f.Title, f.Place, f.Case, f.Said, f.Checked = cut(f.Title, most), cut(f.Place, most), abridged(f.Case, most), abridged(f.Said, most), nil
	f.Lines, f.Also = slices.Clone(f.Lines), slices.Clone(f.Also)
	for i, l := range f.Lines {
		f.Lines[i].Text = cut(l.Text, shortPassage)
	}
	for i, line := range f.Also {
		f.Also[i] = cut(line, most)
	}
	if level >= noReports {
		f.Said = nil
	}
	if level >= noFolds && !f.Full {
		f.Case = nil
	}
	return f
}

func abridged(quotes []record.Quote, most int) (short []record.Quote) {
	for _, q := range quotes {
		q.Text = cut(q.Text, most)
		short = append(short, q)
	}
	return short
}

// cut masks the keys in a text before it shortens it, since what a cut leaves of a key is no longer recognised as one.
func cut(text string, most int) string {
	if len(text) > most {
		text = secret.MaskedPatch(text)
	}
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + " …"
}

// Abridge cuts a review's findings to size bytes of JSON, and reports whether it had to.
// Reports and proofs go first, then the ends of long passages, then the findings that no longer stand, the older ones,
// and last the least of the others.
func (r *Result) Abridge(size int) bool {
	fits := func() bool {
		text, err := prose.JSON([][]finding{r.Findings, r.Fixed})
		return err == nil && len(text) <= size
	}
	if fits() {
		return false
	}
	for _, most := range []int{longPassage, 2 * shortPassage, shortPassage} {
		for _, list := range [][]finding{r.Findings, r.Fixed} {
			for i := range list {
				f := &list[i]
				f.Reports, f.Proof = nil, nil
				f.Title, f.Code, f.Why, f.Fix = cut(f.Title, most), cut(f.Code, most), cut(f.Why, most), cut(f.Fix, most)
			}
		}
		if fits() {
			return true
		}
	}
	drop := func(list *[]finding, spare func(finding) bool) {
		for i := len(*list) - 1; i >= 0; i-- {
			if spare((*list)[i]) && !fits() {
				*list = slices.Delete(*list, i, i+1)
			}
		}
	}
	every := func(finding) bool { return true }
	drop(&r.Findings, func(f finding) bool { return f.Status == record.Refuted || f.Status == record.Dismissed })
	drop(&r.Fixed, every)
	drop(&r.Findings, func(f finding) bool { return f.Origin == record.Older })
	drop(&r.Findings, every)
	return true
}
