package ascendc

import (
	"slices"
	"strings"

	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// reach says how large a product can be. Sizes arrive at run time, so names are the only evidence.
type reach int

const (
	withinTile reach = iota
	unclear
	acrossTensor
)

var (
	// boundedWords name what the chip's own memories or its cores bound.
	boundedWords = []string{"ub", "l0", "l1", "local", "tile", "base", "slice", "sub", "stage", "repeat", "deal", "actual", "cube", "vec", "aiv", "aic", "split", "win", "ws", "task"}
	// outerWords name the axis that grows with the workload, and rowWords the size of what lies along it.
	outerWords   = []string{"token", "tokens", "batch", "b", "bs", "seq", "seqlen", "row", "rows", "expert", "m"}
	rowWords     = []string{"stride", "hidden", "cols", "columns", "width", "vocab", "dim", "embed", "embedding", "channels", "features"}
	addressWords = []string{"offset", "off", "addr", "size", "len", "length", "stride", "bytes", "gm", "index", "idx", "start", "pos", "total"}
)

// extent is what a factor's name says that it measures.
type extent int

const (
	unknownExtent extent = iota
	boundedExtent
	matrixSide
	batchAxis
	outerAxis // any other axis that grows with the workload
	rowLength
)

func reachOf(target *syntax.Node, factors []*syntax.Node) reach {
	count := map[extent]int{}
	for _, factor := range factors {
		count[extentOf(factor, len(factors))]++
	}
	switch words := wordsOf(target.Excerpt()); {
	case count[boundedExtent] > 0, hasAny(words, "ub", "l0", "l1", "local", "tile", "mask"):
		return withinTile
	case hasAny(words, "win", "rdma"):
		return unclear // a communication window is sized apart from the tensors
	case count[matrixSide] > 1, count[matrixSide] > 0 && count[outerAxis] > 0,
		count[batchAxis]+count[outerAxis] > 0 && (count[rowLength] > 0 || len(factors) > 3):
		return acrossTensor
	case target == nil || hasAny(words, addressWords...):
		return unclear
	}
	return withinTile
}

// extentOf judges one of a product's factors.
func extentOf(factor *syntax.Node, factors int) extent {
	code := factor.Code()
	words := wordsOf(code)
	if hasAny(words, boundedWords...) || factor.Has("%") {
		return boundedExtent
	}
	// Of a.b.c, the last part says what the value is.
	if call := kernel.CallOf(factor); call != nil && call.Receiver != nil {
		words = wordsOf(call.Name)
	} else if name := kernel.LastName(factor); name != nil {
		words = wordsOf(name.Text())
	}
	switch {
	case len(words) == 1 && hasAny(words, "m", "n", "k") && !strings.Contains(strings.ToLower(code), "block"):
		return matrixSide
	case hasAny(words, "row", "token") && hasAny(words, "length", "len", "size", "bytes"):
		return rowLength
	case hasAny(words, outerWords...) && !hasAny(words, "per", "stride"):
		if hasAny(words, "batch", "b") {
			return batchAxis
		}
		return outerAxis
	case hasAny(words, rowWords...) && !hasAny(words, "idx") && (factors > 2 || !hasAny(words, "head")),
		len(words) == 1 && hasAny(words, "length", "len", "size"):
		return rowLength
	}
	return unknownExtent
}

// wordsOf splits the names in a text into lower-case words.
func wordsOf(text string) []string {
	return naming.Words(text[:min(len(text), 200)])
}

func hasAny(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
