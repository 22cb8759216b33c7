package gitcode

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters/internal/forge"
)

// answerLimit is above a full page of the longest comments.
const answerLimit = 32 << 20

var errNotFound = message.Errorf("it does not exist, or the token may not see it")

// call makes one request. It sends url.Values as a form and any other content as JSON, and reads the answer if one is wanted.
func (c *Client) call(ctx context.Context, method, path string, content, answer any) error {
	var body []byte
	kind := "application/json"
	if form, isForm := content.(url.Values); isForm {
		body, kind = []byte(form.Encode()), "application/x-www-form-urlencoded"
	} else if content != nil {
		body, _ = json.Marshal(content) // it holds only strings
	}
	request, err := http.NewRequestWithContext(ctx, method, c.root.String()+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", kind)
	if c.token != "" { // not in the address, which errors quote
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return forge.Unanswered(err)
	}
	defer response.Body.Close()
	reader := json.NewDecoder(io.LimitReader(response.Body, answerLimit))
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusal(response, reader)
	}
	if answer != nil {
		if err := reader.Decode(answer); err != nil {
			return forge.Unanswered(message.Errorf("the answer of %s cannot be read: %w", request.URL.Path, err))
		}
	}
	return nil
}

// refusal marks the errors that are worth another try, with the wait that the server asks for.
func refusal(response *http.Response, reader *json.Decoder) error {
	var said struct {
		OnGitCode string `json:"error_message"`
		OnGitee   string `json:"message"`
	}
	_ = reader.Decode(&said) // a gateway answers with a page
	code := response.StatusCode
	err := message.Errorf("%s %s: %d %s", response.Request.Method, response.Request.URL.Path, code, cmp.Or(said.OnGitCode, said.OnGitee, http.StatusText(code)))
	wait := forge.RetryAfter(response.Header)
	switch {
	case code == http.StatusTooManyRequests:
		return &forge.Transient{Err: err, Wait: cmp.Or(wait, time.Minute)}
	case code >= http.StatusInternalServerError:
		return &forge.Transient{Err: err, Wait: wait}
	}
	if kind := kinds[code]; kind != nil {
		return message.Errorf("%w (%w)", err, kind)
	}
	return err
}

var kinds = map[int]error{
	http.StatusUnauthorized: ErrNotAllowed, http.StatusForbidden: ErrNotAllowed, http.StatusNotFound: errNotFound,
	http.StatusBadRequest: ErrRejected, http.StatusRequestEntityTooLarge: ErrRejected, http.StatusUnprocessableEntity: ErrRejected,
	http.StatusTeapot: ErrRejected, // GitCode's firewall
}
