package design

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

var rankForm = pattern.Lazy(`(?i)(?:rank|ndim|dim\(\)|维度数?|维数)\s*(<=|>=|==|=)\s*(\d)\b|\b(\d)\s*[d维]?\s*(?:[-~到至]|to)\s*(\d)\s*(?:-?d\b|维|dim)|(<=|>=)?\s*\b(\d)\s*(?:-?d\b|维|dimensions?\b)`)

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
	if domain := d.DomainOf(p); domain.Line > 0 {
		c.Domain = domain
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
