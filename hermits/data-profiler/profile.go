package main

// The profile: fixed queries, in which the model has no say.

import (
	"fmt"
	"slices"
	"strings"

	"hermit"
)

const (
	maxTables       = 200
	columnsPerQuery = 10
	topValues       = 3
	valueLength     = 60
)

type table struct {
	name     string
	rows     int64
	columns  []*column
	warnings []string // on how its file was read
	err      error
}

type column struct {
	name                          string
	integers, reals, texts, blobs int64
	blanks, distinct              int64
	least, greatest, mean, sum    any
	written                       int64 // numbers stored as text, where they count as numbers
	top                           []frequency
	err, topErr                   error
}

type frequency struct {
	value any
	count int64
}

func (c *column) numbers() int64 { return c.integers + c.reals }
func (c *column) words() int64   { return c.texts - c.blanks - c.written }
func (c *column) filled() int64  { return c.numbers() + c.texts + c.blobs }

// listTables returns the first tables and views, and how many there are in all.
func listTables() (tables []*table, total int64, err error) {
	reply, err := run(fmt.Sprintf(`SELECT name, count(*) OVER () AS total FROM sqlite_master
WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name LIMIT %d`, maxTables))
	if err == nil && len(reply.Cols) != 2 {
		return nil, 0, errShape
	}
	for _, row := range reply.Rows {
		tables, total = append(tables, &table{name: text(row[0])}), integer(row[1])
	}
	return tables, total, err
}

// profile goes from coarse to fine, so that a spent budget costs only detail.
func profile(tables []*table) {
	for _, t := range tables {
		t.err = t.readShape()
	}
	for _, t := range tables {
		hermit.Progress("Profiling " + clip(oneLine(t.name), 100))
		inBatches(t.columns, t.readFigures, func(c *column, err error) { c.err = err })
	}
	for _, t := range tables {
		repeating := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool {
			return c.distinct == c.filled() || c.blobs == c.filled()
		})
		inBatches(repeating, t.readTopValues, func(c *column, err error) { c.topErr = err })
	}
}

// inBatches retries a failed batch column by column: one bad or slow column
// should not take its neighbours with it.
func inBatches(columns []*column, read func([]*column) error, failed func(*column, error)) {
	for batch := range slices.Chunk(columns, columnsPerQuery) {
		err := read(batch)
		if err == nil {
			continue
		}
		for _, c := range batch {
			if len(batch) > 1 {
				err = read([]*column{c})
			}
			failed(c, err)
		}
	}
}

func (t *table) readShape() error {
	// Unlike pragma_table_info, this names generated columns and escapes the row cap.
	header, err := measure("SELECT * FROM " + identifier(t.name) + " LIMIT 0")
	if err != nil {
		return err
	}
	row, err := measureRow("SELECT count(*) FROM "+identifier(t.name), 1)
	if err != nil {
		return err
	}
	t.rows, t.warnings = integer(row[0]), header.Warnings
	for _, name := range header.Cols {
		t.columns = append(t.columns, &column{name: name})
	}
	return nil
}

// Each @ stands for the column. Types are counted because SQLite lets any column hold any type.
var figures = []string{
	"sum(typeof(@) = 'integer')",
	"sum(typeof(@) = 'real')",
	"sum(typeof(@) = 'text')",
	"sum(typeof(@) = 'blob')",
	"sum(typeof(@) = 'text' AND trim(@) = '')",
	"count(DISTINCT @)",
	"min(" + ifNumber + ")",
	"max(" + ifNumber + ")",
	"avg(" + ifNumber + ")",
	shortened("min(" + ifText + ")"),
	shortened("max(" + ifText + ")"),
	"total(" + ifNumber + ")",
	"sum(typeof(@) = 'text' AND " + isNumber + ")",
	"sum(typeof(@) = 'text' AND " + isCode + " AND " + isNumber + ")",
}

const (
	// One stray word makes a whole column text. Only a well-formed number equals its own cast.
	isNumber = "@ = CAST(@ AS NUMERIC)"
	isCode   = "(@ GLOB '0[0-9]*' OR @ GLOB '*[+eE]*' OR length(@) > 15 AND @ NOT GLOB '*.*')"
	ifNumber = "CASE WHEN " + isNumber + " THEN CAST(@ AS NUMERIC) END"
	ifText   = "CASE WHEN typeof(@) = 'text' AND trim(@) <> '' THEN @ END"
)

// shortened keeps one character more than is shown, so that the report can mark the cut.
func shortened(expression string) string {
	return fmt.Sprintf("substr(%s, 1, %d)", expression, valueLength+1)
}

func (t *table) readFigures(batch []*column) error {
	var terms []string
	for _, c := range batch {
		for _, figure := range figures {
			// Without an alias, the reply would repeat each expression as a column name.
			terms = append(terms, fmt.Sprintf("%s AS f%d", strings.ReplaceAll(figure, "@", identifier(c.name)), len(terms)))
		}
	}
	row, err := measureRow("SELECT "+strings.Join(terms, ", ")+" FROM "+identifier(t.name), len(terms))
	if err != nil {
		return err
	}
	for i, c := range batch {
		f := row[i*len(figures):]
		c.integers, c.reals, c.texts, c.blobs = integer(f[0]), integer(f[1]), integer(f[2]), integer(f[3])
		c.blanks, c.distinct = integer(f[4]), integer(f[5])
		c.least, c.greatest, c.mean, c.sum, c.written = f[6], f[7], f[8], f[11], integer(f[12])
		// With no word to explain why they are text, they are taken for codes or versions.
		codes := c.numbers() == 0 && (integer(f[13]) > 0 || c.words() == 0)
		if codes || c.mean == nil || c.words() > c.numbers()+c.written {
			c.least, c.greatest, c.mean, c.sum, c.written = f[9], f[10], nil, nil, 0
		}
	}
	return nil
}

func (t *table) readTopValues(batch []*column) error {
	var parts []string
	for i, c := range batch {
		counts := fmt.Sprintf(`SELECT %[1]s AS v, count(*) AS n FROM %[2]s WHERE typeof(%[1]s) NOT IN ('null', 'blob')
GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC, 1 LIMIT %[3]d`, identifier(c.name), identifier(t.name), topValues)
		parts = append(parts, fmt.Sprintf("SELECT %d AS i, CASE typeof(v) WHEN 'text' THEN %s ELSE v END AS v, n FROM (%s)",
			i, shortened("v"), counts))
	}
	reply, err := measure(strings.Join(parts, "\nUNION ALL ") + "\nORDER BY 1, 3 DESC, 2")
	if err != nil {
		return err
	}
	for _, row := range reply.Rows {
		c := batch[integer(row[0])]
		c.top = append(c.top, frequency{row[1], integer(row[2])})
	}
	return nil
}
