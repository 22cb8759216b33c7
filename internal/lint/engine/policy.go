package engine

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/project/change"
	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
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
	changes := xslices.Map(deltas, func(delta view.Delta) *change.Change { return change.New(delta, head) })
	return changes, nil
}

// UnderBasePolicy compares a head with its base, under the base's policy. Where the base has no valid file, the head's
// applies, without its excuses for what the change touches. The notice says what does not apply as one would expect.
func UnderBasePolicy(delta view.Delta) (c *change.Change, notice message.Message, err error) {
	cfg, err := config.Load(delta.Head, RuleIDs())
	if err != nil {
		return nil, message.None, err
	}
	var remarks []message.Message
	base, err := config.Load(delta.Base, RuleIDs())
	isFirst := err != nil || !delta.Base.Has(config.FileName) && delta.Head.Has(config.FileName)
	switch {
	case errors.As(err, new(*config.Error)):
		remarks = append(remarks, message.New("the base's configuration is not valid (%v), so the change's own applies", err))
		base = config.Salvage(delta.Base, RuleIDs())
	case err != nil:
		return nil, message.None, err
	case isFirst:
		remarks = append(remarks, message.New("the base has no "+config.FileName+", so the change's own applies"))
	}
	if hiding := hidingGlobs(delta, cfg, base); len(hiding) > 0 {
		cfg.Operators = slices.DeleteFunc(cfg.Operators, func(glob string) bool { return slices.Contains(hiding, glob) })
		remarks = append(remarks, message.New("%s under operators would part an operator from its cases, and applies only after the merge", strings.Join(hiding, ", ")))
	}
	if !isFirst {
		return change.New(delta, project.New(delta.Head, cfg.Against(base))), message.Join("; ", remarks...), nil
	}
	cfg, withheld := cfg.First(floorOf(base), touchedUnder(delta, cfg))
	if len(withheld) > 0 {
		remarks = append(remarks, message.New("it excuses nothing that the same change touches, so there it applies without: %s; for that to count, merge %s first, on its own",
			strings.Join(withheld, ", "), config.FileName))
	}
	return change.New(delta, project.New(delta.Head, cfg)), message.Join("; ", remarks...), nil
}
