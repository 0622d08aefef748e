package hermit

// Named inputs: the first argument, read into a struct.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
)

// A Document is a file that the wearer has read as text.
type Document struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type input struct {
	name     string
	field    reflect.Value
	required bool
}

// ReadInputs fills a struct that has a field for each of the card's inputs, named by its json tag.
// An input is required unless its field is a pointer, is tagged omitempty, or holds a default already.
// Other text than a JSON object of inputs goes to the first field of type string, or else to the first document.
func ReadInputs(into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		return errors.New("ReadInputs needs a pointer to a struct")
	}
	inputs := inputsOf(target.Elem())
	given, err := givenValues(inputs)
	if err != nil {
		return err
	}
	for _, each := range inputs {
		value := string(given[each.name])
		if value == "" || value == "null" {
			if each.required {
				return fmt.Errorf("the input %q is missing; give it in a JSON object as the first argument", each.name)
			}
		} else if err := json.Unmarshal([]byte(value), each.field.Addr().Interface()); err != nil {
			return fmt.Errorf("the input %q does not fit its field: %w", each.name, err)
		}
	}
	return nil
}

func inputsOf(record reflect.Value) (inputs []input) {
	for _, declared := range reflect.VisibleFields(record.Type()) {
		name, options, _ := strings.Cut(declared.Tag.Get("json"), ",")
		field, err := record.FieldByIndexErr(declared.Index)
		if err != nil || !declared.IsExported() || declared.Anonymous || name == "-" {
			continue
		}
		optional := field.Kind() == reflect.Pointer || strings.Contains(options, "omit") || !field.IsZero()
		inputs = append(inputs, input{cmp.Or(name, declared.Name), field, !optional})
	}
	return inputs
}

func givenValues(inputs []input) (given map[string]json.RawMessage, err error) {
	if len(os.Args) < 2 || strings.TrimSpace(os.Args[1]) == "" {
		return nil, nil
	}
	named := json.Unmarshal([]byte(os.Args[1]), &given) == nil && given != nil
	for name := range given {
		named = named && slices.ContainsFunc(inputs, func(each input) bool { return each.name == name })
	}
	if named {
		return given, nil
	}
	return asOtherText(os.Args[1], inputs)
}

func asOtherText(text string, inputs []input) (map[string]json.RawMessage, error) {
	give := func(to input, value any) (map[string]json.RawMessage, error) {
		return map[string]json.RawMessage{to.name: []byte(encode(value))}, nil
	}
	for _, each := range inputs {
		switch each.field.Interface().(type) {
		case string, *string:
			return give(each, text)
		}
	}
	for _, each := range inputs {
		switch document := (Document{each.name, text}); each.field.Interface().(type) {
		case Document, *Document:
			return give(each, document)
		case []Document:
			return give(each, []Document{document})
		}
	}
	return nil, errors.New("the first argument is not a JSON object of this hermit's inputs; see its card for their names")
}
