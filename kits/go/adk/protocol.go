package adk

// ADK's requests and replies in the contract's JSON protocol.

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"google.golang.org/adk/model"
	"google.golang.org/genai"
)

type call struct {
	Name string         `json:"name"`
	Args map[string]any `json:"args"`
}

type message struct {
	Role    string `json:"role"`
	Name    string `json:"name,omitempty"`
	Content string `json:"content,omitempty"`
	Call    *call  `json:"function_call,omitempty"`
	Calls   []call `json:"function_calls,omitempty"`
}

type declaration struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  any    `json:"parameters,omitempty"`
}

type request struct {
	System         string            `json:"system"`
	Messages       []message         `json:"messages"`
	Tools          []declaration     `json:"tools,omitempty"`
	ToolChoice     *genai.ToolConfig `json:"tool_choice,omitempty"`
	SeveralCalls   bool              `json:"parallel_tool_calls,omitempty"`
	Temperature    *float32          `json:"temperature,omitempty"`
	MaxTokens      int32             `json:"max_tokens,omitempty"`
	ResponseSchema any               `json:"response_schema,omitempty"`
}

type reply struct {
	Text  string `json:"text"`
	Call  *call  `json:"function_call"`
	Calls []call `json:"function_calls"`
}

func newRequest(asked *model.LLMRequest) (request, error) {
	config := cmp.Or(asked.Config, &genai.GenerateContentConfig{})
	sent := request{
		System:         words(config.SystemInstruction),
		ToolChoice:     config.ToolConfig,
		Temperature:    config.Temperature,
		MaxTokens:      config.MaxOutputTokens,
		ResponseSchema: schema(config.ResponseJsonSchema, config.ResponseSchema),
	}
	if sent.ResponseSchema == nil && config.ResponseMIMEType == "application/json" {
		sent.ResponseSchema = struct{}{} // Any JSON.
	}
	for _, tool := range config.Tools {
		if !reflect.DeepEqual(tool, &genai.Tool{FunctionDeclarations: tool.FunctionDeclarations}) {
			return sent, errors.New("a hermit cannot use Gemini's built-in tools, such as its search; give it a function tool")
		}
		for _, each := range tool.FunctionDeclarations {
			parameters := schema(each.ParametersJsonSchema, each.Parameters)
			sent.Tools = append(sent.Tools, declaration{each.Name, each.Description, parameters})
		}
	}
	sent.SeveralCalls = len(sent.Tools) > 0
	for _, content := range asked.Contents {
		more, err := messages(content)
		if err != nil {
			return sent, err
		}
		sent.Messages = append(sent.Messages, more...)
	}
	return sent, nil
}

// schema returns whichever of genai's two forms is set, or nil.
func schema(plain any, typed *genai.Schema) any {
	if plain == nil && typed != nil {
		return typed
	}
	return plain
}

// messages gives the content's results first, since they must follow their calls.
func messages(content *genai.Content) ([]message, error) {
	if content == nil {
		return nil, nil
	}
	var all []message
	said := message{Role: "user", Content: words(content)}
	if content.Role == genai.RoleModel {
		said.Role = "assistant"
	}
	for _, part := range content.Parts {
		switch {
		case part.InlineData != nil || part.FileData != nil:
			return nil, errors.New("a hermit's model takes no images or files; give it their text")
		case part.FunctionCall != nil:
			said.Calls = append(said.Calls, call{part.FunctionCall.Name, part.FunctionCall.Args})
		case part.FunctionResponse != nil:
			result, err := json.Marshal(part.FunctionResponse.Response)
			if err != nil {
				return nil, err
			}
			all = append(all, message{Role: "tool", Name: part.FunctionResponse.Name, Content: string(result)})
		}
	}
	if len(said.Calls) == 1 { // The form that every host knows.
		said.Call, said.Calls = &said.Calls[0], nil
	}
	if said.Content != "" || said.Call != nil || said.Calls != nil {
		all = append(all, said)
	}
	return all, nil
}

func words(content *genai.Content) string {
	var texts []string
	for _, part := range cmp.Or(content, &genai.Content{}).Parts {
		if part.Text != "" && !part.Thought {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r reply) parts() (parts []*genai.Part) {
	if r.Call == nil {
		return []*genai.Part{genai.NewPartFromText(r.Text)}
	}
	if len(r.Calls) == 0 {
		r.Calls = []call{*r.Call}
	}
	for _, each := range r.Calls {
		parts = append(parts, genai.NewPartFromFunctionCall(each.Name, each.Args))
	}
	return parts
}
