// Package parallel spreads work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns what do makes of each item, in order. A panic in do is raised again in the caller,
// where it can end as "could not check"; in a goroutine of its own it would end the process.
func Map[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	var (
		next  atomic.Int64
		crash atomic.Pointer[any]
		group sync.WaitGroup
	)
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					crash.Store(&value)
				}
			}()
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = do(items[i])
			}
		})
	}
	group.Wait()
	if value := crash.Load(); value != nil {
		panic(*value)
	}
	return results
}

// Each is Map for work that has no result.
func Each[T any](items []T, do func(T)) {
	Map(items, func(item T) struct{} {
		do(item)
		return struct{}{}
	})
}
