package performance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/capture"
	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// markerSize is a length that no operator is likely to take the atan of.
const markerSize = 1009

// call is the kernels that one call launched.
type call []capture.Launch

// us returns the call's time, which is that of all its kernels.
func (c call) us() (sum float64) {
	for _, l := range c {
		sum += l.US
	}
	return sum
}

// uncertain says why launches cannot be assigned to calls without guessing.
type uncertain struct {
	reason message.Message
	// rowsLost means that the markers are recognised but the capture lacks some. Only markers would show that again.
	rowsLost bool
}

func (u uncertain) Error() string { return u.reason.String() }

// Said keeps its words a message.
func (u uncertain) Said() message.Message { return u.reason }

func unsure(format string, args ...any) uncertain {
	return uncertain{reason: message.New(format, args...)}
}

func isMarker(l capture.Launch) bool {
	named := l.Type == "Atan" || l.Type == "" && strings.HasSuffix(l.Name, "Atan")
	return named && (l.InputShapes == "" || l.InputShapes == strconv.Itoa(markerSize))
}

// byMarkers cuts a shared session at its markers, of which each call has one before and one after it.
// What lies between calls moves their inputs and outputs, and is not timed.
func byMarkers(launches []capture.Launch, blocks []worker.BlockRecord, callsEach int, own ownKernels) ([][]call, error) {
	// gaps[i] is what came before marker i.
	gaps := []call{nil}
	for _, l := range launches {
		if isMarker(l) {
			gaps = append(gaps, nil)
		} else {
			gaps[len(gaps)-1] = append(gaps[len(gaps)-1], l)
		}
	}
	launched := 0
	for _, b := range blocks {
		launched += b.Markers
		if b.Markers < 0 || b.Skipped.IsZero() && !b.Absent && b.Markers != 2*callsEach {
			return nil, unsure("the process did not mark every call")
		}
	}
	if found := len(gaps) - 1; found != launched {
		doubt := unsure("the capture has %d of the kernels that mark the calls, where %d were launched", found, launched)
		doubt.rowsLost = 0 < found && found < launched
		return nil, doubt
	}
	calls := make([][]call, len(blocks))
	for i, b := range blocks {
		for gap := 1; gap <= b.Markers && b.Skipped.IsZero(); gap++ {
			if gap%2 == 1 {
				calls[i] = append(calls[i], gaps[gap])
			} else if slices.ContainsFunc(gaps[gap], own.named) {
				return nil, unsure("a kernel of the operator ran after its call had returned")
			}
		}
		gaps = gaps[b.Markers:]
	}
	return calls, nil
}

// byRepetition cuts a session that holds nothing but the calls of one block. That is certain only if all launch the same kernels.
func byRepetition(launches []capture.Launch, count int) ([]call, error) {
	if len(launches)%count != 0 {
		return nil, unsure("%d calls launched %d kernels", count, len(launches))
	}
	each := len(launches) / count
	for i, l := range launches {
		if first := launches[i%each]; l.Name != first.Name || l.Type != first.Type {
			return nil, unsure("call %d launched %s where the first launched %s", i/each+1, l.Kernel(), first.Kernel())
		}
	}
	calls := make([]call, count)
	for i := range calls {
		calls[i] = launches[i*each : (i+1)*each]
	}
	return calls, nil
}
