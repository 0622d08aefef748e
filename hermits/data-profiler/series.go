package main

// Whether a result makes a fair chart, and of which columns. The model has no say.

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A series is one column of figures, by one column of labels.
type series struct {
	title  string
	points []point
	ranked bool // The query sorts by the figures.
	notes  []string
}

type point struct {
	label  string
	date   time.Time // Zero if the label is no date.
	figure float64   // NaN for NULL.
	absent bool      // The label is NULL or blank.
}

// A column whose name ends in one of these holds numbers that measure nothing.
var codeWords = strings.Fields("id rowid key code zip postcode phone rank year yr month day lat latitude lon lng longitude")

// chartable is false for a part of a result, for a union, whose rows may be in different
// units, and for a query that reads no table, whose figures would be the model's own.
func (s step) chartable(tables []*table) bool {
	_, sources, _ := strings.Cut(words(s.sql), " from")
	reads := func(t *table) bool { return strings.Contains(sources, words(t.name)) }
	combined := strings.Contains(words(s.sql), " union all ") || strings.Contains(words(s.sql), " union select ")
	return !s.Truncated && !combined && slices.ContainsFunc(tables, reads)
}

func seriesOf(s step, tables []*table) (found series, ok bool) {
	labels, ok := labelColumn(s)
	if !ok || !s.chartable(tables) {
		return found, false
	}
	figures, ranked := figureColumn(s, labels)
	if figures < 0 {
		return found, false
	}

	found = series{title: s.Cols[figures] + " by " + s.Cols[labels], ranked: ranked}
	years := strings.Contains(strings.ToLower(s.Cols[labels]), "year") || strings.Contains(s.sql, "%Y")
	seen, different := map[string]bool{}, map[float64]bool{}
	for _, row := range s.Rows {
		p := point{label: oneLine(text(row[labels])), figure: math.NaN(), absent: row[labels] == nil}
		if p.label == "" {
			p.label, p.absent = "(blank)", true
		}
		if seen[p.label] {
			return found, false // These are single records, or groups within groups.
		}
		seen[p.label], p.date = true, dateOf(p.label, years)
		if figure, ok := figureOf(row[figures]); ok {
			p.figure, different[figure] = figure, true
		}
		found.points = append(found.points, p)
	}
	if len(s.Warnings) > 0 {
		found.notes = append(found.notes, "Read this query's warnings in the report.")
	}
	return found, len(different) > 1
}

// labelColumn is the one column that is not numbers, or else the first, if it is years or the query groups by it.
func labelColumn(s step) (int, bool) {
	var others []int
	for i := range s.Cols {
		if !s.holdsFigures(i) {
			others = append(others, i)
		}
	}
	if len(others) > 0 {
		return others[0], len(others) == 1
	}
	return 0, len(s.Cols) > 1 && (s.names("group by", 0) || strings.HasSuffix(words(s.Cols[0]), " year "))
}

// figureColumn is the one that the query sorts by, or else the last. It is -1 if none measures anything.
func figureColumn(s step, labels int) (at int, ranked bool) {
	at = -1
	for i, name := range s.Cols {
		if i == labels || isCodeName(name) || s.names("group by", i) {
			continue
		}
		if at = i; s.names("order by", i) {
			return at, true
		}
	}
	return at, false
}

// isCodeName takes "order_id" and "year" for codes, but not "count(id)" or "orders_per_year".
func isCodeName(name string) bool {
	parts := words(name)
	return !strings.Contains(name, "(") && !strings.Contains(parts, " per ") &&
		slices.ContainsFunc(codeWords, func(word string) bool { return strings.HasSuffix(parts, " "+word+" ") })
}

func (s step) holdsFigures(column int) bool {
	return !slices.ContainsFunc(s.Rows, func(row []any) bool {
		_, ok := figureOf(row[column])
		return !ok && row[column] != nil
	})
}

// names tells whether the query's last such clause begins with the column, by name or by position.
func (s step) names(clause string, column int) bool {
	parts := strings.Split(words(s.sql), " "+clause)
	rest := parts[len(parts)-1]
	return len(parts) > 1 &&
		(strings.HasPrefix(rest, words(s.Cols[column])) || strings.HasPrefix(rest, words(strconv.Itoa(column+1))))
}

// words keeps only the words, in lower case and between spaces, so that a name is found however it is quoted.
func words(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), " ") + " "
}

// figureOf leaves out sizes at which the arithmetic of a scale would fail.
func figureOf(cell any) (float64, bool) {
	number, _ := cell.(json.Number)
	figure, err := number.Float64()
	size := math.Abs(figure)
	return figure, err == nil && (size == 0 || size > 1e-100 && size < 1e100)
}

func dateOf(label string, years bool) time.Time {
	layouts := []string{"2006-01", time.DateOnly, "2006/01/02", "2006-01-02 15:04", time.DateTime, "2006-01-02T15:04:05", time.RFC3339}
	if years {
		layouts = append(layouts, "2006")
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, label); err == nil {
			return date
		}
	}
	return time.Time{}
}

func (p point) isNull() bool { return math.IsNaN(p.figure) }

// figuresOf leaves out the NULLs.
func figuresOf(points []point) (figures []float64) {
	for _, p := range points {
		if !p.isNull() {
			figures = append(figures, p.figure)
		}
	}
	return figures
}
