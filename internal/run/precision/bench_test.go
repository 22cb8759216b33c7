package precision

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/ascend-opdev/opdev/internal/device/worker"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/result"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCompare16M sets the whole judging of a case, in the default mode and on one thread, beside PyTorch
// working out the five metrics of the same bytes in float32. Each side's figure is its least processor time.
func BenchmarkCompare16M(b *testing.B) {
	const count = 1 << 24
	for dtype, add := range map[string]func([]byte, float32) []byte{
		"float32":  func(data []byte, v float32) []byte { return le.AppendUint32(data, math.Float32bits(v)) },
		"float16":  func(data []byte, v float32) []byte { return le.AppendUint16(data, float16.Fromfloat32(v).Bits()) },
		"bfloat16": func(data []byte, v float32) []byte { return le.AppendUint16(data, uint16(math.Float32bits(v)>>16)) },
	} {
		b.Run(dtype, func(b *testing.B) {
			golden := worker.Tensor{Role: worker.Returned, DType: dtype, Shape: []int64{count}}
			actual, random := golden, rand.New(rand.NewPCG(1, 2))
			for range count {
				v := random.NormFloat64()
				golden.Data, actual.Data = add(golden.Data, float32(v)), add(actual.Data, float32(v*(1+1e-6*random.NormFloat64())))
			}
			args := []string{"testdata/metrics.py", dtype}
			for _, tensor := range []worker.Tensor{golden, actual} {
				args = append(args, filepath.Join(b.TempDir(), "tensor"))
				if err := os.WriteFile(args[len(args)-1], tensor.Data, 0o644); err != nil {
					b.Fatal(err)
				}
			}
			printed, err := exec.Command(testrig.Python(b), args...).Output()
			if err != nil {
				b.Fatal(err)
			}
			theirs, err := strconv.ParseFloat(strings.TrimSpace(string(printed)), 64)
			if err != nil {
				b.Fatal(err)
			}

			runtime.GC()
			b.ReportAllocs()
			ours := math.Inf(1)
			for b.Loop() {
				start := processorTime(b)
				if out := judged("default", golden, actual); out.Status != result.Pass {
					b.Fatal(out.Reason)
				}
				ours = min(ours, (processorTime(b) - start).Seconds())
			}
			b.ReportMetric(1000*ours, "opdev-ms")
			b.ReportMetric(1000*theirs, "torch-ms")
			b.ReportMetric(theirs/ours, "times-faster")
		})
	}
}

// BenchmarkMemory shows that the heap is bounded by one case, of 4M float32 elements, and not by their number.
func BenchmarkMemory(b *testing.B) {
	for _, cases := range []int{4, 40} {
		b.Run(fmt.Sprint(cases, " cases"), func(b *testing.B) {
			job := library{lists: fmt.Sprintf("SUPPORTED_DTYPES = [torch.float32]\nTEST_SHAPES = [((4 << 20) + n,) for n in range(%d)]", cases)}.job(b)
			peak := peakHeap(func() {
				for b.Loop() {
					want(b, run(b, job), result.Pass)
				}
			})
			b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MiB")
		})
	}
}

// peakHeap samples the heap while work runs. The runtime's own high-water mark would count the benchmarks before it.
func peakHeap(work func()) (peak uint64) {
	runtime.GC()
	done := make(chan struct{})
	var sampler sync.WaitGroup
	sampler.Go(func() {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for tick := time.Tick(time.Millisecond); ; {
			metrics.Read(sample)
			peak = max(peak, sample[0].Value.Uint64())
			select {
			case <-done:
				return
			case <-tick:
			}
		}
	})
	work()
	close(done)
	sampler.Wait()
	return peak
}

// BenchmarkSmallCases sets a whole stage of 30 small cases, its own Python included, beside a bare import of PyTorch.
func BenchmarkSmallCases(b *testing.B) {
	job := library{}.job(b)
	want(b, run(b, job), result.Pass) // the shared host has finished its import, and the files are cached
	job.Head.Host = nil
	var stage, bare time.Duration
	for b.Loop() {
		start := time.Now()
		want(b, run(b, job), result.Pass)
		stage += time.Since(start)
		start = time.Now()
		if err := exec.Command(testrig.Python(b), "-c", "import torch").Run(); err != nil {
			b.Fatal(err)
		}
		bare += time.Since(start)
	}
	b.ReportMetric(stage.Seconds()/bare.Seconds(), "imports")
}
