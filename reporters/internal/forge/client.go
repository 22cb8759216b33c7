package forge

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const (
	// PageSize is the most entries that any forge lists in one answer.
	PageSize = 100

	requestLimit = 30 * time.Second
	maxRedirects = 5
)

// ParseRoot returns the address of an API, ending in a slash. Its error does not quote the address, which may hold a password.
func ParseRoot(address string) (*url.URL, error) {
	root, err := url.Parse(strings.TrimRight(address, "/") + "/")
	if err != nil || root.Host == "" {
		return nil, message.Errorf("the API's address is not a URL")
	}
	return root, nil
}

// Unanswered classifies the error of a request that got no response.
func Unanswered(err error) error {
	if errors.Is(err, errRedirect) {
		return err
	}
	return &Transient{Err: err}
}

var errRedirect = message.Errorf("redirect not followed; set the API's address to the one that it redirects to")

// HTTPClient returns a client with a time limit that takes a token to no other host.
// Both libraries would send theirs wherever a redirect points.
func HTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, Timeout: requestLimit, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		// A POST that a redirect turns into a GET would seem to succeed.
		if len(via) > maxRedirects || next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme || next.Method != first.Method {
			return errRedirect
		}
		return nil
	}}
}
