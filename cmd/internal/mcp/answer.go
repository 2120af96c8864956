package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

// The keys of a result's _meta, which has its error and its notices as data.
const (
	errorKey   = "kangentic/error"
	noticesKey = "kangentic/notices"
)

// success gives the result as JSON, and what a person would have read on standard error as a second text.
func success(out any, notices []advisedNotice) (*sdk.CallToolResult, error) {
	var text strings.Builder
	if err := api.WriteJSON(&text, out); err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(text.String())}}}
	if len(notices) > 0 {
		lines := api.Map(notices, advisedNotice.String)
		result.Content = append(result.Content, &sdk.TextContent{Text: strings.Join(lines, "\n")})
		result.Meta = sdk.Meta{noticesKey: notices}
	}
	return result, nil
}

func failure(problem advisedProblem, notices []advisedNotice) *sdk.CallToolResult {
	result := &sdk.CallToolResult{
		IsError: true,
		Content: []sdk.Content{&sdk.TextContent{Text: problem.Message}},
		Meta:    sdk.Meta{errorKey: problem},
	}
	if len(notices) > 0 {
		result.Meta[noticesKey] = notices
	}
	return result
}

// markInvalidArguments gives a kind to the refusal of arguments that break a tool's schema.
// The SDK makes that result itself, and only its results hold an error value.
func markInvalidArguments(result sdk.Result) {
	refusal, ok := result.(*sdk.CallToolResult)
	if !ok || refusal == nil || refusal.GetError() == nil {
		return
	}
	if refusal.Meta == nil {
		refusal.Meta = sdk.Meta{}
	}
	refusal.Meta[errorKey] = api.Problem{Message: refusal.GetError().Error(), Kind: schema.ErrorInvalid}
}
