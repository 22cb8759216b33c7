// Launches the kernel as the tiling has asked.
#include <dlfcn.h>

#include "node.h"
#include "opdev/entry.h"

namespace opdev::framework {
namespace {

constexpr size_t kAlignment = 512;
// A kernel's struct may be longer than what the host has filled. The rest is undefined, which is a fault only if it matters.
constexpr size_t kAfterTilingData = 64 << 10;

size_t aligned(size_t bytes) { return (bytes + kAlignment - 1) / kAlignment * kAlignment; }

bool has_kernel(const Entry& entry) {
  const std::set<uint64_t> keys(entry.keys, entry.keys + entry.key_count);
  const std::string key = std::to_string(node.key.value);
  if (!entry.kernel) {
    fail(node.key.site, "key-without-kernel", "add these template arguments to ASCENDC_TPL_SEL, or correct the key",
         say("the tiling sets the key %s, which ASCENDC_TPL_SEL does not select", key.c_str()));
  } else if (!entry.any_key && !keys.empty() && !keys.contains(node.key.value)) {
    std::string known;
    for (const uint64_t other : keys) known += known.size() > 200 ? "" : (known.empty() ? "" : ", ") + std::to_string(other);
    fail(node.key.site, "key-without-kernel", "add a TILING_KEY_IS branch for it to the kernel, or correct the key",
         say("the tiling sets the key %s, and for these dtypes the kernel has only such keys as %s", key.c_str(), known.c_str()));
  }
  return !host::kept_fault();
}

}  // namespace

// `arguments` has first one for each of the `ports`, and then the tensors that lists hold.
extern "C" void opdev_launch_node(const char* library, const host::Argument* arguments, size_t ports, size_t count) {
  void* const loaded = dlopen(library, RTLD_NOW);
  if (!loaded) return fail(node.definition->site, "crash", "run this again", say("the compiled kernel cannot be loaded: %s", dlerror()));
  const Entry entry = reinterpret_cast<Entry (*)()>(dlsym(loaded, "opdev_entry"))();
  if (!has_kernel(entry)) return;
  if (entry.parameters != ports + 2) {
    return fail(node.definition->site, "bad-parameter", "give the kernel one parameter for each input and each output, then workspace and tiling",
                say("the OpDef has %s inputs and outputs, so its kernel needs %s parameters, and it has %s", ports, ports + 2, entry.parameters));
  }
  if (node.blocks.value == 0) {
    return fail(node.blocks.site, "bad-parameter", "call SetBlockDim with at least 1", say("the tiling leaves the block dimension at 0"));
  }

  const size_t asked = node.workspaces.value.empty() ? 0 : node.workspaces.value[0], kept = platform_ascendc::PlatformAscendC().GetLibApiWorkSpaceSize();
  const size_t own = asked - std::min(asked, kept);
  const Pages workspace(aligned(own)), tiling(aligned(node.tiling_data.size()) + kAfterTilingData);
  const Site asked_at = own_site(node.workspaces.site, node.implementation->tiling.site);
  if (!workspace.data) return fail(asked_at, "bad-parameter", "check how the size is worked out", say("the tiling asks for a workspace of %s bytes", asked));
  std::ranges::copy(node.tiling_data, tiling.data);
  emulation::declare_scratch(workspace.data, own, 0,
                             say("the workspace (%s asks for %s bytes, of which CANN keeps 16 MiB)", emulation::where(asked_at), asked));
  emulation::declare_scratch(tiling.data, node.tiling_data.size() + kAfterTilingData, node.tiling_data.size(), say("the tiling data"));

  // A kernel may read the stack of its caller, but not the heap.
  constexpr size_t kMostParameters = 128;
  struct Call {
    Entry entry;
    uint8_t* arguments[kMostParameters];
  } call = {entry, {}};
  if (entry.parameters > kMostParameters) {
    return fail(node.definition->site, "unsupported", emulation::kUseNpu, say(emulation::kNotEmulated, say("a kernel with %s parameters", entry.parameters)));
  }
  for (size_t i = 0; i < ports; i++) call.arguments[i] = static_cast<uint8_t*>(const_cast<void*>(arguments[i].address));
  call.arguments[ports] = workspace.data;
  call.arguments[ports + 1] = tiling.data;
  const auto enter = [](void* held) {
    const Call& call = *static_cast<Call*>(held);
    call.entry.call(call.entry.kernel, call.arguments);
  };
  host::launch(entry.kernel, node.blocks.value, arguments, count, enter, &call);
}

}  // namespace opdev::framework
