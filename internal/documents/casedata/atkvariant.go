package casedata

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// atkDtypes are ATK's names for the dtypes that a variant may be given.
var atkDtypes = map[string]string{"float16": "fp16", "bfloat16": "bf16", "float32": "fp32"}

func (v Variant) addToATK(text string, row Row, source string) (string, error) {
	var entry map[string]any
	err := eachATKCase(source, func(fields map[string]any, _ int) error {
		if each, _ := atkRow(fields); entry == nil && each.identity() == row.ID {
			entry = fields
		}
		return nil
	})
	if err != nil || entry == nil {
		return "", cmp.Or(err, message.Errorf("%s no longer has the case %s", row.Path, row.ID))
	}
	for i, input := range listOf(entry["inputs"]) {
		v.Arguments[i].writeATK(listOf(input))
	}
	text, count := cmp.Or(strings.TrimSpace(text), "[]"), 0
	if err := eachATKCase(text, func(map[string]any, int) error { count++; return nil }); err != nil {
		return "", message.Errorf("%s: %w", ExploredFile(row.Path), err)
	}
	entry["id"] = count
	spelt, err := json.Marshal(forATK(entry))
	before := strings.TrimSpace(strings.TrimSuffix(text, "]"))
	if count > 0 {
		before += ","
	}
	return before + "\n" + string(spelt) + "\n]\n", err
}

// writeATK puts an argument's items into the objects that they were read from.
func (a Argument) writeATK(members []any) {
	objects := xslices.Map(members, func(member any) map[string]any { fields, _ := member.(map[string]any); return fields })
	for i, fields := range slices.DeleteFunc(objects, func(fields map[string]any) bool { return isLeftOut(fields, a.Kind) }) {
		item := a.Items[i]
		fields["range_values"] = item.Values
		if a.Kind == Tensor {
			fields["shape"] = item.Shape
		}
		if dtypeName(textIn(fields, "dtype")) != item.DType {
			fields["dtype"] = atkDtypes[item.DType]
		}
	}
}

// forATK returns a value in which each float stays one in JSON. Those that are not finite become words.
func forATK(value any) any {
	if text, isFloat := floatIn(value); isFloat {
		value, _ = strconv.ParseFloat(text, 64) // Python has spelt it
	}
	switch v := value.(type) {
	case float64:
		text := strconv.FormatFloat(v, 'g', -1, 64)
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return strings.ToLower(strings.TrimPrefix(text, "+"))
		} else if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return json.Number(text)
	case []any:
		return append([]any{}, xslices.Map(v, forATK)...)
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, item := range v {
			fields[key] = forATK(item)
		}
		return fields
	}
	return value
}
