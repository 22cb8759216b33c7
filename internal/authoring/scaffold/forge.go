package scaffold

import (
	"net/url"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/authoring/cifiles"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// The values of --forge. Gitee's own CI has no file, so it gets the stage for Jenkins.
const (
	GitHub  = "github"
	GitLab  = "gitlab"
	GitCode = "gitcode"
	Gitee   = "gitee"
	Jenkins = "jenkins"
)

// hosts has the words by which a host's name shows its forge.
var hosts = []struct{ word, forge string }{{"gitlab", GitLab}, {"github", GitHub}, {"gitcode", GitCode}, {"atomgit", GitCode}, {"gitee", Gitee}}

// Forge goes by the host in origin's address, else by the CI files that are there. It fails for a host that it does not know.
func Forge(p *project.Project, origin string) (string, error) {
	address := parseRemote(origin)
	switch forge := forgeAt(address); {
	case forge != "":
		return forge, nil
	case p.Files.Has(cifiles.GitLab.Path):
		return GitLab, nil
	case p.Files.HasDir(".gitcode/workflows"):
		return GitCode, nil
	case p.Files.HasDir(".github/workflows"), address.Hostname() == "":
		return GitHub, nil
	}
	return "", message.Errorf("origin is on %s, which opdev does not know; pass --forge with github, gitlab, gitcode, gitee, jenkins or none", address.Hostname())
}

func forgeAt(address *url.URL) string {
	for _, host := range hosts {
		if strings.Contains(strings.ToLower(address.Hostname()), host.word) {
			return host.forge
		}
	}
	return ""
}

// Remote returns the forge and the owner/name in origin's address, as far as that shows them.
func Remote(origin string) (forge, repository string) {
	address := parseRemote(origin)
	if address.Hostname() == "" {
		return "", ""
	}
	return forgeAt(address), strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git")
}

// parseRemote reads a URL, or git's short form USER@HOST:PATH. A folder has no host.
func parseRemote(address string) *url.URL {
	if !strings.Contains(address, "://") && strings.Contains(address, ":") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	if parsed, err := url.Parse(address); err == nil {
		return parsed
	}
	return &url.URL{}
}

func addPipeline(draft *authoring.Draft, p *project.Project, options Options) error {
	file, wanted := map[string]cifiles.File{
		GitHub: cifiles.GitHub, GitLab: cifiles.GitLab, GitCode: cifiles.GitCode, Gitee: cifiles.Jenkins, Jenkins: cifiles.Jenkins,
	}[options.Forge]
	if !wanted {
		return nil
	}
	if options.Forge == Gitee {
		options.CI.Forge = Gitee
	}
	content, err := file.Render(options.CI)
	switch {
	case err != nil:
		return err
	case file == cifiles.Jenkins:
		draft.Notes = append(draft.Notes, message.New("add this stage to your Jenkins pipeline; any other CI needs the same variables and commands:\n\n%s", content))
	case file != cifiles.GitLab || !p.Files.Has(file.Path):
		draft.Files = append(draft.Files, authoring.File{Path: file.Path, Text: string(content), Optional: true})
	case !p.Mentions(file.Path, "/opdev@"): // this one file is the whole of a project's pipeline, so not even --force replaces it
		draft.Notes = append(draft.Notes, message.New("%s is yours; add this to it, or to its include list:\n\n%s", file.Path, content))
	}
	return nil
}
