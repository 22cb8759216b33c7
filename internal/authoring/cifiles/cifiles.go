// Package cifiles holds the CI files that a maintainer copies into an operator library.
package cifiles

import (
	"cmp"
	"embed"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

//go:embed github gitlab gitcode jenkins
var files embed.FS

// File is one of the CI files.
type File struct {
	// Path is where it belongs in a repository.
	Path     string
	embedded string
}

// The files. GitHubScheduled and GitHubComment are optional additions to GitHub. Jenkins is one stage of a file that the library has.
var (
	GitHub          = File{".github/workflows/opdev.yml", "github/opdev.yml"}
	GitHubScheduled = File{".github/workflows/opdev-scheduled.yml", "github/opdev-scheduled.yml"}
	GitHubComment   = File{".github/workflows/opdev-comment.yml", "github/opdev-comment.yml"}
	GitLab          = File{".gitlab-ci.yml", "gitlab/gitlab-ci.yml"}
	GitCode         = File{".gitcode/workflows/opdev.yml", "gitcode/opdev.yml"}
	Jenkins         = File{"Jenkinsfile", "jenkins/stage.groovy"}
)

// DefaultSource is where the embedded files take opdev from.
const DefaultSource = defaultRepository + "@" + defaultBranch

const (
	defaultRepository = "ascend-opdev/opdev"
	defaultBranch     = "main"
)

// Options fit a file to a library.
type Options struct {
	// Source is opdev's repository on the library's own forge, as OWNER/NAME or OWNER/NAME@REF.
	Source string
	// Branch is the library's default branch.
	Branch string
	// Forge and Project say where the library's requests are, for a CI that does not know. Project is OWNER/NAME.
	Forge, Project string
}

// Render returns the file's content.
func (f File) Render(options Options) ([]byte, error) {
	repository, ref, _ := strings.Cut(cmp.Or(options.Source, DefaultSource), "@")
	ref = cmp.Or(ref, defaultBranch)
	if owner, name, _ := strings.Cut(repository, "/"); owner == "" || name == "" || strings.ContainsFunc(repository+ref, isSpecial) {
		return nil, message.Errorf("%q is not OWNER/NAME@REF, such as %s", options.Source, DefaultSource)
	}
	if strings.ContainsFunc(options.Project, isSpecial) {
		options.Project = ""
	}
	content, err := files.ReadFile(f.embedded)
	return []byte(strings.NewReplacer(
		DefaultSource, repository+"@"+ref,
		defaultRepository+"/opdev@"+defaultBranch, repository+"/opdev@"+ref,
		defaultRepository+".git", repository+".git",
		"ref: "+strconv.Quote(defaultBranch), "ref: "+strconv.Quote(ref),
		"OPDEV_REF: "+strconv.Quote(defaultBranch), "OPDEV_REF: "+strconv.Quote(ref),
		"OPDEV_FORGE = 'gitee'", "OPDEV_FORGE = '"+cmp.Or(options.Forge, "gitee")+"'",
		"OPDEV_PROJECT = 'OWNER/NAME'", "OPDEV_PROJECT = '"+cmp.Or(options.Project, "OWNER/NAME")+"'",
		"branches: ["+defaultBranch+"]", "branches: ["+strconv.Quote(literalFilter(cmp.Or(options.Branch, defaultBranch)))+"]",
	).Replace(string(content))), err
}

// literalFilter escapes the two characters that git allows in a branch's name and that mean more in GitHub's filters.
func literalFilter(branch string) string {
	return strings.NewReplacer("+", `\+`, "!", `\!`).Replace(branch)
}

func isSpecial(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-", r)
}
