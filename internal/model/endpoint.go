package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"shellmem/internal/ui"
)

type chatRequest struct {
	Model          string         `json:"model"`
	Messages       []chatMessage  `json:"messages"`
	MaxTokens      int            `json:"max_tokens"` // Ollama ignores max_completion_tokens
	ResponseFormat responseFormat `json:"response_format"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// responseFormat is in the nested form, the only one that both Ollama and llama.cpp enforce.
type responseFormat struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name   string          `json:"name"`
		Schema json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

type chatResponse struct {
	Choices []struct {
		Message      chatMessage `json:"message"`
		FinishReason string      `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		PromptTokens int `json:"prompt_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

func (c *Client) apiKey() (string, error) {
	if c.config.APIKeyEnv == "" {
		return "", nil
	}
	if key := c.home.Getenv(c.config.APIKeyEnv); key != "" {
		return key, nil
	}
	return "", fmt.Errorf("$%s, which model.api_key_env names, is not set", c.config.APIKeyEnv)
}

// chatURL accepts a server's address, its /v1 base, or the whole path.
func chatURL(endpoint string) string {
	base := strings.TrimSuffix(strings.TrimRight(endpoint, "/"), "/chat/completions")
	if strings.Count(base, "/") == 2 && !strings.HasSuffix(endpoint, "/chat/completions") {
		base += "/v1"
	}
	return base + "/chat/completions"
}

func (c *Client) post(ctx context.Context, q question) (string, error) {
	key, err := c.apiKey()
	if err != nil {
		return "", err
	}
	// One message: given several, Ollama silently drops those that do not fit.
	chat := chatRequest{Model: c.config.Name, Messages: []chatMessage{{"user", q.prompt}}, MaxTokens: min(c.config.Window/4, 4096)}
	chat.ResponseFormat.Type = "json_schema"
	chat.ResponseFormat.JSONSchema.Name, chat.ResponseFormat.JSONSchema.Schema = "claims", q.schema
	body, err := json.Marshal(chat)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, chatURL(c.config.Endpoint), bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// A redirect would send the session to a host that nobody configured.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", passing{fmt.Errorf("the model cannot be reached: %w", err)}
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, longestAnswer)); err != nil {
		return "", passing{fmt.Errorf("reading the model's answer: %w", err)}
	}
	var reply chatResponse
	malformed := json.Unmarshal(body, &reply)
	if status := response.StatusCode; status != http.StatusOK {
		message := cmp.Or(reply.Error.Message, string(body))
		if key != "" {
			message = strings.ReplaceAll(message, key, "…")
		}
		err = fmt.Errorf("the model answered %s: %s", response.Status, ui.Line(message, 200))
		switch {
		case bytes.Contains(body, []byte("exceed_context_size")), bytes.Contains(body, []byte("context_length_exceeded")):
			return "", fmt.Errorf("%w: %w", errTooLong, err)
		case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
			return "", passing{err}
		}
		return "", err
	}
	switch {
	case malformed != nil || len(reply.Choices) == 0:
		return "", fmt.Errorf("%w: it is no chat completion", ErrNonsense)
	case reply.Usage.PromptTokens >= c.config.Window:
		return "", errTooLong // Ollama has cut the prompt to fit, without saying so
	case reply.Choices[0].FinishReason == "length":
		return "", fmt.Errorf("%w: it was cut short", ErrNonsense)
	}
	return reply.Choices[0].Message.Content, nil
}
