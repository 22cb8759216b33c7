package precision

import (
	"math"

	"github.com/ascend-opdev/opdev/result"
)

// chunk is how many numbers are decoded at a time; the buffers stay in the first-level cache.
const chunk = 1024

const signBit = 1 << 63

// pair is a golden output and the operator's, of one format and size.
type pair struct {
	format
	golden, actual []byte
}

func (p pair) count() int { return len(p.golden) / p.size }

// scan streams both sides through visit, until that returns false.
func (p pair) scan(visit func(start int, golden, actual []float64) bool) {
	var golden, actual [chunk]float64
	for start, total := 0, p.count(); start < total; start += chunk {
		n := min(chunk, total-start)
		p.decode(golden[:n], p.golden[start*p.size:])
		p.decode(actual[:n], p.actual[start*p.size:])
		if !visit(start, golden[:n], actual[:n]) {
			return
		}
	}
}

// distance is the absolute error of the number at an index. It is NaN or infinite where a side is.
func (p *pair) distance(index int, golden, actual float64) float64 {
	if p.wideInteger() {
		return p.distance64(p.golden[8*index:], p.actual[8*index:])
	}
	return math.Abs(actual - golden)
}

// sameNonFinite reports whether both are NaN, or the same infinity.
func sameNonFinite(golden, actual float64) bool {
	return golden == actual || math.IsNaN(golden) && math.IsNaN(actual)
}

// relative is the relative error that goes with a finite absolute one.
func (l *limits) relative(distance, golden float64) float64 {
	return distance / (max(math.Abs(golden), l.floor) + l.offset)
}

// tally sums up a comparison.
type tally struct {
	// finite counts the numbers that are finite on both sides, and stray those of the rest that differ.
	finite, stray int
	// nan counts the golden numbers that are NaN.
	nan                                 int
	sumAbs, maxAbs, sumRel, maxRel      float64
	product, goldenSquare, actualSquare float64
}

func (t *tally) add(p *pair, l *limits, start int, golden, actual []float64) {
	if !p.wideInteger() && t.addFinite(l, golden, actual) {
		return
	}
	for i, g := range golden {
		a := actual[i]
		distance := p.distance(start+i, g, a)
		if !(distance <= math.MaxFloat64) {
			t.addNonFinite(g, a)
			continue
		}
		t.finite++
		t.sumAbs += distance
		t.maxAbs = max(t.maxAbs, distance)
		t.product += a * g
		t.goldenSquare += g * g
		t.actualSquare += a * a
		if distance > l.slack {
			relative := l.relative(distance, g)
			t.sumRel, t.maxRel = t.sumRel+relative, max(t.maxRel, relative)
		}
	}
}

// addFinite adds a chunk whose numbers are all finite, and reports false, adding nothing, for any other.
// Its loop makes no call, so that the sums stay in registers.
func (t *tally) addFinite(l *limits, golden, actual []float64) bool {
	var sumAbs, sumRel, product, goldenSquare, actualSquare float64
	maxAbs, maxRel := math.Float64bits(t.maxAbs), math.Float64bits(t.maxRel)
	offset, floor, slack := l.offset, magnitudeBits(l.floor), magnitudeBits(l.slack)
	actual = actual[:len(golden)]
	for i, g := range golden {
		a := actual[i]
		// Magnitudes are in the order of their bits, and choosing between integers takes no jump that could be mispredicted.
		distance, size := magnitudeBits(a-g), max(magnitudeBits(g), floor)
		sumAbs += math.Float64frombits(distance)
		maxAbs = max(maxAbs, distance)
		product += a * g
		goldenSquare += g * g
		actualSquare += a * a
		if slack > 0 && distance <= slack {
			continue
		}
		relative := math.Float64frombits(distance) / (math.Float64frombits(size) + offset)
		sumRel += relative
		maxRel = max(maxRel, math.Float64bits(relative))
	}
	if !(sumAbs <= math.MaxFloat64) {
		return false
	}
	t.finite, t.maxAbs, t.maxRel = t.finite+len(golden), math.Float64frombits(maxAbs), math.Float64frombits(maxRel)
	t.sumAbs += sumAbs
	t.sumRel += sumRel
	t.product += product
	t.goldenSquare += goldenSquare
	t.actualSquare += actualSquare
	return true
}

func magnitudeBits(v float64) uint64 { return math.Float64bits(v) &^ signBit }

func (t *tally) addNonFinite(golden, actual float64) {
	if !sameNonFinite(golden, actual) {
		t.stray++
	}
	if math.IsNaN(golden) {
		t.nan++
	}
}

// beyond reports whether one number already rules a pass out.
func (t *tally) beyond(f format, l limits) bool {
	if !f.floating() {
		// Where none is off by more than one, the sum counts those that are.
		return t.maxAbs > l.slack && (t.maxAbs > 1 || t.sumAbs > float64(l.offByOne))
	}
	return t.stray > 0 || !(t.maxRel < l.mare)
}

func (t *tally) passes(f format, l limits) bool {
	return !t.beyond(f, l) && (!f.floating() || t.mean(t.sumRel) < l.mere)
}

func (t *tally) mean(sum float64) float64 { return sum / float64(max(t.finite, 1)) }

func compare(p pair, l limits) tally {
	var t tally
	p.scan(func(start int, golden, actual []float64) bool {
		t.add(&p, &l, start, golden, actual)
		return true
	})
	return t
}

// wouldPass is compare for one who only wants the answer, which is usually "no" after the first chunk.
func wouldPass(p pair, l limits) bool {
	var t tally
	p.scan(func(start int, golden, actual []float64) bool {
		t.add(&p, &l, start, golden, actual)
		return !t.beyond(p.format, l)
	})
	return t.passes(p.format, l)
}

// metrics returns the five metrics, as numbers that JSON can hold.
func (t *tally) metrics() result.Output {
	cosine := t.product / (math.Sqrt(t.goldenSquare) * math.Sqrt(t.actualSquare))
	if math.IsNaN(cosine) || math.IsInf(cosine, 0) { // a side is all zeros, or its squares overflow
		cosine = 0
		if t.maxAbs == 0 && t.stray == 0 {
			cosine = 1
		}
	}
	return result.Output{
		MaxAbsErr: t.maxAbs, MeanAbsErr: min(t.mean(t.sumAbs), math.MaxFloat64),
		MaxRelErr: min(t.maxRel, math.MaxFloat64), MeanRelErr: min(t.mean(t.sumRel), math.MaxFloat64),
		CosineSim: max(-1, min(cosine, 1)),
	}
}
