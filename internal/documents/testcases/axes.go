package testcases

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

var orderWords = []string{"顺序", "每项", "依次", "order", "each entry", "each shape", "each tuple"}

// axes finds the names for the numbers of a shape: a list such as "[B,H,K]" in a comment or a note on the
// shapes, else the targets of "b, h, k = shape". All shapes must have that many numbers.
func (d *Document) axes() []string {
	rank := 0
	for _, entry := range d.Entries() {
		if entry.Shape != nil && rank != 0 && len(entry.Shape) != rank {
			return nil
		}
		rank = max(rank, len(entry.Shape))
	}
	if rank < 2 {
		return nil
	}
	var noted, unpacked []string
	for _, block := range d.Markdown.Blocks {
		inLists := block.Kind == markdown.Code && strings.Contains(block.Text, TestShapes)
		for _, line := range block.Lines() {
			code, comment, _ := strings.Cut(markdown.Fold(line), "#")
			if targets, ok := strings.CutSuffix(strings.TrimSpace(code), "= shape"); ok && unpacked == nil {
				unpacked = names(strings.Trim(targets, "() "), rank)
			}
			switch {
			case inLists && strings.TrimSpace(code) == "":
				if found := listOfNames(comment, rank); found != nil {
					return found
				}
			case block.Kind == markdown.Prose && noted == nil && markdown.Mentions(line, orderWords...):
				noted = listOfNames(line, rank)
			}
		}
	}
	if noted != nil {
		return noted
	}
	return unpacked
}

func listOfNames(text string, count int) []string {
	start := -1
	for i, c := range text {
		if c == '(' || c == '[' {
			start = i + 1
		} else if (c == ')' || c == ']') && start >= 0 {
			if found := names(text[start:i], count); found != nil {
				return found
			}
			start = -1
		}
	}
	return nil
}

func names(list string, count int) []string {
	parts := strings.Split(strings.ReplaceAll(list, " ", ""), ",")
	if len(parts) != count || slices.ContainsFunc(parts, func(name string) bool {
		return !markdown.IsIdentifier(name) || markdown.Mentions(name, "category", "desc", "shape")
	}) {
		return nil
	}
	return parts
}

// PassesShapeWhole reports whether the document's code makes a tensor of a case's shape, as torch.randn(shape) does.
func (d *Document) PassesShapeWhole() bool {
	return slices.ContainsFunc(d.Fences, func(fence Fence) bool {
		code := strings.ReplaceAll(fence.Code, "(*shape", "(shape")
		return slices.ContainsFunc([]string{"randn", "rand", "empty", "full", "zeros", "ones"}, func(maker string) bool {
			return strings.Contains(code, maker+"(shape,") || strings.Contains(code, maker+"(shape)")
		})
	})
}
