// Data-profiler describes the tables that its wearer attaches and answers a
// question about them. SQLite works out the figures; the model interprets them.
package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"hermit"
)

const (
	defaultQuestion  = "What does this data describe, and what should someone check before relying on it?"
	maxQuestionBytes = 16 << 10
)

func main() {
	var task hermit.Task
	if len(os.Args) > 1 {
		task = hermit.ReadTask(os.Args[1])
	}
	task.Text = cmp.Or(strings.TrimSpace(task.Text), defaultQuestion)
	if len(task.WithNotes()) > maxQuestionBytes {
		fail(2, "the question is too long; shorten it")
	}

	tables, total, err := listTables()
	if err != nil {
		fail(1, "could not list the tables: "+err.Error())
	}
	if total == 0 {
		fail(2, "there are no tables to profile; attach a file that holds some data")
	}
	profile(tables)

	answer, steps := converse(task, briefing(tables, total))
	fmt.Print(answerSection(task.Text, answer, steps, tables), profileOnce(tables, total, task.Earlier))
	if answer == "" {
		fail(1, "the model gave no answer; the profile does not depend on it")
	}
}

func fail(code int, reason string) {
	os.Stderr.WriteString("data-profiler: " + reason + "\n")
	os.Exit(code)
}
