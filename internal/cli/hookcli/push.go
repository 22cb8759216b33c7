package hookcli

import (
	"bufio"
	"errors"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/lint/engine"
	"github.com/ascend-opdev/opdev/internal/repo/git"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// pushedRef is a ref on its way to a remote. An ID of zeros means that it does not exist on that side.
type pushedRef struct{ name, local, remote string }

// mayBeNoCommit reports whether git lets the ref point at a file or a folder, as it does a tag.
func (r pushedRef) mayBeNoCommit() bool {
	return strings.HasPrefix(r.name, "refs/") && !strings.HasPrefix(r.name, "refs/heads/")
}

func pushedRefs(app *cli.App) ([]pushedRef, error) {
	// pre-commit and prek read git's list themselves, and pass on one ref.
	if name := app.Getenv("PRE_COMMIT_LOCAL_BRANCH"); name != "" || app.Getenv("PRE_COMMIT_TO_REF") != "" {
		if to := app.Getenv("PRE_COMMIT_TO_REF"); to != "" {
			return []pushedRef{{name, to, app.Getenv("PRE_COMMIT_FROM_REF")}}, nil
		}
		return []pushedRef{{name: name, local: name}}, nil
	}
	var refs []pushedRef
	lines := bufio.NewScanner(app.Stdin)
	for lines.Scan() {
		// The local ref is as the user typed it, and may hold spaces.
		switch fields := strings.Fields(lines.Text()); {
		case len(fields) >= 4:
			last := fields[len(fields)-3:]
			refs = append(refs, pushedRef{name: last[1], local: last[0], remote: last[2]})
		case len(fields) > 0:
			return nil, cli.Usagef("--push reads what git gives a pre-push hook, not %q", lines.Text())
		}
	}
	return refs, lines.Err()
}

// checkPush checks what each pushed ref adds to the commits that the remote is known to have.
func checkPush(app *cli.App, repo *git.Repo, since string) (*engine.Report, error) {
	refs, err := pushedRefs(app)
	if err != nil {
		return nil, err
	}
	whole := &engine.Report{}
	var seen []string
	for _, ref := range refs {
		if strings.Trim(ref.local, "0") == "" {
			continue
		}
		tip, err := repo.Resolve(ref.local)
		switch {
		case errors.Is(err, git.ErrUnknownRevision) && ref.mayBeNoCommit(), err == nil && slices.Contains(seen, tip):
			continue
		case err != nil:
			return nil, message.Errorf("could not check %s: %w", ref.name, err)
		}
		seen = append(seen, tip)
		report, err := checkTip(repo, tip, ref.remote, since)
		if err != nil {
			return nil, err
		}
		if len(report.Findings)+len(report.Problems) > 0 {
			app.Say("opdev-hook: %s at %.10s has findings that the remote does not", ref.name, tip)
		}
		whole.Append(report)
	}
	return whole, nil
}

func checkTip(repo *git.Repo, tip, remote, since string) (*engine.Report, error) {
	bases, err := repo.Published(tip, remote)
	if err == nil && len(bases) == 0 {
		bases, err = repo.Published(tip, since)
	}
	if err != nil {
		return nil, err
	}
	deltas, err := repo.Between(bases, tip)
	if err != nil {
		return nil, err
	}
	changes, err := engine.UnderOwnPolicy(deltas, nil)
	if err != nil {
		return nil, err
	}
	return engine.Introduced(changes, engine.Options{}), nil
}
