// Package llm asks an OpenAI-compatible endpoint for text.
package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// maxResponse is far more than any document takes.
const maxResponse = 4 << 20

// Client is one model at one endpoint.
type Client struct {
	// Endpoint is the base URL, such as http://localhost:8000/v1.
	Endpoint *url.URL
	Name     string
	// Key may be empty. No error or answer holds it.
	Key   string
	Limit time.Duration
}

// ParseEndpoint reads a base URL. Its error does not repeat the text, which may hold a password.
func ParseEndpoint(text string) (*url.URL, error) {
	endpoint, err := url.Parse(strings.TrimSpace(text))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.Host == "" || endpoint.User != nil || endpoint.RawQuery != "" {
		return nil, message.Errorf("the endpoint must be a base URL such as http://localhost:8000/v1, without a password or a query")
	}
	endpoint.Path = strings.TrimSuffix(strings.TrimSuffix(endpoint.Path, "/"), "/chat/completions")
	return endpoint, nil
}

// IsLocal reports whether an endpoint is on this machine.
func IsLocal(endpoint *url.URL) bool {
	address, err := netip.ParseAddr(endpoint.Hostname())
	return endpoint.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// Ask returns the model's answer as a Markdown document.
func (c Client) Ask(ctx context.Context, prompt string) (string, error) {
	body, err := c.post(ctx, prompt)
	if err != nil {
		return "", err
	}
	var reply struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(body, &reply) != nil || len(reply.Choices) == 0 {
		return "", message.Errorf("%s did not answer as an OpenAI-compatible endpoint does: %s; check the URL, which usually ends in /v1", c.Endpoint, c.excerpt(body))
	}
	switch answer, reason := document(reply.Choices[0].Message.Content), reply.Choices[0].FinishReason; {
	case reason == "length" || reason == "content_filter":
		return "", message.Errorf("the answer of %s was cut off (%s); raise the server's limit, or try another model", c.Name, reason)
	case answer == "":
		return "", message.Errorf("the answer of %s is empty; try again, or try another model", c.Name)
	default:
		return c.redact(answer) + "\n", nil
	}
}

func (c Client) post(ctx context.Context, prompt string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Limit)
	defer cancel()
	question, err := json.Marshal(map[string]any{"model": c.Name, "messages": []map[string]string{{"role": "user", "content": prompt}}})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Endpoint.JoinPath("chat/completions").String(), bytes.NewReader(question))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	// A redirect would take the sources to a place that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, c.unlessLate(err, message.Errorf("could not reach the model: %s; check the endpoint", c.redact(err.Error())))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	switch {
	case err != nil:
		return nil, c.unlessLate(err, message.Errorf("the answer of %s broke off: %s; try again", c.Endpoint, c.redact(err.Error())))
	case response.StatusCode != http.StatusOK:
		return nil, message.Errorf("%s answered %d %s: %s; check the endpoint, the model's name and the key", c.Endpoint, response.StatusCode, http.StatusText(response.StatusCode), c.excerpt(body))
	case len(body) > maxResponse:
		return nil, message.Errorf("the answer of %s is over the limit of %d MiB; try another model", c.Endpoint, maxResponse>>20)
	}
	return body, nil
}

// unlessLate returns the trouble, unless its cause is the time limit.
func (c Client) unlessLate(cause, trouble error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		return message.Errorf("%s did not answer within %s; raise --timeout", c.Endpoint, c.Limit)
	}
	return trouble
}

// redact leaves alone the short words that stand in for a key on servers that need none.
func (c Client) redact(text string) string {
	if len(c.Key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, c.Key, "[key]")
}

func (c Client) excerpt(body []byte) string { return fmt.Sprintf("%.300q", c.redact(string(body))) }

// document removes what models put around one: their reasoning, and a fence.
func document(answer string) string {
	if _, after, thought := strings.Cut(answer, "</think>"); thought {
		answer = after
	}
	answer = strings.TrimSpace(strings.ReplaceAll(answer, "\r\n", "\n"))
	first, rest, _ := strings.Cut(answer, "\n")
	if language := strings.TrimLeft(first, "`"); language != first && (language == "markdown" || language == "md" || language == "") {
		if inside, closed := strings.CutSuffix(rest, strings.TrimSuffix(first, language)); closed {
			return strings.TrimSpace(inside)
		}
	}
	return answer
}
