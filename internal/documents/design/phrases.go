package design

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// symbols gives the wordings that canonical rewrites as each symbol.
var symbols = map[string][]string{
	"<=": {
		"≤", "不能超过", "不得超过", "不可超过", "不应超过", "不超过", "不能大于", "不大于", "小于等于", "小于或等于", "最多", "最多为", "最大为", "最大是", "最大支持", "上限为", "上限是",
		"must not exceed", "does not exceed", "may not exceed", "cannot exceed", "should not exceed", "not exceeding", "must be at most", "is at most", "at most", "up to",
		"no more than", "no larger than", "no greater than", "less than or equal to", "limited to",
	},
	">=": {
		"≥", "不能小于", "不小于", "不少于", "不低于", "大于等于", "大于或等于", "至少为", "至少", "最小为", "最小是", "下限为",
		"must be at least", "is at least", "at least", "no less than", "no fewer than", "no smaller than", "greater than or equal to",
	},
	"<":       {"小于", "less than", "smaller than"},
	">":       {"大于", "greater than", "larger than"},
	"==":      {"固定为", "必须等于", "is fixed at", "must equal"},
	" LAST ":  {"最后一维的长度", "最后一维长度", "最后一维大小", "最后一个维度", "最后一维", "尾轴", "last dimension", "Last dimension", "last dim", "Last dim", "last axis"},
	" NUMEL ": {"元素总数", "总元素数", "number of elements"},
	"NUMEL":   {"numel"},
	" 1维":     {"一维"},
	" 2维":     {"二维"},
	" 3维":     {"三维"},
	" 4维":     {"四维"},
	" 5维":     {"五维"},
}

// sizePhrases are the wordings of a condition on a size that are more than one symbol. # is a number and @ a number or a name.
// The earlier ones are tried first.
var sizePhrases = []struct {
	symbols string
	phrases []string
}{
	// How many elements that is depends on the dtype, so it is left unread.
	{"‹bytes›", []string{"#字节", "#-byte", "# bytes", "# byte", "#B "}},
	{"% ${1} == 0 ", []string{
		"@的整数倍", "@的倍数", "@的倍", "能被@整除", "可被@整除", "可以被@整除", "按#对齐", "#对齐", "对齐到#",
		"a multiple of @", "multiples of @", "multiple of @", "divisible by @", "aligned to #", "#-aligned",
	}},
	{"% 2 == 0 ", []string{"偶数", "an even number", "be even", "is even", "are even"}},
	{"% ‹2^n› ", []string{"2的整数次幂", "2的幂次方", "2的幂次", "2的幂", "2的次幂", "a power of two", "a power of 2", "powers of two", "power of two", "power of 2"}},
	{">= ${1}, <= ${2}", []string{"在#到#之间", "在#和#之间", "在#~#之间", "介于#和#之间", "范围为#~#", "范围为#到#", "between # and #", "from # to #"}},
	{"<= ${1}", []string{"在#以内", "#以内", "#及以下", "# or less"}},
	{">= ${1}", []string{"#及以上", "# or more"}},
}

// fillers may stand between a size and its condition.
const fillers = `(?:(?:的?大小|的?长度|的值|都|均|还|也|必须|需要?|须|应该?|要求|只能|是|为|\b(?:must|should|needs? to|has to|also|be|is|are)\b)\s*)`

var (
	conditionWords = []string{
		"当", "若", "如", "时", "否则", "路径", "模式", "场景", "分支", "典型", "默认", "建议", "推荐", "通常", "常见", "报错", "返回", "使用", "采用", "走", "则", "→", "->",
		"if", "when", "otherwise", "unless", "path", "mode", "e.g", "example", "such as", "typical", "default", "recommend", "usually", "reject", "return", "use", "uses", "then", "for",
	}
	demandWords = []string{"固定", "必须", "要求", "仅", "must", "fixed", "require", "only"}
	// limitWords show that a clause is meant as a limit on a size.
	limitWords = []string{"对齐", "倍", "整除", "奇数", "幂", "超过", "上限", "align", "multiple", "divisible", "odd", "power", "exceed", "prime", "质数", "素数"}
	// adviceWords show that it is none.
	adviceWords = []string{"典型", "默认", "建议", "推荐", "通常", "常见", "无需", "不要求", "无须", "任意", "非对齐", "e.g", "example", "typical", "default", "recommend", "usually", "need not", "any", "unaligned"}
)

var wordings = sync.OnceValue(func() *strings.Replacer {
	var pairs [][]string
	for symbol, phrases := range symbols {
		for _, phrase := range phrases {
			pairs = append(pairs, []string{phrase, symbol})
		}
	}
	slices.SortFunc(pairs, func(a, b []string) int { return len(b[0]) - len(a[0]) }) // of two that start alike, the longer counts
	return strings.NewReplacer(slices.Concat(pairs...)...)
})

// canonical rewrites the words for relations and dimensions as symbols.
func canonical(clause string) string {
	clause = wordings().Replace(markdown.Plain(clause))
	for _, filler := range []string{"必须<", "必须>", "须<", "须>", "必须 <", "必须 >"} {
		clause = strings.ReplaceAll(clause, filler, filler[len(filler)-1:])
	}
	return clause
}

// sizeForm returns the expression for a phrase, which may have spaces around its numbers.
func sizeForm(phrase string) *regexp.Regexp {
	form := strings.NewReplacer("#", `\s*\b`+numberPattern+`\s*`, "@", `\s*\b`+divisorPattern+`\s*`, "2的", `\b2\s*的`).Replace(phrase)
	return regexp.MustCompile(strings.ReplaceAll(form, `\s* `, `\s+`))
}

var (
	sizePhraseForms sync.Map
	filled          = pattern.Lazy(fillers + `+([<>%])`)
)

// symbolic rewrites the conditions of a canonical clause as symbols.
func symbolic(clause string) string {
	clause = strings.ReplaceAll(clause, "、", ",") + " "
	for _, group := range sizePhrases {
		for _, phrase := range group.phrases {
			// The hook has milliseconds, so an expression is compiled only where its words occur.
			if slices.ContainsFunc(strings.FieldsFunc(phrase, func(r rune) bool { return strings.ContainsRune("#@2", r) }), func(word string) bool { return !strings.Contains(clause, word) }) {
				continue
			}
			form, known := sizePhraseForms.Load(phrase)
			if !known {
				form, _ = sizePhraseForms.LoadOrStore(phrase, sizeForm(phrase))
			}
			clause = form.(*regexp.Regexp).ReplaceAllString(clause, " "+group.symbols)
		}
	}
	return filled().ReplaceAllString(clause, " $1")
}

// isConditional reports whether a clause gives an example, a default or a limit for some cases only.
func isConditional(clause string) bool {
	return markdown.Denies(strings.ReplaceAll(strings.ReplaceAll(clause, "非空", ""), "非连续", "")) || markdown.Mentions(strings.ReplaceAll(clause, "当前", ""), conditionWords...)
}
