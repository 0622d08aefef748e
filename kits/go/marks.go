package hermit

// Questions, files and progress. Each is a marked line on stderr: see docs/forms.md.

import (
	"errors"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

// Progress shows what the hermit is doing. It is no part of the answer.
func Progress(text string) { mark("progress", encode(map[string]string{"text": text})) }

// Save hands back a file. The same name again replaces it.
func Save[Content ~string | ~[]byte](name string, content Content) {
	file := map[string]any{"name": name}
	if text := string(content); utf8.ValidString(text) {
		file["text"] = text
	} else {
		file["base64"] = []byte(content)
	}
	mark("file", encode(file))
}

// Ask waits for the person's answer, which is one of the choices if there are any. The card needs "asks": true.
func Ask(question string, choices ...string) (string, error) {
	asked := struct {
		Text    string   `json:"text"`
		Choices []string `json:"choices,omitempty"`
	}{question, choices}
	for {
		mark("ask", encode(asked))
		answer, ok := readLine()
		if !ok {
			return "", errors.New(`a question got no answer; give the card "asks": true, or answer on stdin`)
		}
		if len(choices) == 0 || slices.Contains(choices, answer) {
			return answer, nil
		}
		// A stock host passes on whatever was typed.
		for _, choice := range choices {
			if strings.EqualFold(choice, strings.TrimSpace(answer)) {
				return choice, nil
			}
		}
	}
}

// readLine takes a byte at a time, which leaves the next answer in a pipe.
func readLine() (string, bool) {
	var line []byte
	var next [1]byte
	for {
		read, _ := os.Stdin.Read(next[:])
		if read == 0 || next[0] == '\n' {
			text := strings.TrimSuffix(string(line), "\r")
			return strings.ReplaceAll(text, "\u2028", "\n"), read > 0 || len(line) > 0
		}
		line = append(line, next[0])
	}
}

func mark(kind, body string) { os.Stderr.WriteString("\x1ehermit:" + kind + " " + body + "\n") }
