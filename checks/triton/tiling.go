package triton

import (
	"slices"

	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
)

// hasTail reports whether the code shows that an index steps through a length that need not be a multiple of its tile.
// Where the module has no launch to go by, a size that is called a block is evidence enough.
func hasTail(kernel *front.Kernel, index front.Index) bool {
	return slices.ContainsFunc(index.Movers, func(mover *front.Value) bool {
		if mover.Loop != nil {
			return loopHasTail(kernel, mover, index.Size)
		}
		if mover.From&front.FromProgram == 0 {
			return false
		}
		if len(kernel.Launches) == 0 {
			return named(index.Size, "block", "tile", "blk")
		}
		return slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
			return slices.ContainsFunc(l.Grid, func(axis *front.Value) bool { return launchCountsTiles(l, axis, index.Size) })
		})
	})
}

// loopHasTail is hasTail for an index that moves with a loop's Counter or Drift.
func loopHasTail(kernel *front.Kernel, mover, size *front.Value) bool {
	loop := mover.Loop
	switch {
	case loop.Stop == nil:
		return false
	case loop.Step.Sum().Equal(size.Sum()):
		return !loop.Stop.Sum().Minus(loop.Start.Sum()).MultipleOf(size.Sum()) && !stopsBeforeTail(loop.Stop, size) && !dividesEvenly(kernel, loop.Stop, size)
	case mover.Is(front.Drift) && loop.Stop.Calls("min", "minimum"):
		return false // the cap may be the very size of what the pointer walks through
	}
	return countsTiles(loop.Stop, size) || slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
		return launchCountsTiles(l, l.Passed(loop.Stop), size)
	})
}

// stopsBeforeTail recognises n - BLOCK + 1 and n - n % BLOCK as the end of a loop.
func stopsBeforeTail(stop, size *front.Value) bool {
	if stop.Is(front.Operation, "-") && len(stop.Args) == 2 && stop.Args[1].Is(front.Operation, "%") {
		return stop.Args[1].Args[1] == size
	}
	if size.Is(front.Integer) {
		return slices.ContainsFunc(stop.Sum(), func(t front.Term) bool { return len(t.Factors) == 0 && (t.Times == -size.Int || t.Times == 1-size.Int) })
	}
	return stop.Sum().Holds(front.Sum{}.Minus(size.Sum()))
}

// countsTiles reports whether a count comes from dividing by the size and rounding up.
func countsTiles(count, size *front.Value) bool {
	return count.Find(func(v *front.Value) bool {
		divisor, up := v.Divisor()
		return up && divisor.Sum().Equal(size.Sum())
	}) != nil
}

// launchCountsTiles is countsTiles for a count of the host and a size of the kernel.
func launchCountsTiles(launch *front.Launch, count, size *front.Value) bool {
	return count.Find(func(v *front.Value) bool {
		divisor, up := v.Divisor()
		return up && (divisor == size || divisor == launch.Passed(size) || divisor.Is(front.Tuned, size.Name))
	}) != nil
}

// dividesEvenly reports whether every launch makes a length of the kernel a multiple of the size.
func dividesEvenly(kernel *front.Kernel, length, size *front.Value) bool {
	return len(kernel.Launches) > 0 && !slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
		n, knownLength := l.Constant(length)
		tile, knownSize := l.Constant(size)
		if knownLength && knownSize {
			return tile == 0 || n%tile != 0
		}
		return l.Passed(length) == nil || l.Passed(size) == nil || !l.Passed(length).Sum().MultipleOf(l.Passed(size).Sum())
	})
}

// isExcused reports whether a branch, an assertion or the host has seen to it that the index's tile is whole.
func isExcused(kernel *front.Kernel, access *front.Access, index front.Index) bool {
	for guard := access.Guard; guard != nil; guard = guard.Outer {
		if picksWholeTiles(guard.Condition, index) || guard.Condition.From == 0 && hasMaskedTwin(kernel, access, guard, index.Axis) {
			return true
		}
	}
	if testsRemainder(&kernel.Function, index.Size) || isPadded(kernel, index) {
		return true
	}
	return len(kernel.Launches) > 0 && !slices.ContainsFunc(kernel.Launches, func(l *front.Launch) bool {
		size := index.Size
		if passed := l.Passed(size); passed != nil {
			size = passed
		}
		return !testsRemainder(l.Host, size)
	})
}

// hasMaskedTwin reports whether the other branch of a guard makes the same access with a mask, so that the flag stands for having a tail.
func hasMaskedTwin(kernel *front.Kernel, access *front.Access, guard *front.Guard, axis int) bool {
	return slices.ContainsFunc(kernel.Accesses, func(twin *front.Access) bool {
		at := twin.Guard
		for at != nil && at != guard {
			at = at.Outer
		}
		return at != nil && (twin.Node.Start < guard.Else) != (access.Node.Start < guard.Else) && twin.Verb == access.Verb &&
			(twin.Checked || twin.Mask != nil && twin.Mask.Varies(axis)) && twin.Tensor() == access.Tensor()
	})
}

// isPadded reports whether the kernel compares the start of the tile with a length that it calls padded.
func isPadded(kernel *front.Kernel, index front.Index) bool {
	return len(index.Start) > 0 && slices.ContainsFunc(kernel.Conditions, func(v *front.Value) bool {
		return v.Is(front.Operation, "<", ">=") && v.Args[0].Sum().Equal(index.Start) && named(v.Args[1], "pad", "align")
	})
}

var remainderWords = []string{"even", "div", "align", "full", "mask", "tail", "pad", "bound", "exact", "last", "one", "single"}

func picksWholeTiles(condition *front.Value, index front.Index) bool {
	return condition.Find(func(v *front.Value) bool {
		if v.Is(front.Operation, "%") || named(v, remainderWords...) {
			return true
		}
		if !v.Is(front.Operation, "<", "<=", ">", ">=", "==", "!=") || len(v.Args) != 2 {
			return false
		}
		// start < n says that the tile has begun, and nothing of its end.
		for _, side := range v.Args {
			if len(index.Start) > 0 && side.Sum().Holds(index.Start) && !side.Sum().Holds(index.Size.Sum()) {
				return false
			}
		}
		return v.Has(index.Size) || slices.ContainsFunc(index.Movers, v.Has)
	}) != nil
}

// testsRemainder reports whether one of the function's conditions is about a remainder by the size.
func testsRemainder(f *front.Function, size *front.Value) bool {
	const smallestTile = 16
	return slices.ContainsFunc(f.Moduli, func(modulus *front.Value) bool {
		switch {
		case modulus.Sum().MultipleOf(size.Sum()):
			return true
		case modulus.Is(front.Integer):
			// A size that the tuner picks cannot be named by the host, which asserts on the largest instead.
			return size.Is(front.Parameter) && modulus.Int >= smallestTile
		}
		return size.Has(modulus)
	})
}
