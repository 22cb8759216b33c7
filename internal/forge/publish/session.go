// Package publish decides what a CI job believes of its request and what it posts there, whichever the forge.
// Trouble with a forge is a warning: it never turns a verdict into a pass.
package publish

import (
	"fmt"
	"io"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/forge/ci"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/reporters"
)

// Session is one command's dealings with its CI job and its forge. Outside CI its job is empty, and it does nothing.
type Session struct {
	ci.Job
	// Stale says why the checkout can no longer stand for the request.
	Stale error

	getenv         func(string) string
	stdout, stderr io.Writer
	language       message.Language
	publisher      Publisher
	// offline says why nothing can be sent through the publisher.
	offline error

	repo *git.Repo
	// isProposal means that the checkout is what the job's status would speak for.
	isProposal bool
	// moved means that the request has a newer commit, whose run has the say.
	moved bool
	// withheld says why no status may be set.
	withheld message.Message
}

// Open finds the surrounding job.
func Open(getenv func(string) string, stdout, stderr io.Writer) (*Session, error) {
	s := &Session{getenv: getenv, stdout: stdout, stderr: stderr}
	job, err := ci.Detect(getenv)
	if job != nil {
		s.Job = *job
		s.publisher, s.offline = forges[job.Forge](&s.Job, getenv)
	}
	return s, err
}

// InCI reports whether there is a job.
func (s *Session) InCI() bool { return s.CI != "" }

func (s *Session) say(m message.Message) { fmt.Fprintln(s.stderr, m.In(s.language)) }

// warn prints trouble with the forge, if there is any.
func (s *Session) warn(trouble message.Message, cause error) {
	if cause == nil {
		return
	}
	// A server's answer may quote the request, and may be a whole page.
	words := fmt.Sprintf("%s: %.600s", trouble.In(s.language), s.redact(message.Of(cause).In(s.language)))
	warning := []checks.Finding{{Rule: "opdev", Severity: checks.Warning, Message: words}}
	if s.CI == ci.GitHubActions {
		_ = reporters.Annotations(s.stderr, warning) // there is nowhere else to say it
	} else {
		_ = reporters.FindingsTextIn(s.stderr, warning, false, string(s.language))
	}
}

func (s *Session) warnUnpublished(what message.Message, cause error) {
	s.warn(message.New("could not publish %s, which leaves the verdict as it is", what), cause)
}

// secret drops the line break with which a token is often pasted.
func secret(getenv func(string) string, variable string) string {
	return strings.TrimSpace(getenv(variable))
}

// shortestToken keeps a placeholder such as "x" from blanking out ordinary words.
const shortestToken = 8

func (s *Session) redact(text string) string {
	for _, variable := range []string{s.TokenVariable, "GITHUB_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN", "ATOMGIT_TOKEN"} {
		if token := secret(s.getenv, variable); len(token) >= shortestToken {
			text = strings.ReplaceAll(text, token, "[hidden]")
		}
	}
	return text
}
