package main

// The files that a result is handed back as: a chart and a CSV.

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"hermit"
)

// csvRoom is shared by all results. Even escaped as JSON, it fits the default output budget.
var csvRoom = 2 << 20

// saveChart returns the Markdown that shows the chart, if there is one.
func saveChart(name string, s step, tables []*table) string {
	found, ok := seriesOf(s, tables)
	if !ok {
		return ""
	}
	var svg string
	if points, dated := timeline(found); dated {
		svg = line(found, points)
	} else if svg, ok = bars(found); !ok {
		return ""
	}
	hermit.Save(name+".svg", svg)
	return fmt.Sprintf("![Chart of %s](%s.svg)\n\n", escape(clip(found.title, 200)), name)
}

// saveCSV returns the Markdown that names the file. A file that lacks rows says so in its name.
func saveCSV(name string, s step) string {
	header := make([]any, len(s.Cols))
	for i, column := range s.Cols {
		header[i] = column
	}
	var file strings.Builder
	file.WriteString(csvLine(header))
	rows := 0
	for _, row := range s.Rows {
		line := csvLine(row)
		if file.Len()+len(line) > csvRoom {
			break
		}
		file.WriteString(line)
		rows++
	}
	if len(s.Rows) == 0 {
		return ""
	} else if rows == 0 {
		return "This result is too large to hand back as a file.\n\n"
	} else if s.Truncated || rows < len(s.Rows) {
		name += fmt.Sprintf("-first-%d-rows", rows)
	}
	content := file.String()
	if utf8.RuneCountInString(content) < len(content) {
		content = "\ufeff" + content // Without this, Excel does not read it as UTF-8.
	}
	csvRoom -= len(content)
	hermit.Save(name+".csv", content)
	return fmt.Sprintf("As a file: `%s.csv`\n\n", name)
}

// csvLine quotes all text, and puts an apostrophe before any that a spreadsheet could take for a formula.
func csvLine(row []any) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		if written, isText := cell.(string); isText {
			if strings.IndexAny(strings.TrimLeft(written, " \n"), "=+-@\t\r") == 0 {
				written = "'" + written
			}
			cells[i] = `"` + strings.ReplaceAll(written, `"`, `""`) + `"`
		} else if cell != nil {
			cells[i] = text(cell)
		} else if len(row) == 1 {
			cells[i] = `""` // Readers skip an empty line.
		}
	}
	return strings.Join(cells, ",") + "\r\n"
}
