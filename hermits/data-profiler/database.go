package main

// The query import: its replies, its budget and SQL quoting.

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"hermit"
)

const maxQueries = 1000 // budget.query_calls in card.json

var (
	queriesSent   int
	errOverBudget = errors.New("the query budget ran out")
	errShape      = errors.New("the host's reply was incomplete")
)

// A cell is nil, a string or a json.Number, which keeps all 64 bits of an integer.
type result struct {
	Cols      []string
	Rows      [][]any
	Truncated bool
	Warnings  []string
	Error     string
}

// run gives the first rows only, as no more are ever shown. Each caller must heed Truncated.
func run(sql string) (result, error) {
	if len(sql) > hermit.BufferBytes {
		return result{}, errors.New("the query is too long")
	}
	queriesSent++
	decoder := json.NewDecoder(strings.NewReader(hermit.QueryFirstRows(sql)))
	decoder.UseNumber()
	var reply result
	if decoder.Decode(&reply) != nil {
		return result{}, errShape
	}
	if reply.Error != "" {
		return result{}, errors.New(reply.Error)
	}
	for _, row := range reply.Rows {
		if len(row) != len(reply.Cols) {
			return result{}, errShape
		}
	}
	return reply, nil
}

// measure runs one of the profile's own queries. It leaves the model its share
// of the budget, and refuses a partial reply, which would give wrong figures.
func measure(sql string) (result, error) {
	if queriesSent >= maxQueries-maxTurns {
		return result{}, errOverBudget
	}
	reply, err := run(sql)
	if err == nil && reply.Truncated {
		return result{}, errShape
	}
	return reply, err
}

func measureRow(sql string, width int) ([]any, error) {
	reply, err := measure(sql)
	if err != nil {
		return nil, err
	}
	if len(reply.Rows) != 1 || len(reply.Cols) != width {
		return nil, errShape
	}
	return reply.Rows[0], nil
}

func identifier(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func integer(cell any) int64 {
	number, _ := cell.(json.Number)
	value, _ := number.Int64()
	return value
}

func text(cell any) string {
	if cell == nil {
		return "NULL"
	}
	return fmt.Sprint(cell)
}
