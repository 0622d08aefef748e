// Hello is a small hermit: a doctrine, a loop and one tool. It has no model of
// its own, so it asks whoever wears it to do the thinking.
//
// To make your own, rewrite the doctrine and replace calculator.go.
package main

import (
	"os"
	"strings"

	"hermit"
)

// The doctrine opens each request. Wearers can read it in the built shell before
// they run anything, so it should describe all that the hermit does.
const doctrine = `You are a helpful assistant with an exact calculator.
To use it, reply with one line: CALC: followed by an expression. You will be given the result.
An expression is made of numbers, parentheses and the operators + - * / ^ and % (remainder).
Use the calculator for all arithmetic. When you need no more results, reply with a short answer.`

// lastCall takes the doctrine's place on the final turn. It names no tool,
// because a small model tends to call any tool that it is told about.
const lastCall = `Answer the task in plain words now. The results given with it are exact.`

const (
	toolPrefix = "CALC:"
	maxTurns   = 8 // budget.infer_calls in card.json

	// A request is the doctrine, what a follow-up follows, the task and one note
	// per turn. These limits keep their sum well inside hermit.BufferBytes.
	maxContextBytes = 512 << 10
	maxTaskBytes    = 128 << 10
	maxNoteBytes    = 8 << 10
)

// think sends one request to the wearer's model and returns the reply.
func think(request string) string {
	return strings.TrimSpace(hermit.Infer(request))
}

func main() {
	if len(os.Args) < 2 || strings.TrimSpace(os.Args[1]) == "" {
		fail(2, "give me a task as the first argument")
	}
	task := hermit.ReadTask(os.Args[1])
	if len(task.WithNotes()) > maxTaskBytes {
		fail(2, "the task is too long; shorten it")
	}

	// The model remembers nothing, so each request repeats what is known.
	var notes []string
	asked := map[string]bool{}

	for range maxTurns - 1 {
		reply := think(prompt(doctrine, task, notes))
		expression, isCall := toolCall(reply)
		if !isCall {
			expression, isCall = wrongSum(reply)
		}
		if !isCall {
			answer(reply)
			return
		}
		if asked[expression] {
			break // The model is going in circles, and turns cost the wearer money.
		}
		asked[expression] = true

		note := useTool(expression)
		os.Stderr.WriteString("calculator: " + note + "\n")
		notes = append(notes, note)
	}

	reply := think(prompt(lastCall, task, notes))
	if _, isCall := toolCall(reply); isCall {
		fail(1, "the model kept calling the calculator and gave no answer")
	}
	answer(reply)
}

// prompt lays out one request as plain text.
func prompt(instructions string, task hermit.Task, notes []string) string {
	text := instructions + "\n\n" + task.Context(maxContextBytes) + "Task: " + task.WithNotes()
	if len(notes) > 0 {
		text += "\n\nResults so far:\n" + strings.Join(notes, "\n")
	}
	return text
}

// toolCall finds the first line that calls the tool. Models like to dress such
// a line in Markdown, so that is taken off.
func toolCall(reply string) (expression string, found bool) {
	const dressing = " \t\r\n`*"
	for line := range strings.Lines(reply) {
		if rest, ok := strings.CutPrefix(strings.Trim(line, dressing), toolPrefix); ok {
			rest, _, _ = strings.Cut(rest, "=") // What follows is the model's own guess.
			return strings.Trim(rest, dressing), true
		}
	}
	return "", false
}

// wrongSum spots a reply that opens with a false equation, such as "6 * 7 = 48".
// Small models guess like this instead of calling the tool, so it counts as a call.
func wrongSum(reply string) (expression string, found bool) {
	line, _, _ := strings.Cut(reply, "\n")
	expression, guess, _ := strings.Cut(line, "=")
	truth, err := calculate(expression)
	if err != nil || strings.ContainsAny(truth, "./") {
		return "", false // A fraction may fairly have been rounded.
	}
	guessed, err := calculate(strings.ReplaceAll(guess, ",", ""))
	return strings.TrimSpace(expression), err == nil && guessed != truth
}

// useTool runs the tool and words the outcome for the model. A mistake is an
// outcome too: the model can read it and try again.
func useTool(expression string) string {
	result, err := calculate(expression)
	if err != nil {
		return clip(expression, 200) + " failed: " + err.Error()
	}
	return clip(expression+" = "+result, maxNoteBytes)
}

// clip shortens text without leaving half a character at the end.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "... (cut short)"
}

func answer(text string) {
	os.Stdout.WriteString(text + "\n")
}

func fail(code int, reason string) {
	os.Stderr.WriteString("hello: " + reason + "\n")
	os.Exit(code)
}
