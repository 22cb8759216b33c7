package gate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// maxListed keeps a result small where a work tree is full of uncommitted files.
const maxListed = 2000

// NewTree describes a commit with differences, given as each path's digest.
func NewTree(head string, differences map[string]string) *result.Tree {
	var files []result.File
	for _, name := range slices.Sorted(maps.Keys(differences)) {
		files = append(files, result.File{Path: name, Digest: differences[name]})
	}
	return &result.Tree{Digest: treeDigest(head, files), Uncommitted: Listed(files)}
}

// Listed returns as many of the files as a result holds.
func Listed(files []result.File) []result.File { return files[:min(len(files), maxListed)] }

func treeDigest(head string, files []result.File) string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%s\n", head)
	for _, file := range files {
		fmt.Fprintf(digest, "%q %s\n", file.Path, file.Digest)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

// generatedBy returns the files that the runs of a commit wrote.
func generatedBy(head string, results []*result.Result) map[result.File]bool {
	generated := map[result.File]bool{}
	for _, res := range results {
		if res.Tree == nil || res.Head != head {
			continue
		}
		for _, file := range res.Tree.Generated {
			generated[file] = true
		}
	}
	return generated
}

// Uncommitted returns the paths in which a result's tree is not its commit, less those that the runs wrote.
func Uncommitted(res *result.Result, runs ...*result.Result) []string {
	if res.Tree == nil {
		return nil
	}
	return differingPaths(res.Tree.Uncommitted, nil, generatedBy(res.Head, runs))
}

func differingPaths(a, b []result.File, generated map[result.File]bool) []string {
	sides := map[result.File]int{}
	for _, file := range slices.Concat(a, b) {
		sides[file]++
	}
	var paths []string
	for file, count := range sides {
		if count == 1 && !generated[file] {
			paths = append(paths, file.Path)
		}
	}
	return xslices.SortedSet(paths)
}

// OfTree returns the results that are not from another work tree of this commit, and a problem for each of the others.
// A result of the first release names no tree, and is kept.
func OfTree(head string, own *result.Tree, results []*result.Result) (kept []*result.Result, problems []message.Message) {
	generated := generatedBy(head, results)
	for _, res := range results {
		if res.Tree == nil || res.Head != head {
			kept = append(kept, res)
		} else if flaw := otherTree(res, own, generated); !flaw.IsZero() {
			problems = append(problems, message.New("the result of %s %s", cmp.Or(res.Shard, res.Device), flaw))
		} else {
			kept = append(kept, res)
		}
	}
	return kept, problems
}

// otherTree says how a result's tree differs from the gate's, if it does.
func otherTree(res *result.Result, own *result.Tree, generated map[result.File]bool) message.Message {
	if res.Tree.Digest == own.Digest {
		return message.None
	}
	remedy := message.New("commit what belongs to the change, have git ignore what does not, and run again")
	isWhole := func(tree *result.Tree) bool { return tree.Digest == treeDigest(res.Head, tree.Uncommitted) }
	if !isWhole(res.Tree) || !isWhole(own) {
		return message.New("is from another work tree than this one; %s", remedy)
	}
	paths := differingPaths(res.Tree.Uncommitted, own.Uncommitted, generated)
	if len(paths) == 0 {
		return message.None
	}
	return message.New("is from a work tree that differs from this one in %s; %s", message.Some(paths, 5), remedy)
}
