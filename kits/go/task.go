package hermit

// What a wearer puts around the user's words: see "Format 2" in docs/formats.md.

import "strings"

// A Task is the first argument, taken apart.
type Task struct {
	Text    string     // What the user gave this time.
	Notes   string     // The notes that came with it, as the wearer worded them.
	Earlier []Exchange // What it follows up, oldest first.
}

// An Exchange is an earlier run's task and its output.
type Exchange struct{ Question, Answer string }

// ReadTask tells the user's newest words from the conversation before them and the notes after them.
func ReadTask(argument string) Task {
	text := withoutNotes(argument)
	task := Task{Text: text, Notes: strings.TrimSpace(argument[len(text):])}
	if conversation, ok := strings.CutPrefix(text, "Earlier question:\n"); ok {
		turns := strings.Split(conversation, "\n\nFollow-up question:\n")
		for i, turn := range turns[:len(turns)-1] {
			question, answer, _ := strings.Cut(turn, "\n\nEarlier answer:\n")
			task.Earlier, task.Text = append(task.Earlier, Exchange{question, answer}), turns[i+1]
		}
	}
	return task
}

// WithNotes is the task as it would be if it followed nothing up.
func (t Task) WithNotes() string {
	if t.Notes == "" {
		return t.Text
	}
	return t.Text + "\n\n" + t.Notes
}

// Context words the latest exchanges for a model, in about limit bytes. It is empty if there are none.
func (t Task) Context(limit int) (text string) {
	for i := len(t.Earlier) - 1; i >= 0; i-- {
		question, answer := opening(t.Earlier[i].Question, limit/4), opening(t.Earlier[i].Answer, limit/2)
		exchange := "Asked before: " + question + "\nAnswered then: " + answer + "\n\n"
		if len(text)+len(exchange) > limit {
			break
		}
		text = exchange + text
	}
	return text
}

// opening cuts by bytes, unlike clip, which would add encoding/json to a plain-text hermit.
func opening(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "... (cut short)"
}

// withoutNotes works from the end, because a note may quote anything but its own fence.
func withoutNotes(text string) string {
	for {
		fence := lastLine(text)
		at := strings.LastIndex(text, ":\n"+fence+"\n")
		if len(fence) < 3 || strings.Trim(fence, `"`) != "" || at < 0 {
			return text
		}
		heading := lastLine(text[:at])
		if !strings.HasPrefix(heading, "Note from ") {
			return text
		}
		text = strings.TrimSuffix(text[:at-len(heading)], "\n\n")
	}
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(text, '\n')+1:]
}
