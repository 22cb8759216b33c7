package opdef

import "slices"

// Combinations returns the dtypes that tensors may have together, each row in the order of the ports.
// It returns none where a list is computed, where lists differ in length, or where there would be more than maxItems.
func Combinations(ports []*Port) [][]string {
	columns := 1
	for _, p := range ports {
		if !p.Dtypes.Free {
			columns = max(columns, len(p.Dtypes.Items))
		}
	}
	rows := make([][]string, columns)
	for i, p := range ports {
		items := p.Dtypes.Items
		followed := slices.IndexFunc(ports[:i], func(other *Port) bool { return other.Name == p.Follows })
		var longer [][]string
		for n, row := range rows {
			switch {
			case p.Dtypes.Method == nil && followed >= 0:
				longer = append(longer, append(row, row[followed]))
			case p.Dtypes.Free && len(rows)*len(items) <= maxItems:
				for _, item := range items {
					longer = append(longer, append(slices.Clone(row), item))
				}
			case !p.Dtypes.Free && len(items) == columns:
				longer = append(longer, append(row, items[n*columns/len(rows)]))
			}
		}
		rows = longer
	}
	return rows
}
