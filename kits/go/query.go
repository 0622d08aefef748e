package hermit

// Every row of a query, from a host that caps its replies.

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

type page struct {
	Cols      json.RawMessage   `json:"cols"`
	Rows      []json.RawMessage `json:"rows"`
	Truncated bool              `json:"truncated,omitempty"`
	Warnings  []string          `json:"warnings,omitempty"`
	Error     string            `json:"error,omitempty"`
}

// Query runs one read-only SELECT. It returns JSON: {"cols": [...], "rows": [...]} with every row, or {"error": "..."}.
func Query(sql string) string {
	whole := readPage(sql)
	for last := whole; last.Truncated || looksCapped(len(last.Rows)); {
		if len(last.Rows) == 0 {
			return incomplete("one row is too large for a reply. Select less of it")
		}
		inner := strings.TrimRight(strings.TrimSpace(sql), "; \t\n\v\f\r")
		last = readPage(fmt.Sprintf("SELECT * FROM (\n%s\n) LIMIT -1 OFFSET %d", inner, len(whole.Rows)))
		if last.Error != "" {
			return incomplete("asking for the rest, as a subquery, failed: " + last.Error)
		}
		if len(last.Rows) > 0 && isRandom(sql) {
			return incomplete("random() gives other rows each time. Add a LIMIT, or shuffle in Go")
		}
		whole.Rows, whole.Truncated = append(whole.Rows, last.Rows...), false
		for _, warning := range last.Warnings {
			if !slices.Contains(whole.Warnings, warning) {
				whole.Warnings = append(whole.Warnings, warning)
			}
		}
	}
	if whole.Error != "" {
		return failure(whole.Error)
	}
	return encode(whole)
}

func readPage(sql string) (reply page) {
	if json.Unmarshal([]byte(QueryFirstRows(sql)), &reply) != nil || reply.Rows == nil && reply.Error == "" {
		return page{Error: "the reply was cut short, or is not JSON. Select fewer rows"}
	}
	return reply
}

// The contract lets a host cap the rows without saying so, and a cap is a round number.
func looksCapped(rows int) bool { return rows > 0 && (rows%50 == 0 || rows%64 == 0) }

func failure(message string) string { return encode(map[string]string{"error": message}) }

func incomplete(cause string) string {
	return failure("not all rows could be read, as " + cause)
}

func isRandom(sql string) bool {
	for i, part := range strings.Split(strings.ToLower(sql), "'") {
		code := strings.Join(strings.Fields(part), "")
		if i%2 == 0 && (strings.Contains(code, "random(") || strings.Contains(code, "randomblob(")) {
			return true
		}
	}
	return false
}
