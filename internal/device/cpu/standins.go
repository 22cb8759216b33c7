package cpu

import (
	"embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/device/cpu/emulation"
)

//go:embed host
var hostFiles embed.FS

// files holds texts by their paths.
type files map[string]string

func filesOf(fsys fs.FS, dir string) files {
	all := files{}
	_ = fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, _ error) error { // embedded files can be read
		if !entry.IsDir() {
			data, _ := fs.ReadFile(fsys, name)
			all[strings.TrimPrefix(name, dir+"/")] = string(data)
		}
		return nil
	})
	return all
}

// key returns a cache key that covers every file, and more.
func (f files) key(more ...string) []string {
	key := slices.Clone(more)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		key = append(key, name, f[name])
	}
	return key
}

func (f files) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// lightTorch is the folder of hostHeaders where PyTorch's all-in-one headers are empty, since host/precompiled.h has what most hosts use.
const lightTorch = "light"

// hostHeaders returns our headers, and under each vendor's name one that includes its stand-in.
var hostHeaders = sync.OnceValue(func() files {
	headers := filesOf(hostFiles, "host/include")
	alias := func(standIn, prefix, names string) {
		for name := range strings.FieldsSeq(names) {
			headers[prefix+name+".h"] = "#include \"opdev/" + standIn + "\"\n"
		}
	}
	alias("acl.h", "acl/", "acl acl_base acl_rt")
	alias("acl.h", "third_party/acl/inc/acl/", "acl acl_base acl_rt")
	alias("platform.h", "", "tiling/platform/platform_ascendc platform/platform_ascendc platform_ascendc tiling/tiling_api")
	alias("torch_npu.h", "torch_npu/", "torch_npu csrc/npu/Module csrc/aten/common/from_blob")
	alias("torch_npu.h", "torch_npu/csrc/framework/", "OpCommand utils/OpPreparation utils/OpAdapter utils/CalcuOpUtil")
	alias("torch_npu.h", "torch_npu/csrc/core/npu/",
		"NPUStream NPUGuard NPUFunctions NPUFormat NPUException NPUCachingAllocator NPUWorkspaceAllocator DeviceUtils")
	for _, name := range []string{"extension", "torch", "all", "script"} {
		headers[lightTorch+"/torch/"+name+".h"] = "\n"
	}
	return headers
})

var emulationFiles = sync.OnceValue(func() files { return filesOf(emulation.Headers, ".") })

// isStandIn reports whether we have a header of this name. It wins over a copy of the vendor's in the repository.
func isStandIn(header string) bool {
	return hostHeaders()[header] != "" || emulationFiles()[emulation.IncludeDir+"/"+header] != ""
}
