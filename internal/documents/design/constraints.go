package design

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Constraints are the limits that the design states without a condition.
type Constraints struct {
	// MinRank and MaxRank bound the rank of the first input. Zero is no bound.
	MinRank, MaxRank, RankLine int
	Sizes                      []Size
	// Unread are the clauses that seem to limit a size, and give none of the Sizes.
	Unread []markdown.Snippet
	// Domain is the range of the first input's values.
	Domain Domain
	// Contiguous and NotEmpty mean that the caller must see to that.
	Contiguous, NotEmpty bool
	// NotFinite means that the inputs may hold infinities and NaN.
	NotFinite bool
}

// The dimensions that prose names by their place.
const (
	LastDimension = "the last dimension"
	Elements      = "the number of elements"
)

// The relations of a Size.
const (
	OneOf      = "in"
	AtMost     = "<="
	AtLeast    = ">="
	MultipleOf = "%"
	// PowerOfTwo has no Values.
	PowerOfTwo = "power"
)

// Size is a condition on a dimension.
type Size struct {
	// Dimension is a name from the design, LastDimension or Elements.
	Dimension string
	Relation  string
	// Values is the other side, unless that is the dimension Other.
	Values []int64
	Other  string
	Text   string
	Line   int
}

// Holds reports whether the sizes meet the condition, or lack one that it is about.
func (s Size) Holds(sizes map[string]int64) bool {
	size, ok := sizes[s.Dimension]
	values := s.Values
	if s.Other != "" {
		other, known := sizes[s.Other]
		ok, values = ok && known, []int64{other}
	}
	switch {
	case !ok:
		return true
	case s.Relation == PowerOfTwo:
		return size > 0 && size&(size-1) == 0
	case s.Relation == AtMost:
		return size <= values[0]
	case s.Relation == AtLeast:
		return size >= values[0]
	case s.Relation == MultipleOf:
		return values[0] == 0 || size%values[0] == 0
	}
	return slices.Contains(values, size)
}

// Domain is a range of values. A nil end is open.
type Domain struct {
	Low, High *float64
	Text      string
	Line      int
}

var constraintWords = []string{"约束", "限制", "规格", "形状", "constraint", "limit", "restriction", "shape"}

const (
	dimensionPattern = `((?:[A-Za-z_]\w*\s*,\s*)*[A-Za-z_]\w*)`
	numberPattern    = `(\d{1,3}(?:[, ]\d{3}){1,3}|\d{1,12})`
	divisorPattern   = `(\d{1,3}(?:,\d{3})+|\w+)`
	// A number must not go on as a formula, a unit or a fraction.
	endPattern  = `(?:$|\s*[,)]|\.?\s*$|\s+(?:and|with)\b|\s*且|\s*并)`
	realPattern = `([-+]?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|inf|∞))`
)

type sizePatterns struct{ compare, between, set, multiple, subject, bare *regexp.Regexp }

// sizeForms are tried on a clause that symbolic has rewritten.
var sizeForms = sync.OnceValue(func() sizePatterns {
	return sizePatterns{
		compare:  regexp.MustCompile(dimensionPattern + `\s*(<=|>=|==|<|>|=)\s*` + numberPattern + endPattern),
		between:  regexp.MustCompile(numberPattern + `\s*<=\s*(\w+)\s*<`),
		set:      regexp.MustCompile(dimensionPattern + `\s*(?:in|∈)\s*([{\[])([\d,\s]+)[}\]]`),
		multiple: regexp.MustCompile(dimensionPattern + `\s*%\s*(?:` + divisorPattern + `\s*==?\s*0|‹2\^n›)`),
		subject:  regexp.MustCompile(dimensionPattern + `\s*(?:[<>%=]|in\b|∈)`),
		bare:     regexp.MustCompile(`(?:^|,|并?且|并|\band\b)(?:\s|且|\band\b)*([<>%])`),
	}
})

var thousands = pattern.Lazy(`,(\d{3})\b`)

func (d *Document) readConstraints() {
	if len(d.inputs) > 0 {
		d.readFirstInput(d.inputs[0])
	}
	for i, p := range d.inputs {
		place := place{line: p.Line, strict: true, aboutFirst: i == 0}
		if names := DimensionNames(p.Shape); len(names) == 1 {
			place.only = names[0]
		}
		d.readSizes(p.Constraint, place)
	}
	// With several inputs, prose does not say which one a range or a rank is for.
	oneInput := len(d.inputs) <= 1
	for _, block := range d.Markdown.Blocks {
		if block.Kind == markdown.Code || block.Kind == markdown.Heading || block.IsChecklist() {
			continue
		}
		if oneInput {
			d.readLabelledDomain(block)
		}
		if block.Kind != markdown.Prose || !aboutInputs(block.Section) {
			continue
		}
		strict := block.Section.Titled("约束", "限制", "constraint", "restriction")
		d.readSizes(block.Text, place{line: block.Line, strict: strict, aboutFirst: len(d.inputs) == 1})
		if strict && oneInput && d.Constraints.RankLine == 0 && !markdown.Mentions(block.Text, "输出", "output") {
			d.readRank(block.Text, block.Line)
		}
	}
}

func aboutInputs(section *markdown.Section) bool {
	return section != nil && aboutInterface(section) && (section.About("输入", "input") || !section.About("输出", "output", "硬件", "hardware"))
}

// place is where a text about sizes stands.
type place struct {
	line int
	// strict marks a place for limits, in which "P=64" is one. Words such as "the last dimension" count only where it is aboutFirst, the first input.
	strict, aboutFirst bool
	// only is the one named dimension of the input that it is about, if there is just one.
	only string
}

func (d *Document) readSizes(text string, at place) {
	c, subject := &d.Constraints, ""
	for written := range markdown.Clauses(markdown.Plain(strings.ReplaceAll(text, "\n", " "))) {
		clause := canonical(written)
		if !strings.ContainsAny(clause, "0123456789<>=%") && !markdown.Mentions(clause, slices.Concat(limitWords, []string{"偶数", "even"})...) {
			continue
		}
		demanded := at.strict || markdown.Mentions(written, demandWords...)
		clause, subject = withSubjects(symbolic(clause), subject, at.only)
		var sizes []Size
		if !isConditional(clause) && !markdown.Mentions(clause, "或", "or") {
			sizes = sizesIn(clause, demanded)
		}
		for _, size := range sizes {
			size.Dimension = cmp.Or(map[string]string{"LAST": LastDimension, "NUMEL": Elements}[size.Dimension], size.Dimension)
			if len(c.Sizes) <= maxItems && size.Dimension != "rank" && (at.aboutFirst || markdown.IsIdentifier(size.Dimension)) {
				size.Line, size.Text = at.line, size.Said().String()
				c.Sizes = append(c.Sizes, size)
			}
		}
		if at.strict && len(c.Unread) < maxItems && d.leavesALimit(clause, sizes) {
			c.Unread = append(c.Unread, markdown.Snippet{Text: strings.TrimSpace(written), Line: at.line})
		}
	}
}

// withSubjects repeats the size in a condition that leaves it out, as in "N <= 64 and % 8 == 0". It returns the last size that is named.
func withSubjects(clause, subject, only string) (whole, last string) {
	forms := sizeForms()
	note := func(text string) {
		if named := forms.subject.FindAllStringSubmatch(text, -1); named != nil {
			subject = named[len(named)-1][1]
		}
	}
	var parts []string
	done := 0
	for _, at := range forms.bare.FindAllStringSubmatchIndex(clause, maxItems) {
		note(clause[done:at[0]])
		if clause[at[2]] == '%' { // a comparison alone may be about the values
			subject = cmp.Or(subject, only)
		}
		parts, done = append(parts, clause[done:at[0]], " 且 "+subject+" "), at[2]
	}
	note(clause[done:])
	return strings.Join(parts, "") + clause[done:], subject
}

// leavesALimit reports whether a clause says more about the inputs' sizes than has been read.
func (d *Document) leavesALimit(clause string, read []Size) bool {
	names := []string{"LAST", "NUMEL"}
	for _, p := range d.inputs {
		names = append(names, DimensionNames(p.Shape)...)
	}
	if !slices.ContainsFunc(slices.Collect(markdown.Words(clause)), func(word string) bool { return slices.Contains(names, word) }) || markdown.Mentions(clause, adviceWords...) {
		return false
	}
	rest := rankForm().ReplaceAllString(clause, "")
	relations := strings.Count(rest, "<") + strings.Count(rest, ">") + strings.Count(rest, "%") - strings.Count(rest, "->")
	return relations > len(read) || markdown.Mentions(rest, limitWords...)
}

func sizesIn(clause string, demanded bool) []Size {
	var sizes []Size
	// Each condition may be on several dimensions, as in "M, N <= 64".
	add := func(size Size) {
		for name := range strings.SplitSeq(size.Dimension, ",") {
			size.Dimension = strings.TrimSpace(name)
			sizes = append(sizes, size)
		}
	}
	forms := sizeForms()
	for _, m := range conditions(forms.compare, clause) {
		if m[2] != "=" || demanded {
			add(comparison(m[1], m[2], whole(m[3])))
		}
	}
	for _, m := range conditions(forms.between, clause) {
		add(Size{Dimension: m[2], Relation: AtLeast, Values: []int64{whole(m[1])}})
	}
	for _, m := range conditions(forms.set, clause) {
		if !strings.EqualFold(m[1], "values") {
			add(membership(m[1], m[2], m[3]))
		}
	}
	for _, m := range conditions(forms.multiple, clause) {
		if divisor := m[2]; divisor == "" {
			add(Size{Dimension: m[1], Relation: PowerOfTwo})
		} else if markdown.IsIdentifier(divisor) {
			add(Size{Dimension: m[1], Relation: MultipleOf, Other: divisor})
		} else {
			add(Size{Dimension: m[1], Relation: MultipleOf, Values: []int64{whole(divisor)}})
		}
	}
	return sizes
}

// conditions returns the groups of each match that no operator comes before: in "H/G <= 4" the limit is not on G.
func conditions(form *regexp.Regexp, clause string) [][]string {
	var matches [][]string
	for _, at := range form.FindAllStringSubmatchIndex(clause, -1) {
		if endsInOneOf(clause[:at[0]], "*/+-%.^×") {
			continue
		}
		var groups []string
		for span := range slices.Chunk(at, 2) {
			groups = append(groups, clause[max(0, span[0]):max(0, span[1])])
		}
		matches = append(matches, groups)
	}
	return matches
}

func comparison(dimension, operator string, value int64) Size {
	relation := operator
	switch operator {
	case "<":
		relation, value = AtMost, value-1
	case ">":
		relation, value = AtLeast, value+1
	case "==", "=":
		relation = OneOf
	}
	return Size{Dimension: dimension, Relation: relation, Values: []int64{value}}
}

func membership(dimension, bracket, list string) Size {
	if strings.Contains(list, ", ") { // then a comma without a space divides thousands
		list = thousands().ReplaceAllString(list, "$1")
	}
	var values []int64
	for word := range markdown.Words(list) {
		values = append(values, whole(word))
	}
	if bracket == "[" && len(values) == 2 { // a range; of a list of two, the upper end holds as well
		return Size{Dimension: dimension, Relation: AtMost, Values: []int64{slices.Max(values)}}
	}
	return Size{Dimension: dimension, Relation: OneOf, Values: values}
}

// Said puts the condition into words.
func (s Size) Said() message.Message {
	dimension := message.First(map[string]message.Message{LastDimension: message.New(LastDimension), Elements: message.New(Elements)}[s.Dimension], message.Verbatim(s.Dimension))
	bound := message.Join("", message.Verbatim(s.Other), message.Or(xslices.Map(s.Values, func(value int64) string { return strconv.FormatInt(value, 10) })))
	switch s.Relation {
	case AtMost:
		return message.New("%s is at most %s", dimension, bound)
	case AtLeast:
		return message.New("%s is at least %s", dimension, bound)
	case MultipleOf:
		return message.New("%s is a multiple of %s", dimension, bound)
	case PowerOfTwo:
		return message.New("%s is a power of two", dimension)
	}
	return message.New("%s is %s", dimension, bound)
}

// whole reads digits that a pattern has matched, with or without thousands separators.
func whole(digits string) int64 {
	value, _ := strconv.ParseInt(strings.NewReplacer(",", "", " ", "").Replace(digits), 10, 64)
	return value
}
