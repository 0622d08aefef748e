// An ordinary ADK agent. Only its Model makes it a hermit.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"google.golang.org/adk/agent"
	"google.golang.org/adk/agent/llmagent"
	"google.golang.org/adk/runner"
	"google.golang.org/adk/session"
	"google.golang.org/adk/tool"
	"google.golang.org/adk/tool/functiontool"
	"google.golang.org/genai"

	"hermit/adk"
)

type passage struct {
	Text string `json:"text"`
}

type count struct {
	Words int `json:"words"`
}

func countWords(_ tool.Context, given passage) (count, error) {
	return count{len(strings.Fields(given.Text))}, nil
}

func main() {
	counter := must(llmagent.New(llmagent.Config{
		Name:        "counter",
		Model:       adk.Model{},
		Instruction: "Count with the tool.",
		Tools: []tool.Tool{must(functiontool.New(
			functiontool.Config{Name: "count_words", Description: "Counts the words of a text."}, countWords,
		))},
		OutputSchema: &genai.Schema{
			Type:       genai.TypeObject,
			Properties: map[string]*genai.Schema{"total": {Type: genai.TypeInteger}},
			Required:   []string{"total"},
		},
		GenerateContentConfig: &genai.GenerateContentConfig{Temperature: genai.Ptr[float32](0.2)},
	}))

	ctx, sessions := context.Background(), session.InMemoryService()
	chat := must(sessions.Create(ctx, &session.CreateRequest{AppName: "counter", UserID: "wearer"})).Session
	run := must(runner.New(runner.Config{AppName: "counter", Agent: counter, SessionService: sessions}))
	task := genai.NewContentFromText(strings.Join(os.Args[1:], " "), genai.RoleUser)
	for event, err := range run.Run(ctx, chat.UserID(), chat.ID(), task, agent.RunConfig{}) {
		if must(event, err).IsFinalResponse() && event.Content != nil {
			fmt.Println(event.Content.Parts[0].Text)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
