package main

// The OpenAlex API: https://developers.openalex.org

import (
	"encoding/json"
	"errors"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"hermit"
)

const (
	fields      = "id,doi,title,publication_year,is_retracted,authorships"
	allWorks    = "&corpus=all" // Else datasets and many repository records are left out.
	maxRequests = 100           // budget.http_calls in card.json
	maxSleep    = 15            // Seconds in all. They count against the time budget, which is 60 unless raised.
)

var (
	errSpent   = errors.New("this run's 100 requests are used up")
	errTooLong = errors.New("the reply was too long to read")
	errGarbled = errors.New("the reply was cut short or was not an OpenAlex record")

	statusLine = regexp.MustCompile(`\AHTTP (\d{3})\b`)
	askedWait  = regexp.MustCompile(`(?:retry in|wait) (\d{1,6})s\b`)
	markup     = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
	// Publishers put this before the title of the paper itself. A notice says "Retraction".
	retractedTag = regexp.MustCompile(`(?i)\A\s*(?:retracted(?: article)?\s*:|\[retracted\])\s*`)
)

type work struct {
	ID, DOI, Title string
	Year           int  `json:"publication_year"`
	Retracted      bool `json:"is_retracted"`
	Authorships    []struct {
		Raw    string `json:"raw_author_name"`
		Author struct {
			Name string `json:"display_name"`
		}
	}
}

func (w *work) tidy() {
	w.DOI = strings.TrimPrefix(strings.ToLower(w.DOI), "https://doi.org/")
	w.Title = oneLine(markup.ReplaceAllString(html.UnescapeString(w.Title), ""))
	w.Retracted = w.Retracted || retractedTag.MatchString(w.Title)
	w.Title = retractedTag.ReplaceAllString(w.Title, "")
}

// firstAuthor returns the name as printed and as OpenAlex knows it, where it has them.
func (w *work) firstAuthor() []string {
	if len(w.Authorships) == 0 {
		return nil
	}
	first := w.Authorships[0]
	return slices.DeleteFunc([]string{first.Raw, first.Author.Name}, func(name string) bool { return name == "" })
}

func (w *work) year() string {
	if w.Year == 0 {
		return ""
	}
	return strconv.Itoa(w.Year)
}

func (w *work) summary() string {
	text := "“" + clip(w.Title, 300) + "”"
	if names := w.firstAuthor(); len(names) > 0 {
		text += ", " + clip(names[0], 100)
	}
	if w.Year != 0 {
		text += ", " + w.year()
	}
	return text
}

// status returns the HTTP status behind an error, or 0.
func status(err error) int {
	if err == nil {
		return 0
	}
	code, _ := strconv.Atoi(firstMatch(err.Error(), statusLine))
	return code
}

// allowanceSpent tells the 429 that lasts all day from the one for too many requests a second.
func allowanceSpent(err error) bool {
	return status(err) == 429 && strings.Contains(strings.ToLower(err.Error()), "insufficient budget")
}

// searchPaused tells whether OpenAlex is turning away searches without a key, as it does under load.
func searchPaused(err error) bool {
	return status(err) != 0 && strings.Contains(err.Error(), "Anonymous search is")
}

// wait returns the seconds after which the request may succeed, or 0. A hermit sees no Retry-After header.
func wait(err error) int {
	if allowanceSpent(err) || status(err) != 429 && status(err) < 500 {
		return 0
	}
	if seconds, _ := strconv.Atoi(firstMatch(err.Error(), askedWait)); seconds > 0 {
		return seconds
	}
	if searchPaused(err) {
		return 60
	}
	return 1
}

type openAlex struct {
	base            string
	requests, slept int
	batches         map[string]batch // By DOI, and by title query.
	// Why OpenAlex will answer no more searches, lists, or requests at all. A lookup of one DOI is free, so it may outlast the others.
	noSearches, noLists, noRequests error
}

// stopped returns why no further request can be made, if none can.
func (api *openAlex) stopped() error {
	if api.requests == maxRequests {
		return errSpent
	}
	return api.noRequests
}

func (api *openAlex) get(target string, into any) error {
	err := api.getOnce(target, into)
	if seconds := wait(err); seconds > 0 && api.slept+seconds <= maxSleep {
		api.slept += seconds
		time.Sleep(time.Duration(seconds) * time.Second)
		err = api.getOnce(target, into)
	}
	if searchPaused(err) {
		api.noSearches = err
	}
	return err
}

func (api *openAlex) getOnce(target string, into any) error {
	if api.noSearches != nil && strings.HasPrefix(target, "/works?search") {
		return api.noSearches
	}
	isList := strings.HasPrefix(target, "/works?")
	if isList && api.noLists != nil {
		return api.noLists
	}
	if err := api.stopped(); err != nil {
		return err
	}
	api.requests++
	body := hermit.HTTPGet(api.base + target)
	if reason, failed := strings.CutPrefix(body, "ERROR:"); failed {
		err := errors.New(strings.TrimSpace(reason))
		if allowanceSpent(err) {
			if api.noLists = err; !isList {
				api.noRequests = err
			}
		}
		return err
	}
	if len(body) > hermit.BufferBytes-utf8.UTFMax {
		return errTooLong
	}
	if json.Unmarshal([]byte(body), into) != nil {
		return errGarbled
	}
	return nil
}

// byDOI returns neither a work nor an error if OpenAlex says that it has no such DOI.
func (api *openAlex) byDOI(doi string) (*work, error) {
	if w := api.batches[doi].withDOI(doi); w != nil {
		return w, nil
	}
	path := url.PathEscape(doi)
	if !strings.Contains(doi, "/.") { // Else a slash could climb out of the route.
		path = strings.ReplaceAll(path, "%2F", "/")
	}
	var w work
	target := "/works/doi:" + path + "?select=" + fields
	err := api.get(target, &w)
	if status(err) == 404 && !api.batches[doi].complete {
		// Second, as the docs do not show a lookup with this parameter. If it is refused, the 404 stands.
		if wider := api.get(target+allWorks, &w); status(wider) != 400 {
			err = wider
		}
	}
	switch {
	case status(err) == 404:
		return nil, nil
	case err != nil:
		return nil, err
	case w.ID == "":
		return nil, errGarbled
	}
	w.tidy()
	api.batches[doi] = batch{works: []*work{&w}} // It may be cited again.
	return &w, nil
}

func (api *openAlex) search(parameter, value string) ([]*work, error) {
	found, err := api.list(parameter+"="+url.QueryEscape(value), 5, 1)
	return found.works, err
}

var (
	searchWord  = regexp.MustCompile(`[\pL\pM\pN]+(?:['’.][\pL\pN]+)*`)
	wrappedWord = regexp.MustCompile(`\pL+- \pL+`)
)

// searchTerms are bare lower-case words, since commas, pipes and an upper-case
// NOT are operators. A search needs every word, so those split across lines are left out.
func searchTerms(ref *reference) []string {
	whole := words(wrappedWord.ReplaceAllString(ref.text, " "))
	terms := searchWord.FindAllString(strings.ToLower(strings.ReplaceAll(ref.title, "’", "'")), 30)
	return slices.DeleteFunc(terms, func(term string) bool {
		parts := words(term)
		return len(parts) == 0 || !slices.Contains(whole, parts[0])
	})
}
