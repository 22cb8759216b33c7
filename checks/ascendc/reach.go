package ascendc

import (
	"slices"
	"strings"

	kernel "github.com/ascend-opdev/opdev/internal/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/spelling"
	"github.com/ascend-opdev/opdev/internal/syntax"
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

func reachOf(target *syntax.Node, factors []*syntax.Node) reach {
	var outer, batch, row, sides int
	for _, factor := range factors {
		words := wordsOf(factor.Text())
		if hasAny(words, boundedWords) || strings.Contains(factor.Text(), "%") {
			return withinTile
		}
		// Of a.b.c, the last part says what the value is.
		name := kernel.LastName(factor).Text()
		if call := kernel.CallOf(factor); call != nil && call.Receiver != nil {
			name = call.Name
		}
		if name != "" {
			words = wordsOf(name)
		}
		switch {
		case len(words) == 1 && hasAny(words, []string{"m", "n", "k"}) && !strings.Contains(strings.ToLower(factor.Text()), "block"):
			sides++
		case hasAny(words, []string{"row", "token"}) && hasAny(words, []string{"length", "len", "size", "bytes"}):
			row++
		case hasAny(words, outerWords) && !hasAny(words, []string{"per", "stride"}):
			if outer++; hasAny(words, []string{"batch", "b"}) {
				batch++
			}
		case hasAny(words, rowWords) && !hasAny(words, []string{"idx"}) && (len(factors) > 2 || !hasAny(words, []string{"head"})),
			hasAny(words, []string{"length", "len", "size"}) && len(words) == 1:
			row++
		}
	}
	words := wordsOf(target.Text())
	switch {
	case hasAny(words, []string{"ub", "l0", "l1", "local", "tile", "mask"}):
		return withinTile
	case hasAny(words, []string{"win", "rdma"}):
		return unclear // a communication window is sized apart from the tensors
	case sides > 1, outer > 0 && (row > 0 || len(factors) > 3), outer > batch && sides > 0:
		return acrossTensor
	case target == nil || hasAny(words, addressWords):
		return unclear
	}
	return withinTile
}

// wordsOf splits the names in a text into lower-case words.
func wordsOf(text string) []string {
	return spelling.Words(text[:min(len(text), 200)])
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
