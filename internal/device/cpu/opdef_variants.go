package cpu

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/cpu/framework"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// moment is how long a worker that has other cases to go on with waits for a variant. That is enough to find one in the cache.
const moment = 30 * time.Millisecond

// variants compiles the kernels of an operator as its cases ask for them.
type variants struct {
	ctx     context.Context
	host    *opDefHost
	kernels map[string]func() (*opDefKernel, error)

	mu sync.Mutex
	// jobs has each variant by its request as JSON, and reached those that a case has asked for.
	jobs    map[string]*variantJob
	reached map[string]bool
	closing []func() error
}

type variantJob struct {
	done    chan struct{}
	library string
	err     error
}

// request is how the bridge names a variant.
type request struct {
	Type string `json:"type"`
	framework.Variant
}

func (d *cpu) newVariants(ctx context.Context, host *opDefHost) *variants {
	ctx, cancel := context.WithCancel(ctx)
	v := &variants{ctx: ctx, host: host, kernels: map[string]func() (*opDefKernel, error){}, jobs: map[string]*variantJob{}, reached: map[string]bool{}}
	for _, described := range host.described.Operators {
		v.kernels[described.Type] = sync.OnceValues(func() (*opDefKernel, error) { return host.kernelOf(ctx, described) })
	}
	d.closing = append(d.closing, func() {
		cancel()
		v.close()
	})
	return v
}

// start returns the job that compiles a variant.
func (v *variants) start(name string) *variantJob {
	v.mu.Lock()
	defer v.mu.Unlock()
	if job := v.jobs[name]; job != nil {
		return job
	}
	job := &variantJob{done: make(chan struct{})}
	v.jobs[name] = job
	go func() {
		defer close(job.done)
		job.library, job.err = v.compile(name)
	}()
	return job
}

func (v *variants) compile(name string) (string, error) {
	var asked request
	if err := json.Unmarshal([]byte(name), &asked); err != nil || v.kernels[asked.Type] == nil {
		return "", message.Errorf("no kernel is known for the request %s", name)
	}
	k, err := v.kernels[asked.Type]()
	if err != nil {
		return "", err
	}
	if _, err := strconv.ParseUint(asked.Key, 10, 64); err != nil && asked.Key != "" || len(asked.DTypes) != len(k.Ports()) || len(asked.Formats) != len(k.Ports()) {
		return "", message.Errorf("no kernel is known for the request %s", name)
	}
	return v.host.compileVariant(v.ctx, k, asked.Variant)
}

// check compiles the variant that `part` names or, without one, checks the code of the first combination of dtypes.
func (v *variants) check(main *framework.Operator, part string) error {
	if part == "" {
		name, _ := json.Marshal(request{main.Type, main.First()}) // it holds only text
		part = string(name)
	}
	job := v.start(part)
	<-job.done
	return job.err
}

// memoryKey names the note of what these cases reached with this host.
func (v *variants) memoryKey() []string {
	key := []string{v.host.library}
	for _, name := range v.host.op.Cases().Files() {
		key = append(key, v.host.root.Project.Content(name))
	}
	return key
}

// prefetch starts on the variants that the cases reached last time, while Python is still starting.
func (v *variants) prefetch() {
	for name := range strings.Lines(v.host.cache.Note("reached", v.memoryKey())) {
		v.start(strings.TrimSpace(name))
	}
}

// Failure returns a variant that the cases reached and that does not compile.
func (v *variants) Failure() (stage outcome.Stage, part string) {
	for _, name := range v.reachedNames() {
		job := v.start(name)
		<-job.done
		if stage := stageOf(job.err); stage.Status == result.Fail || stage.Status == result.Error {
			return stage, name
		}
	}
	return outcome.Stage{}, ""
}

func (v *variants) reachedNames() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Sorted(maps.Keys(v.reached))
}

// serve answers the bridge on a socket in a folder that it returns.
func (v *variants) serve() (string, error) {
	dir, err := os.MkdirTemp(v.host.options.WorkDir, "kernels-")
	if err != nil {
		return "", err
	}
	// The path of a socket must be short, whatever that of its folder is.
	opened, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	v.closing = append(v.closing, opened.Close)
	listener, err := net.Listen("unix", fmt.Sprintf("/proc/self/fd/%d/socket", opened.Fd()))
	if err != nil {
		return "", err
	}
	v.closing = append(v.closing, listener.Close)
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go v.answer(connection)
		}
	}()
	return dir, nil
}

// answer gives a variant's library or the problem with it; or neither, if it is not ready and the worker will not wait.
func (v *variants) answer(connection net.Conn) {
	defer connection.Close()
	var asked struct {
		Variant string `json:"variant"`
		Waits   bool   `json:"waits"`
	}
	if json.NewDecoder(connection).Decode(&asked) != nil {
		return
	}
	job := v.start(asked.Variant)
	v.mu.Lock()
	v.reached[asked.Variant] = true
	v.mu.Unlock()
	var giveUp <-chan time.Time
	if !asked.Waits {
		giveUp = time.After(moment)
	}
	reply := map[string]any{}
	select {
	case <-giveUp:
	case <-job.done:
		if stage := stageOf(job.err); job.err == nil {
			reply["library"] = job.library
		} else {
			reply["problem"] = problemOf(stage)
		}
	}
	_ = json.NewEncoder(connection).Encode(reply) // the worker may have been ended
}

func (v *variants) close() {
	for _, closeOne := range slices.Backward(v.closing) {
		_ = closeOne() // nothing was written to them
	}
	v.mu.Lock()
	jobs := slices.Collect(maps.Values(v.jobs))
	v.mu.Unlock()
	for _, job := range jobs {
		<-job.done
	}
	if reached := v.reachedNames(); len(reached) > 0 {
		v.host.cache.SetNote("reached", v.memoryKey(), strings.Join(reached, "\n"))
	}
}
