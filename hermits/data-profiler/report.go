package main

// The report.

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"hermit"
)

const (
	rowsShown      = 10
	profileHeading = "# Profile\n"
)

var profileFields = []string{"Type", "Nulls", "Distinct", "Range", "Mean", "Sum", "Most common"}

// answerSection also saves the files that it names.
func answerSection(question, answer string, steps []step, tables []*table) string {
	out := "# Answer\n\n**" + escape(question) + "**\n\n"
	if answer == "" {
		out += "The model gave no answer.\n\n"
	} else {
		out += quoted(answer) + "\n\nThe model wrote that answer. " + unseen(steps) + provenance(steps, tables) + "\n\n"
	}
	for i, s := range steps {
		out += fmt.Sprintf("## Query %d\n\n%s\n\n", i+1, fenced(clipBytes(s.sql, maxSQLBytes)))
		if s.err != nil {
			out += "Failed: " + escape(s.err.Error()) + "\n\n"
			continue
		}
		name := fmt.Sprintf("query-%d", i+1)
		out += saveChart(name, s, tables)
		var rows [][]string
		for _, row := range s.Rows[:min(len(s.Rows), rowsShown)] {
			var cells []string
			for _, cell := range row {
				cells = append(cells, value(cell))
			}
			rows = append(rows, cells)
		}
		if len(rows) > 0 {
			out += grid(s.Cols, rows) + "\n"
		}
		if len(rows) == 0 || len(rows) < len(s.Rows) || s.Truncated {
			out += "(" + s.extent(len(rows)) + ")\n\n"
		}
		out += saveCSV(name, s) + warningList(s.Warnings)
	}
	return out
}

func unseen(steps []step) (notice string) {
	for i, s := range steps {
		if s.partlySeen() {
			notice += fmt.Sprintf("**It saw only the first rows of query %d.** ", i+1)
		}
	}
	return notice
}

func provenance(steps []step, tables []*table) string {
	if slices.ContainsFunc(steps, func(s step) bool { return len(s.Warnings) > 0 }) ||
		slices.ContainsFunc(tables, func(t *table) bool { return len(t.allWarnings()) > 0 }) {
		return "**Read the warnings below before you rely on its figures, or on the tables.**"
	}
	return "The tables below come straight from the data."
}

// allWarnings adds to the host's warnings what the profile itself leaves out.
func (t *table) allWarnings() []string {
	all := slices.Clone(t.warnings)
	for _, c := range t.columns {
		if c.sum != nil && c.words() > 0 {
			all = append(all, fmt.Sprintf("The range, mean and sum of %s leave out %s of text.",
				clip(identifier(c.name), 100), plural(c.words(), "cell")))
		}
	}
	return all
}

func warningList(warnings []string) (out string) {
	for _, warning := range warnings {
		out += "- **Warning:** " + escape(warning) + "\n"
	}
	if out != "" {
		out += "\n"
	}
	return out
}

// profileOnce gives only the warnings of a profile that an earlier answer showed, as they bear on each answer.
func profileOnce(tables []*table, total int64, earlier []hermit.Exchange) string {
	whole := profileSection(tables, total)
	shows := func(each hermit.Exchange) bool { return strings.HasSuffix(each.Answer, strings.TrimSpace(whole)) }
	if !slices.ContainsFunc(earlier, shows) {
		return whole
	}
	out := profileHeading + "\nThe same as in an earlier answer.\n"
	for _, t := range tables {
		if warnings := t.allWarnings(); len(warnings) > 0 {
			out += "\n## " + escape(t.name) + "\n\n" + warningList(warnings)
		}
	}
	return out
}

func profileSection(tables []*table, total int64) string {
	out := profileHeading
	if total > int64(len(tables)) {
		out += fmt.Sprintf("\nOnly the first %d of %s are profiled.\n", len(tables), plural(total, "table"))
	}
	for _, t := range tables {
		out += "\n## " + escape(t.name) + "\n\n"
		if t.err != nil {
			out += "Could not be read: " + escape(t.err.Error()) + "\n"
			continue
		}
		var rows [][]string
		for _, c := range t.columns {
			rows = append(rows, append([]string{c.name}, describe(t, c)...))
		}
		out += plural(t.rows, "row") + ", " + plural(int64(len(t.columns)), "column") + ".\n\n" + warningList(t.allWarnings())
		out += grid(append([]string{"Column"}, profileFields...), rows)
	}
	return out
}

// describe returns one cell for each of profileFields.
func describe(t *table, c *column) []string {
	if c.err != nil {
		return []string{"not measured: " + clip(c.err.Error(), 100), "", "", "", "", "", ""}
	}
	nulls := share(t.rows-c.filled(), t.rows)
	if c.blanks > 0 {
		nulls += ", and " + grouped(c.blanks) + " blank"
	}
	distinct := grouped(c.distinct)
	if c.distinct == t.rows && t.rows > 1 {
		distinct += " (all)"
	}
	var span, mean, sum string
	if c.least != nil {
		span = value(c.least)
		if c.greatest != c.least {
			span += " to " + value(c.greatest)
		}
	}
	if c.mean != nil {
		mean, sum = rounded(c.mean, 6), value(c.sum)
		if c.words() > 0 {
			sum += " without " + plural(c.words(), "cell") + " of text"
		}
	}
	var top []string
	for _, f := range c.top {
		top = append(top, value(f.value)+" ("+grouped(f.count)+")")
	}
	if c.topErr != nil {
		top = []string{"not measured: " + clip(c.topErr.Error(), 100)}
	}
	return []string{kind(c), nulls, distinct, span, mean, sum, strings.Join(top, ", ")}
}

func kind(c *column) string {
	names := []string{"integer", "numbers as text", "text", "blob"}
	if c.reals > 0 {
		names[0] = "real"
	}
	var mix []string
	for i, count := range []int64{c.numbers(), c.written, c.texts - c.written, c.blobs} {
		if count > 0 && count == c.filled() {
			return names[i]
		}
		if count > 0 {
			mix = append(mix, grouped(count)+" "+names[i])
		}
	}
	if mix == nil {
		return "empty"
	}
	return "mixed: " + strings.Join(mix, ", ")
}

func value(cell any) string {
	if _, isNumber := cell.(json.Number); isNumber {
		return rounded(cell, 14) // Enough to hide binary noise, as in 0.1 + 0.2.
	}
	if strings.TrimSpace(text(cell)) == "" {
		return "(blank)"
	}
	return clip(text(cell), valueLength)
}

// rounded keeps this many significant digits, and never rounds inside the whole part.
func rounded(cell any, digits int) string {
	number, err := strconv.ParseFloat(text(cell), 64)
	if err != nil || !strings.ContainsAny(text(cell), ".eE") {
		return text(cell)
	}
	if size := math.Abs(number); size >= 1 && size < 1e15 {
		digits = max(digits, int(math.Log10(size))+1)
	}
	return strconv.FormatFloat(number, 'g', digits, 64)
}

func share(part, whole int64) string {
	if part == 0 {
		return "0"
	}
	percent := fmt.Sprintf("%.1f", 100*float64(part)/float64(whole))
	switch {
	case part == whole:
		percent = "100"
	case percent == "0.0":
		percent = "under 0.1"
	case percent == "100.0":
		percent = "over 99.9"
	}
	return grouped(part) + " (" + percent + "%)"
}

func grouped(count int64) string {
	if count < 1000 {
		return strconv.FormatInt(count, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}

func plural(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return grouped(count) + " " + noun
}
