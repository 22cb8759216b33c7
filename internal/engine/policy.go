package engine

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/ascend-opdev/opdev/internal/change"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/view"
)

// Open returns the project in a tree, under the tree's own configuration. The disk may be nil.
func Open(files *view.Tree, disk fs.FS) (*project.Project, error) {
	cfg, err := config.Load(files, RuleIDs())
	if err != nil {
		return nil, err
	}
	p := project.New(files, cfg)
	p.Disk = disk
	return p, nil
}

// UnderOwnPolicy compares one head with each of its bases, under the head's configuration.
func UnderOwnPolicy(deltas []view.Delta, disk fs.FS) ([]*change.Change, error) {
	head, err := Open(deltas[0].Head, disk)
	if err != nil {
		return nil, err
	}
	changes := make([]*change.Change, len(deltas))
	for i, delta := range deltas {
		changes[i] = change.New(delta, head)
	}
	return changes, nil
}

// UnderBasePolicy compares a head with its base, under the base's policy. Where the base has no valid
// file and the head's therefore applies, the notice says so.
func UnderBasePolicy(delta view.Delta) (c *change.Change, notice string, err error) {
	cfg, err := config.Load(delta.Head, RuleIDs())
	if err != nil {
		return nil, "", err
	}
	base, err := config.Load(delta.Base, RuleIDs())
	switch {
	case errors.As(err, new(*config.Error)):
		notice = fmt.Sprintf("the base's configuration is not valid (%v), so the change's own applies", err)
	case err != nil:
		return nil, "", err
	case delta.Base.Has(config.FileName):
		cfg = cfg.Against(base)
	case delta.Head.Has(config.FileName):
		notice = "the base has no " + config.FileName + ", so the change's own applies"
	}
	return change.New(delta, project.New(delta.Head, cfg)), notice, nil
}
