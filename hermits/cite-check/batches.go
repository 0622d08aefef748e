package main

// Looking up many references in one request. What a batch does not settle is then looked up alone.

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const (
	doisPerRequest   = 40   // OpenAlex allows 100, but each record brings all of its authors.
	titlesPerRequest = 6    // Five ORs. With more, OpenAlex allows one search a second.
	maxQueryBytes    = 7000 // OpenAlex takes addresses of 8,190 bytes.
	pageSize         = 100
)

// A batch holds the works that one query brought.
type batch struct {
	works    []*work
	complete bool // OpenAlex has no more for that query.
}

func (api *openAlex) fetchDOIs(references []*reference) {
	var dois []string
	for _, ref := range references {
		// The filter would read these signs as operators.
		if ref.doi != "" && !strings.ContainsAny(ref.doi, `,|+!"*`) {
			dois = append(dois, ref.doi)
		}
	}
	slices.Sort(dois)
	for group := range slices.Chunk(slices.Compact(dois), doisPerRequest) {
		api.fetchGroup("filter=doi:", "|", group, 3)
	}
}

func (api *openAlex) fetchTitles(references []*reference) {
	var titles []string
	for _, ref := range references {
		holder := api.batches[ref.doi].withDOI(ref.doi)
		// A DOI that no batch has answered for is first tried alone, which costs no allowance.
		needed := ref.doi == "" || holder == nil && api.batches[ref.doi].complete || holder != nil && !sameTitle(ref, holder)
		if terms := searchTerms(ref); needed && len(terms) > 0 && !slices.Contains(titles, titleQuery(terms)) {
			titles = append(titles, titleQuery(terms))
		}
	}
	// Short titles match many works, so they go together and do not crowd out the others.
	slices.SortStableFunc(titles, func(a, b string) int { return len(b) - len(a) })
	for group := range slices.Chunk(titles, titlesPerRequest) {
		api.fetchGroup("search.title=", " OR ", group, 1)
	}
}

func titleQuery(terms []string) string { return "(" + strings.Join(terms, " ") + ")" }

// fetchGroup files the reply under each value. It halves a group whose address or reply is too long.
func (api *openAlex) fetchGroup(parameter, separator string, values []string, maxPages int) {
	if len(values) < 2 {
		return
	}
	query := url.QueryEscape(strings.Join(values, separator))
	found, err := batch{}, errTooLong
	if len(query) <= maxQueryBytes {
		found, err = api.list(parameter+query, pageSize, maxPages)
	}
	if err == errTooLong {
		api.fetchGroup(parameter, separator, values[:len(values)/2], maxPages)
		api.fetchGroup(parameter, separator, values[len(values)/2:], maxPages)
		return
	}
	for _, value := range values {
		api.batches[value] = found
	}
}

// list returns what it has so far if a later page fails.
func (api *openAlex) list(query string, size, maxPages int) (found batch, err error) {
	for number := 1; number <= maxPages && !found.complete; number++ {
		var page struct {
			Meta    struct{ Count *int }
			Results []work
		}
		target := fmt.Sprintf("/works?%s&per_page=%d&select=%s%s", query, size, fields, allWorks)
		if number > 1 {
			target += fmt.Sprintf("&page=%d", number)
		}
		if err = api.get(target, &page); err != nil {
			return found, err
		}
		if page.Results == nil {
			return found, errGarbled
		}
		for _, w := range page.Results {
			w.tidy()
			found.works = append(found.works, &w)
		}
		found.complete = page.Meta.Count != nil && len(found.works) >= *page.Meta.Count
	}
	return found, nil
}

// withDOI prefers, among duplicate records, the one that carries a retraction.
func (b batch) withDOI(doi string) (best *work) {
	for _, w := range b.works {
		if w.DOI == doi && (best == nil || w.Retracted && !best.Retracted) {
			best = w
		}
	}
	return best
}
