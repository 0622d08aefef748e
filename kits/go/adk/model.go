// Package adk lets an agent of Google's Agent Development Kit think with its wearer's model.
package adk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"google.golang.org/adk/model"
	"google.golang.org/genai"

	"hermit"
)

// Model is the wearer's model, whichever that is. Give it as an agent's Model.
type Model struct{}

var _ model.LLM = Model{}

func (Model) Name() string { return "wearer" }

// GenerateContent makes one call of infer. A stream comes in one piece.
func (Model) GenerateContent(ctx context.Context, asked *model.LLMRequest, _ bool) iter.Seq2[*model.LLMResponse, error] {
	return func(yield func(*model.LLMResponse, error) bool) { yield(generate(ctx, asked)) }
}

func generate(ctx context.Context, asked *model.LLMRequest) (*model.LLMResponse, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sent, err := newRequest(asked)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(sent)
	if err != nil {
		return nil, fmt.Errorf("the conversation cannot be written as JSON: %w", err)
	}
	if len(text) > hermit.BufferBytes {
		return nil, errors.New("the conversation does not fit the buffer; shorten the task or the tools' results")
	}
	var answered reply
	if json.Unmarshal([]byte(hermit.Infer(string(text))), &answered) != nil {
		return nil, errors.New("the reply is not JSON; wear this hermit with a host that speaks the JSON protocol")
	}
	content := genai.NewContentFromParts(answered.parts(), genai.RoleModel)
	return &model.LLMResponse{Content: content, TurnComplete: true, FinishReason: genai.FinishReasonStop}, nil
}
