package hermit

// The typed result: JSON for programs, and Markdown for people.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Return gives the result to programs as JSON, and prints it as the answer:
// a string as it is, a fmt.Stringer by its method, and anything else as a Markdown list.
func Return(result any) error {
	data, err := json.Marshal(result)
	if err != nil {
		return fmt.Errorf("the result cannot be written as JSON: %w", err)
	}
	mark("data", string(data))
	var answer string
	if worded, ok := result.(fmt.Stringer); ok {
		answer = worded.String()
	} else {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		answer, _ = outline(decoder)
	}
	_, err = fmt.Println(strings.TrimSuffix(answer, "\n"))
	return err
}

// outline words the next value. It reads tokens, as a map would lose the order of a struct's fields.
func outline(decoder *json.Decoder) (text string, isList bool) {
	token, _ := decoder.Token()
	opening, nested := token.(json.Delim)
	if token == nil {
		return "(none)", false
	} else if !nested {
		return fmt.Sprint(token), false
	}
	var items []string
	for decoder.More() {
		var label string
		if opening == '{' {
			name, _ := decoder.Token()
			label = fmt.Sprintf("**%s:**", name)
		}
		item, isList := outline(decoder)
		if label != "" && isList {
			label += "\n"
		} else if label != "" {
			label += " "
		}
		items = append(items, "- "+strings.ReplaceAll(label+item, "\n", "\n  "))
	}
	decoder.Token()
	if items == nil {
		return "(none)", false
	}
	return strings.Join(items, "\n"), true
}
