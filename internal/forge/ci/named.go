package ci

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

var apiRoots = map[Forge]string{
	GitHub: "https://api.github.com", GitLab: "https://gitlab.com/api/v4",
	GitCode: "https://api.gitcode.com/api/v5", Gitee: "https://gitee.com/api/v5",
}

// BadVariable is the error of a variable that names a request wrongly.
type BadVariable struct{ error }

// Said returns what it says.
func (e BadVariable) Said() message.Message { return message.Of(e.error) }

// named returns the job that the OPDEV_* variables name, or without them the CI system's own, which may be nil.
func named(getenv func(string) string, own *Job) (*Job, error) {
	value := func(name string) string { return strings.TrimSpace(width.Fold.String(getenv(name))) }
	forge, project, request := Forge(strings.ToLower(value("OPDEV_FORGE"))), strings.Trim(value("OPDEV_PROJECT"), "/"), value("OPDEV_REQUEST")
	if forge == "" && request == "" {
		if own == nil {
			return nil, nil
		}
		return own, own.Check()
	}
	job := &Job{
		CI: OtherCI, Named: true, Proposed: true, Forge: forge, TokenVariable: "OPDEV_TOKEN",
		APIURL:    cmp.Or(value("OPDEV_API_URL"), apiRoots[forge]),
		Project:   strings.TrimSuffix(project, ".git"),
		Request:   int(number(strings.TrimLeft(request, "#!"))),
		Workspace: cmp.Or(getenv("ATOMGIT_WORKSPACE"), getenv("WORKSPACE")),
		// GitCode's run ID is a hash, so it gives no order.
		Run:     cmp.Or(number(getenv("ATOMGIT_RUN_NUMBER")), number(getenv("BUILD_NUMBER")), time.Now().Unix()),
		Attempt: number(getenv("ATOMGIT_RUN_ATTEMPT")),
		URL:     getenv("BUILD_URL"),
	}
	if own != nil {
		job.CI, job.Workspace, job.Run, job.Attempt, job.URL = own.CI, own.Workspace, own.Run, own.Attempt, own.URL
	}
	job.Run, job.URL = cmp.Or(number(value("OPDEV_RUN")), job.Run), cmp.Or(value("OPDEV_RUN_URL"), job.URL)
	switch {
	case apiRoots[forge] == "":
		return nil, BadVariable{message.Errorf("OPDEV_FORGE is %q; set it to github, gitlab, gitcode or gitee", forge)}
	case !strings.Contains(project, "/") || strings.Contains(project, ":"):
		return nil, BadVariable{message.Errorf("OPDEV_PROJECT must be the owner/name of the repository that the request goes into")}
	case job.Request == 0:
		// Taken for a run of a branch, the target's own code would pass for the request.
		return nil, BadVariable{message.Errorf("OPDEV_REQUEST is %q, and must be the number of the pull or merge request; where there is none, leave OPDEV_FORGE unset too", request)}
	}
	return job, nil
}
