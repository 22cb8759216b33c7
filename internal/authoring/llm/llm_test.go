package llm

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const key = "key-for-this-test"

func reply(content, reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]string{"content": content}, "finish_reason": reason}}})
	}
}

func TestAsk(t *testing.T) {
	for name, test := range map[string]struct {
		serve http.HandlerFunc
		want  string
	}{
		"plain":    {reply("# A\r\n\r\ntext", "stop"), "# A\n\ntext\n"},
		"wrapped":  {reply("<think>hm</think>\n```markdown\n# A\n```c\nx\n```\n```", "stop"), "# A\n```c\nx\n```\n"},
		"echo":     {reply("# "+key, "stop"), "# [key]\n"},
		"cut off":  {reply("# A", "length"), "was cut off"},
		"empty":    {reply(" ", "stop"), "is empty"},
		"too long": {reply(strings.Repeat("a", maxResponse), "stop"), "over the limit"},
		"not JSON": {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", http.StatusOK) }, "ends in /v1"},
		"refused": {func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.URL.Path+" "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		}, `401 Unauthorized: "/v1/chat/completions Bearer [key]`},
		"moved": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}, "answered 307"},
		"silent": {func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}, "raise --timeout"},
	} {
		server := httptest.NewServer(test.serve)
		endpoint, err := ParseEndpoint(server.URL + "/v1/chat/completions/")
		if err != nil {
			t.Fatal(err)
		}
		client := Client{Endpoint: endpoint, Name: "m", Key: key, Limit: time.Minute}
		if name == "silent" {
			client.Limit = 50 * time.Millisecond
		}
		if answer, err := client.Ask(t.Context(), "hello"); err == nil && answer != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %.200q, %v; want %q", name, answer, err, test.want)
		}
		server.Close()
	}
}

func TestEndpoints(t *testing.T) {
	for text, local := range map[string]bool{"http://localhost:8000/v1": true, "http://[::1]/v1": true, "http://127.0.0.1": true, "https://localhost.invalid/v1": false} {
		if endpoint, err := ParseEndpoint(text); err != nil || IsLocal(endpoint) != local {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range []string{"localhost:8000", "file:///v1", "http://me:secret@localhost", "http://localhost?key=secret"} {
		if _, err := ParseEndpoint(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
