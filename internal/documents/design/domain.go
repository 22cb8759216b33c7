package design

import (
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

var domainForm = pattern.Lazy(`(?i)[\[(]\s*` + realPattern + `\s*,\s*` + realPattern + `\s*[\])]|(>=|<=|>|<)\s*` + realPattern + endPattern)

var openRange = pattern.Lazy(`\[\s*0\s*,\s*([A-Za-z_]\w*)\s*(?:\)|-\s*1\s*\])`)

var domainLabels = []string{"值域", "取值范围", "取值", "values in", "value range", "Values in"}

// DomainOf returns the range of values that a row of the table gives.
func (d *Document) DomainOf(p Parameter) Domain {
	for _, label := range domainLabels {
		if _, rest, ok := strings.Cut(p.Constraint, label); ok {
			return d.domainIn(rest, p.Line)
		}
	}
	// A comparison that has the tensor's name, or none, as in "scale > 0".
	for clause := range markdown.Clauses(canonical(p.Constraint)) {
		rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(clause), p.Name))
		if domain := d.domainIn(rest, p.Line); naming.HasPrefix(rest, ">", "<") && (domain.Low != nil && *domain.Low <= 1 || strings.Contains(clause, p.Name)) {
			return domain
		}
	}
	return Domain{}
}

// IndexedBy returns the N of a row whose values are in [0, N), or "".
func (p Parameter) IndexedBy() string {
	return xslices.At(openRange().FindStringSubmatch(p.Constraint+";"+p.Description), 1)
}

func (d *Document) readLabelledDomain(block *markdown.Block) {
	for number, line := range block.Lines() {
		label, statement, labelled := markdown.CutLabel(line)
		if labelled && d.Constraints.Domain.Line == 0 && markdown.Mentions(label, "输入范围", "输入域", "定义域", "input range", "input domain") {
			d.Constraints.Domain = d.domainIn(statement, number)
		}
	}
}

func (d *Document) domainIn(text string, line int) Domain {
	text, _, _ = strings.Cut(canonical(text), ";")
	m := domainForm().FindStringSubmatch(text)
	if m == nil || isConditional(text) || markdown.Mentions(text, "任意", "any", "或", "or", "∪", "|") {
		return Domain{}
	}
	// In "eps > 0" the limit is not on the input.
	subject, _, _ := strings.Cut(text, m[0])
	for word := range markdown.Words(subject) {
		if !d.isFirstInput(word) && word != "in" {
			return Domain{}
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
	return domain
}
