package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// role is what a dimension stands for in a model.
type role int

const (
	tokens role = iota
	hidden
	heads
	headSize
	feedForward
	vocabulary
	experts
	keys
)

// model has the sizes of a published configuration. One that it lacks is zero.
type model struct {
	name  string
	sizes map[role]int64
}

var languageModels = []model{
	{"Llama 3 8B", map[role]int64{hidden: 4096, heads: 32, headSize: 128, feedForward: 14336, vocabulary: 128256, keys: 2048}},
	{"DeepSeek-V3", map[role]int64{hidden: 7168, heads: 128, headSize: 64, feedForward: 2048, vocabulary: 129280, experts: 256}},
	{"Qwen2.5 7B", map[role]int64{hidden: 3584, heads: 28, headSize: 128, feedForward: 18944, vocabulary: 152064, keys: 1024}},
	{"Qwen3 30B-A3B", map[role]int64{hidden: 2048, heads: 32, headSize: 128, feedForward: 768, vocabulary: 151936, experts: 128}},
	{"BERT-base", map[role]int64{hidden: 768, heads: 12, headSize: 64, feedForward: 3072, vocabulary: 30522, keys: 512}},
	{"Mixtral 8x7B", map[role]int64{experts: 8}},
}

type use struct {
	words []string
	roles []role
}

// uses gives, by the words in an operator's name, what its first input's dimensions stand for. The first that fits counts.
var uses = []use{
	{[]string{"rope", "rotary"}, []role{tokens, heads, headSize}},
	{[]string{"logit", "sampl", "entropy", "argmax", "log softmax"}, []role{tokens, vocabulary}},
	{[]string{"moe", "router", "gating", "topk"}, []role{tokens, experts}},
	{[]string{"softmax"}, []role{heads, tokens, keys}},
	{[]string{"attention", "attn"}, []role{tokens, heads, headSize}},
	{[]string{"glu", "swiglu", "geglu", "silu", "swish", "gelu", "relu", "mish"}, []role{tokens, feedForward}},
}

// roleNames are the names of dimensions that leave no doubt.
var roleNames = map[string]role{
	"hidden": hidden, "hiddensize": hidden, "hiddendim": hidden, "heads": heads, "numheads": heads, "nheads": heads, "headdim": headSize, "headsize": headSize,
	"intermediate": feedForward, "intermediatesize": feedForward, "vocab": vocabulary, "vocabsize": vocabulary, "experts": experts, "numexperts": experts,
}

var (
	imageWords = []string{"conv", "pool", "maxpool", "avgpool", "upsample", "resize", "interpolat", "batch norm", "group norm", "instance norm", "image", "pixel"}
	images     = []entry{
		{description: "ResNet-50, the first stage", shape: []int64{4, 64, 56, 56}},
		{description: "ResNet-50, the last stage", shape: []int64{8, 2048, 7, 7}},
		{description: "Stable Diffusion 1.5, the first block", shape: []int64{1, 320, 64, 64}},
	}
)

// The most of the large cases: how many there are, and their tokens, rows and elements.
const (
	mostModels                         = 3
	mostTokens, mostRows, mostElements = 512, 1024, 1 << 20
	decodedTokens                      = 8
)

// addModels adds the sizes of models in which such an operator is used, as far as the design allows them as they are.
func (s *shapes) addModels() {
	name := strings.ReplaceAll(s.op.Name, "_", " ")
	wishes := images
	if !markdown.Mentions(name, imageWords...) {
		wishes = s.languageWishes(name)
	}
	allowed := xslices.Filter(wishes, func(e entry) bool {
		shape := s.space.Fit(e.shape)
		return shape != nil && shape[len(shape)-1] == e.shape[len(e.shape)-1] && design.Count(shape) == design.Count(e.shape)
	})
	if len(allowed) == 0 {
		allowed = wishes[:min(1, len(wishes))]
	}
	for _, e := range allowed[:min(len(allowed), mostModels+1)] {
		s.add("Large", e.description, e.shape...)
	}
}

func (s *shapes) languageWishes(name string) (wishes []entry) {
	items := s.op.First().Shape()
	roles := slices.Clone(xslices.Find(uses, func(u use) bool { return markdown.Mentions(name, u.words...) }).roles)
	switch letters := strings.Join(items[max(0, len(items)-3):], ""); {
	case letters == "HSD" || letters == "NSD":
		roles = []role{heads, tokens, headSize}
	case slices.Contains([]string{"THD", "TND", "SHD", "SND"}, letters):
		roles = []role{tokens, heads, headSize}
	case roles == nil:
		roles = []role{tokens, hidden}
	}
	factors := slices.Repeat([]int64{1}, len(roles))
	for back := 1; back <= min(len(items), len(roles)); back++ {
		d := design.DimensionOf(items[len(items)-back])
		if named, isNamed := roleNames[markdown.Squeeze(d.Name)]; isNamed {
			roles[len(roles)-back] = named
		}
		if d.Name != "" {
			factors[len(roles)-back] = d.Times
		}
	}
	for _, m := range languageModels {
		shape, at := make([]int64, len(roles)), slices.Index(roles, tokens)
		for i, each := range roles {
			shape[i] = factors[i] * m.sizes[each]
		}
		if at >= 0 {
			shape[at] = 1
		}
		if design.Count(shape) == 0 {
			continue
		}
		counts := []int64{max(1, min(mostTokens, mostRows/design.Count(shape[:len(shape)-1]), mostElements/design.Count(shape)))}
		if wishes == nil {
			counts = append(counts, decodedTokens)
		}
		for _, count := range counts {
			if at >= 0 {
				shape[at] = count
			}
			wishes = append(wishes, entry{description: fmt.Sprintf("%s, %d tokens", m.name, count), shape: slices.Clone(shape)})
		}
	}
	return wishes
}

// addModelProducts adds layers of small models, since the CPU takes minutes for those of a large one.
func (s *shapes) addModelProducts() {
	axes, names := s.op.Axes(), []string{"", "", ""}
	copy(names, axes[max(0, len(axes)-len(names)):])
	if p := s.op.Product(); p != nil {
		names = []string{p.M, p.K, p.N}
	}
	for _, layer := range []entry{
		{description: "BERT-base, attention's output for 512 tokens", shape: []int64{512, 768, 768}},
		{description: "Qwen2.5 0.5B, the up projection for 64 tokens", shape: []int64{64, 896, 4864}},
	} {
		s.add("Large", layer.description, xslices.Map(axes, func(axis string) int64 { return cmp.Or(xslices.At(layer.shape, slices.Index(names, axis)), 2) })...)
	}
}
