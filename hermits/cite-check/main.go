// Cite-check looks up a paper's references in OpenAlex. The model reads the list and
// judges near misses; code finds the list, and does the looking up and the comparing.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"hermit"
)

const (
	maxTaskBytes = 1 << 20
	roundSize    = 120 // References that are looked up together.
	maxRounds    = 5   // So that a run keeps within the default time budget.
	batchSize    = 10  // References per request, so that a reply fits any model's output limit.
)

var errTooMany = errors.New(fmt.Sprint("a run checks at most ", roundSize*maxRounds, " references"))

func main() {
	if len(os.Args) < 2 || strings.TrimSpace(os.Args[1]) == "" {
		fail(2, "give me a paper or its reference list as the first argument")
	}
	// What a follow-up follows was checked then, and its report quotes every reference.
	task := hermit.ReadTask(os.Args[1])
	text := task.WithNotes()
	if len(text) > maxTaskBytes {
		fail(2, "the text is over 1 MB; give me its reference list alone, or check it in parts")
	}
	if task.Earlier != nil && !dated(text) {
		fail(2, "I answer no questions about a report; follow it up with references to check, each with its year or DOI")
	}
	api := &openAlex{base: "https://api.openalex.org", batches: map[string]batch{}}
	if len(os.Args) > 2 && os.Args[2] != "" {
		api.base = strings.TrimRight(os.Args[2], "/")
	}

	taken, others := findLists(text)
	all, counts, renumbered := references(taken)
	if len(all) == 0 {
		fail(2, "I found no reference list; give me the list alone, or put a line that says References above it")
	}
	var findings []finding
	for round := range slices.Chunk(all, roundSize) {
		stopped := api.stopped()
		if stopped == nil && len(findings) >= roundSize*maxRounds {
			stopped = errTooMany
		}
		if stopped == nil {
			findings = append(findings, checkRound(api, round)...)
			continue
		}
		for _, ref := range round {
			findings = append(findings, failure(ref, stopped))
		}
	}
	fmt.Print(report(findings, describeLists(taken, others, all, counts, renumbered)))
	if !slices.ContainsFunc(findings, func(f finding) bool { return f.verdict != unchecked }) {
		fail(1, "no reference could be checked")
	}
}

func checkRound(api *openAlex, round []*reference) (findings []finding) {
	for some := range slices.Chunk(round, batchSize) {
		read(some)
	}
	api.fetchDOIs(round)
	api.fetchTitles(round)
	for _, ref := range round {
		f := check(api, ref)
		if ref.hasSecondDOI() {
			f.notes = append(f.notes, "This entry has several DOIs, and only the first was looked up.")
		}
		fmt.Fprintf(os.Stderr, "reference %s: %s\n", ref.label, strings.ToLower(string(f.verdict)))
		findings = append(findings, f)
	}
	return findings
}

func fail(code int, reason string) {
	os.Stderr.WriteString("cite-check: " + reason + "\n")
	os.Exit(code)
}
