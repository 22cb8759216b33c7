package design

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

var (
	rankForm   = pattern.Lazy(`(?i)(?:rank|ndim|dim\(\)|维度数?|维数)\s*(<=|>=|==|=)\s*(\d)\b|\b(\d)\s*[d维]?\s*(?:[-~到至]|to)\s*(\d)\s*(?:-?d\b|维|dim)|(<=|>=)?\s*\b(\d)\s*(?:-?d\b|维|dimensions?\b)`)
	domainForm = pattern.Lazy(`(?i)[\[(]\s*` + realPattern + `\s*,\s*` + realPattern + `\s*[\])]|(>=|<=|>|<)\s*` + realPattern + endPattern)
)

func (d *Document) readFirstInput(p Parameter) {
	c := &d.Constraints
	if p.Shape != nil && !markdown.Mentions(p.Constraint, "nd", "任意", "any") {
		c.MinRank, c.MaxRank, c.RankLine = len(p.Shape), len(p.Shape), p.Line
		if slices.ContainsFunc(p.Shape, IsAnyDimensions) {
			c.MinRank, c.MaxRank = len(p.Shape)-1, 0
		}
	}
	if c.MaxRank == 0 {
		d.readRank(p.Constraint, p.Line)
	}
	for _, label := range []string{"值域", "取值范围", "values in", "value range"} {
		if _, rest, ok := strings.Cut(p.Constraint, label); ok {
			d.readDomain(rest, p.Line)
		}
	}
}

func (d *Document) readRank(text string, line int) {
	if !markdown.Mentions(text, "维", "rank", "dim", "dimension", "ndim", "d") || markdown.Mentions(text, "nd", "任意", "any") {
		return
	}
	low, high, exact := 0, 0, []int(nil)
	for clause := range markdown.Clauses(canonical(text)) {
		matches := rankForm().FindAllStringSubmatch(clause, -1)
		if len(matches) > 0 && (isConditional(clause) || !d.onlyAboutRank(clause)) {
			return
		}
		for _, m := range matches {
			rank, _ := strconv.Atoi(m[2] + m[4] + m[6])
			switch relation := m[1] + m[5]; {
			case m[3] != "":
				from, _ := strconv.Atoi(m[3])
				exact = append(exact, from, rank)
			case relation == ">=":
				low = rank
			case relation == "<=":
				high = rank
			default:
				exact = append(exact, rank)
			}
		}
	}
	if len(exact) > 0 {
		low, high = slices.Min(exact), slices.Max(exact)
	}
	if low+high > 0 {
		d.Constraints.MinRank, d.Constraints.MaxRank, d.Constraints.RankLine = low, high, line
	}
}

// onlyAboutRank tells "must be 2D or 3D" from "reduces along 2 dimensions", by there being no other word beside the numbers.
func (d *Document) onlyAboutRank(clause string) bool {
	for part := range strings.SplitSeq(strings.ToLower(clause), ",") {
		rest := rankForm().ReplaceAllString(part, " ")
		if rest == part {
			continue
		}
		for _, filler := range []string{"仅", "只", "支持", "输入", "必须", "须", "为", "是", "张量", "或", "和", "连续", "/"} {
			rest = strings.ReplaceAll(rest, filler, " ")
		}
		for word := range strings.FieldsSeq(strings.TrimRight(rest, ". ")) {
			if !d.isFirstInput(word) && !slices.Contains(strings.Fields("a the tensor or and only supports must be is has have contiguous"), word) {
				return false
			}
		}
	}
	return true
}

func (d *Document) isFirstInput(name string) bool {
	if len(d.inputs) > 0 && strings.EqualFold(d.inputs[0].Name, name) {
		return true
	}
	return name == "x" || name == "input" || name == "self"
}

func (d *Document) readLabelledDomain(block *markdown.Block) {
	for number, line := range block.Lines() {
		label, statement, labelled := markdown.CutLabel(line)
		if labelled && d.Constraints.Domain.Line == 0 && markdown.Mentions(label, "输入范围", "输入域", "定义域", "input range", "input domain") {
			d.readDomain(statement, number)
		}
	}
}

func (d *Document) readDomain(text string, line int) {
	text, _, _ = strings.Cut(canonical(text), ";")
	m := domainForm().FindStringSubmatch(text)
	if m == nil || isConditional(text) || markdown.Mentions(text, "任意", "any", "或", "or", "∪", "|") {
		return
	}
	// In "eps > 0" the limit is not on the input.
	subject, _, _ := strings.Cut(text, m[0])
	for word := range markdown.Words(subject) {
		if !d.isFirstInput(word) && word != "in" {
			return
		}
	}
	end := func(word string) *float64 {
		if value, err := strconv.ParseFloat(word, 64); err == nil && !strings.Contains(strings.ToLower(word), "inf") {
			return &value
		}
		return nil
	}
	domain := Domain{Low: end(m[1]), High: end(m[2]), Text: strings.TrimSpace(text), Line: line}
	if strings.HasPrefix(m[3], ">") {
		domain.Low = end(m[4])
	} else if m[3] != "" {
		domain.High = end(m[4])
	}
	d.Constraints.Domain = domain
}
