package main

// What the model is shown of the data. The limits keep a whole request inside the buffer.

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	maxBriefingBytes = 32 << 10
	maxResultBytes   = 8 << 10
	maxSQLBytes      = 4 << 10
	maxCellLength    = 300
)

// briefing gives each table an equal share, so that a wide one cannot hide the rest.
func briefing(tables []*table, total int64) string {
	var out strings.Builder
	for i, t := range tables {
		limit := out.Len() + (maxBriefingBytes-out.Len())/(len(tables)-i)
		name := clip(identifier(t.name), 100)
		if t.err != nil {
			fmt.Fprintf(&out, "Table %s could not be read.\n", name)
			continue
		}
		fmt.Fprintf(&out, "Table %s, %s\n", name, plural(t.rows, "row"))
		out.WriteString(warningLines(t.allWarnings(), (limit-out.Len())/2))
		for shown, c := range t.columns {
			line := "- " + identifier(c.name)
			for field, cell := range describe(t, c) {
				if cell != "" {
					line += "; " + strings.ToLower(profileFields[field]) + ": " + oneLine(cell)
				}
			}
			if out.Len()+len(line) > limit {
				fmt.Fprintf(&out, "- and %d more columns; see pragma_table_info\n", len(t.columns)-shown)
				break
			}
			out.WriteString(line + "\n")
		}
	}
	if more := total - int64(len(tables)); more > 0 {
		fmt.Fprintf(&out, "And %d more tables; see sqlite_master.\n", more)
	}
	return out.String()
}

func warningLines(warnings []string, limit int) (out string) {
	for shown, warning := range warnings {
		line := "Warning: " + oneLine(warning) + "\n"
		if len(out)+len(line) > limit {
			return out + fmt.Sprintf("Warnings not shown: %d\n", len(warnings)-shown)
		}
		out += line
	}
	return out
}

// A step is a query that the model chose, and its outcome.
type step struct {
	sql string
	result
	err error
}

func newStep(sql string) step {
	reply, err := run(sql)
	return step{sql, reply, err}
}

func (s step) forModel() string {
	if s.err != nil {
		return "Error: " + clip(s.err.Error(), 2000)
	}
	rows, shown := s.rowsForModel()
	return warningLines(s.Warnings, maxResultBytes/2) + "Result (" + s.extent(shown) + "):\n" + rows
}

// partlySeen tells whether the result has rows that the model was not given.
func (s step) partlySeen() bool {
	_, shown := s.rowsForModel()
	return s.Truncated || shown < len(s.Rows)
}

func (s step) rowsForModel() (rows string, shown int) {
	header, _ := json.Marshal(s.Cols)
	rows = clipBytes(string(header), maxResultBytes)
	for _, row := range s.Rows {
		cells := make([]any, len(row))
		for i, cell := range row {
			switch typed := cell.(type) {
			case string:
				cell = clip(typed, maxCellLength)
			case json.Number:
				cell = json.Number(value(typed))
			}
			cells[i] = cell
		}
		line, _ := json.Marshal(cells)
		if len(rows)+len(line) > maxResultBytes {
			break
		}
		rows += "\n" + string(line)
		shown++
	}
	return rows, shown
}

// extent says how much of the result is on show, so that a part is never taken for the whole.
func (s step) extent(shown int) string {
	all := plural(int64(len(s.Rows)), "row")
	if s.Truncated {
		return fmt.Sprintf("cut short: the first %d of at least %s", shown, all)
	}
	if shown < len(s.Rows) {
		return fmt.Sprintf("cut short: the first %d of %s", shown, all)
	}
	return all
}
