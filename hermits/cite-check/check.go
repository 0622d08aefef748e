package main

// From one reference to a verdict.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

type verdict string

const (
	retracted verdict = "Retracted"
	notFound  verdict = "Not found"
	mismatch  verdict = "Mismatch"
	unchecked verdict = "Could not be checked"
	found     verdict = "Found"
)

type finding struct {
	ref     *reference
	verdict verdict
	work    *work
	notes   []string
	cause   error // What kept it from being checked, if another run could do better.
}

var errNoTitle = errors.New("no title could be read from the reference")

func check(api *openAlex, ref *reference) finding {
	var holder *work // The work that the cited DOI belongs to.
	var err error
	if ref.doi != "" {
		if holder, err = api.byDOI(ref.doi); err != nil {
			return failure(ref, err)
		}
		if holder != nil && (ref.title == "" || holder.Title == "" || sameTitle(ref, holder) || isNearMiss(ref, holder)) {
			return compared(ref, holder, nil)
		}
	}

	match, err := byTitle(api, ref)
	if match != nil {
		return compared(ref, match, holder)
	}
	absent := "No work with the title “" + ref.title + "” and a fitting author or year was found."
	switch {
	case holder != nil && err != nil:
		return finding{ref, mismatch, nil, []string{wrongDOI(holder), "The title could not be looked up: " + reason(err)}, retriable(err)}
	case holder != nil:
		return finding{ref, mismatch, nil, []string{wrongDOI(holder), absent}, nil}
	case ref.doi != "" && err == errNoTitle:
		return finding{ref, notFound, nil, []string{unknownDOI(ref)}, nil}
	case err != nil:
		return failure(ref, err)
	case ref.doi != "":
		return finding{ref, notFound, nil, []string{unknownDOI(ref), absent}, nil}
	}
	return finding{ref, notFound, nil, []string{absent}, nil}
}

// byTitle tries the whole title, then its first words anywhere in a work, which
// forgives a wrong or added word. "Not found" needs both searches to have worked.
func byTitle(api *openAlex, ref *reference) (*work, error) {
	terms := searchTerms(ref)
	if len(terms) == 0 {
		return nil, errNoTitle
	}
	var err error
	batched := api.batches[titleQuery(terms)]
	works := slices.Clone(batched.works)
	best := closest(ref, works)
	settled := func() bool { return best != nil && sameTitle(ref, best) && sameAuthor(ref, best) }
	if !settled() && !batched.complete {
		works, err = api.search("search.title", strings.Join(terms, " "))
		if err != nil && status(err) != 400 { // The plain search may work where this one is refused.
			return nil, err
		}
		best = closest(ref, works)
	}
	if settled() {
		return best, nil
	}
	more, moreErr := api.search("search", strings.Join(terms[:min(len(terms), max(4, len(terms)*2/3))], " "))
	if best = closest(ref, append(works, more...)); best != nil {
		// Short titles recur, so the title alone is not enough.
		telling := key(ref.title) == key(best.Title) && (sameYear(ref, best) || len(terms) >= 6)
		if sameTitle(ref, best) && (sameAuthor(ref, best) || telling) || !sameTitle(ref, best) && overlap(ref, best) >= 0.5 && isNearMiss(ref, best) {
			return best, nil
		}
	}
	if moreErr != nil {
		return nil, moreErr
	}
	return nil, err
}

// closest prefers, among duplicate records, the one that carries a retraction.
func closest(ref *reference, works []*work) (best *work) {
	points := func(worth float64, earned bool) float64 {
		if earned {
			return worth
		}
		return 0
	}
	most := 0.0
	for _, w := range works {
		if !sameTitle(ref, w) && overlap(ref, w) < 0.5 {
			continue // A batch also brings the author's other works.
		}
		score := max(overlap(ref, w)*3, points(4, sameTitle(ref, w))) +
			points(2, sameAuthor(ref, w)) + points(1, sameYear(ref, w)) + points(0.01, w.Retracted)
		if score > most {
			best, most = w, score
		}
	}
	return best
}

// isNearMiss asks the model whether a record with another title is the cited work.
// At most it turns "not found" into a mismatch, and only with something else in common.
func isNearMiss(ref *reference, w *work) bool {
	if !sameAuthor(ref, w) && overlap(ref, w) < 0.8 {
		return false
	}
	if same, answered := askIfSame(ref, w); answered {
		return same
	}
	return sameAuthor(ref, w) && sameYear(ref, w) && overlap(ref, w) >= 0.7
}

// compared lists how the reference differs from the work that it means.
func compared(ref *reference, w, holder *work) finding {
	var faults, skipped []string
	field := func(name, cited, recorded string, same bool) {
		switch {
		case same:
		case cited == "" || recorded == "":
			skipped = append(skipped, strings.ToLower(name))
		default:
			faults = append(faults, fmt.Sprintf("%s: cited as “%s”, but OpenAlex has “%s”.", name, cited, clip(recorded, 300)))
		}
	}
	field("Title", ref.title, w.Title, sameTitle(ref, w))
	field("First author", ref.surname, append(w.firstAuthor(), "")[0], sameAuthor(ref, w))
	field("Year", ref.year, w.year(), sameYear(ref, w))
	switch {
	case holder != nil && holder.ID != w.ID:
		faults = append(faults, wrongDOI(holder))
	case ref.doi != "" && w.DOI == "":
		skipped = append(skipped, "DOI")
	case ref.doi != "" && ref.doi != w.DOI:
		field("DOI", ref.doi, w.DOI, false)
	}

	f := finding{ref, found, w, faults, nil}
	if len(faults) > 0 {
		f.verdict = mismatch
	}
	if w.Retracted {
		f.verdict, f.notes = retracted, slices.Insert(f.notes, 0, "OpenAlex marks this work as retracted.")
	}
	if len(skipped) > 0 {
		f.notes = append(f.notes, "Not compared: "+strings.Join(skipped, ", ")+".")
	}
	return f
}

func wrongDOI(holder *work) string {
	if holder.Retracted {
		return "The cited DOI belongs to another work, which is retracted: " + holder.summary() + "."
	}
	return "The cited DOI belongs to another work: " + holder.summary() + "."
}

func unknownDOI(ref *reference) string { return "OpenAlex has no DOI " + ref.doi + "." }

func failure(ref *reference, err error) finding {
	return finding{ref, unchecked, nil, []string{"Reason: " + reason(err)}, retriable(err)}
}

func retriable(err error) error {
	if err == errNoTitle {
		return nil
	}
	return err
}

func reason(err error) string {
	if allowanceSpent(err) {
		return "HTTP 429, the OpenAlex allowance is used up."
	}
	if searchPaused(err) {
		return "OpenAlex is busy, and has paused searches without a key."
	}
	return strings.TrimSuffix(clip(err.Error(), 200), ".") + "."
}
