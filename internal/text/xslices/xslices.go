// Package xslices has what the standard package slices lacks. No function changes the slice that it is given,
// and an empty result is nil.
package xslices

import (
	"cmp"
	"slices"
)

// Map returns what convert makes of each item.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := slices.Grow([]R(nil), len(items))
	for _, item := range items {
		results = append(results, convert(item))
	}
	return results
}

// FlatMap joins what expand makes of each item.
func FlatMap[T, R any](items []T, expand func(T) []R) []R {
	return slices.Concat(Map(items, expand)...)
}

// Filter returns the items to keep.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// At returns an item, or the zero value for an index that is out of range.
func At[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		return items[i]
	}
	return item
}

// Find returns the first item that matches, or the zero value.
func Find[T any](items []T, matches func(T) bool) T {
	return At(items, slices.IndexFunc(items, matches))
}

// AppendNew appends an item unless it is there already.
func AppendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// Set returns the items as the keys of a map.
func Set[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// SortedSet returns each item once, in ascending order.
func SortedSet[T cmp.Ordered](items []T) []T {
	sorted := slices.Concat(items)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// Distinct returns each item once, in the order in which they first occur.
func Distinct[T comparable](items []T) []T { return Reach(items, func(T) []T { return nil }) }

// Reach returns the items and all that next leads to from them, each once, the nearest first.
func Reach[T comparable](items []T, next func(T) []T) (reached []T) {
	seen := map[T]bool{}
	for queue := slices.Clone(items); len(queue) > 0; queue = queue[1:] {
		if item := queue[0]; !seen[item] {
			seen[item] = true
			reached = append(reached, item)
			queue = append(queue, next(item)...)
		}
	}
	return reached
}

// GroupBy gathers the items that have the same key. The groups are in the order of their first items.
func GroupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	positions := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := positions[k]; !known {
			positions[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[positions[k]] = append(groups[positions[k]], item)
	}
	return groups
}

// InTurn returns the first item of each list, then the second of each, and so on.
func InTurn[T any](lists [][]T) (all []T) {
	for round := 0; len(lists) > 0; round++ {
		lists = Filter(lists, func(list []T) bool { return round < len(list) })
		for _, list := range lists {
			all = append(all, list[round])
		}
	}
	return all
}
