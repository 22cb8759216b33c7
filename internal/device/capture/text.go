package capture

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// WriteText prints the summary as a table.
func (s *Summary) WriteText(w io.Writer, l message.Language) error {
	var all float64
	for _, k := range s.Kernels {
		all += k.TotalUS
	}
	buffered := bufio.NewWriter(w) // the table writes each cell by itself
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', tabwriter.AlignRight)
	if len(s.Kernels) > 0 {
		fmt.Fprintln(table, "Count\tTotal us\tShare\tMedian us\tMean us\tMin us\tMax us\t  Kernel") // as in the profiler's own files
	}
	for _, k := range s.Kernels {
		median := "-"
		if k.MedianUS != nil {
			median = fmt.Sprintf("%.3f", *k.MedianUS)
		}
		fmt.Fprintf(table, "%d\t%.3f\t%.1f%%\t%s\t%.3f\t%.3f\t%.3f\t  %s%s\n",
			k.Count, k.TotalUS, 100*k.TotalUS/cmp.Or(all, 1), median, k.MeanUS, k.MinUS, k.MaxUS, printable(k.Name), k.usage())
	}
	if len(s.Files) > 1 {
		fmt.Fprintln(table, message.New("\nSummed over %d files:\n  %s", len(s.Files), strings.Join(s.Files, "\n  ")).In(l))
	}
	for _, note := range s.Notes {
		fmt.Fprintln(table, printable(message.New("note: %s", note).In(l)))
	}
	return cmp.Or(table.Flush(), buffered.Flush())
}

// usage names the busiest pipes and the bandwidth.
func (k Kernel) usage() string {
	parts := xslices.Map(Busiest(k.Pipes)[:min(3, len(k.Pipes))], func(pipe string) string { return fmt.Sprintf("%s %.0f%%", pipe, 100*k.Pipes[pipe]) })
	if k.BandwidthGBs > 0 {
		parts = append(parts, fmt.Sprintf("%.1f GB/s", k.BandwidthGBs))
	}
	if len(parts) == 0 {
		return ""
	}
	return "  (" + strings.Join(parts, ", ") + ")"
}

// Busiest returns the names of the pipes, the busiest first.
func Busiest(shares map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(shares), func(a, b string) int { return cmp.Or(cmp.Compare(shares[b], shares[a]), cmp.Compare(a, b)) })
}

func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
