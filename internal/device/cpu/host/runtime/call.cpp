// One call of an operator, as the Python bridge drives it through the C functions at the end.
#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include "cube_build.h"
#include "memory.h"

namespace opdev::host {
namespace {

constexpr uint32_t kAiCoreException = 507035;
// Emulation may take this much longer for each byte that a kernel can reach, before it counts as a hang.
constexpr double kSecondsPerByte = 4e-6;

Chip configured;
double base_seconds, max_seconds;

// The kernels that the call has run, each once. While launches are suppressed, none runs.
std::vector<const void*> launched;
bool suppressed = false, counts_work = false, keeps_buffers = false;

// The kernel of the launch in progress, in each build.
const void *for_vector_cores, *for_cube_cores;

// The first fault of the call.
std::optional<emulation::Fault> kept;

}  // namespace

const Chip& chip() { return configured; }

uint32_t launch(const void* kernel, uint32_t block_dim, const Argument* arguments, size_t count, void (*entry)(void*), void* context) {
  if (kept) return kAiCoreException;
  if (suppressed) return 0;
  const CubeBuild cube = cube_build_of(kernel);
  if (cube.problem) {
    kept = {"crash", emulation::say("the compiled kernel cannot be loaded: %s", cube.problem), emulation::say("run this again"), "", 0, -1};
    return kAiCoreException;
  }
  for_vector_cores = kernel;
  for_cube_cores = cube.kernel;
  memory::before_launch(arguments, count);
  emulation::Launch launch;
  launch.cube_code = cube.code;
  const Chip& c = configured;
  launch.chip = {c.family, c.ub, uint32_t(std::max(c.vector_cores, c.cube_cores)), uint32_t(c.cube_cores), c.l1, c.l0a, c.l0b, c.l0c};
  launch.block_dim = block_dim;
  launch.keeps_buffers = keeps_buffers;
  launch.cpu_seconds = std::min(max_seconds, base_seconds + kSecondsPerByte * memory::reachable_bytes());
  if (const emulation::Fault* fault = emulation::launch(launch, entry, context)) {
    kept = *fault;
    return kAiCoreException;
  }
  memory::after_launch();
  if (std::find(launched.begin(), launched.end(), kernel) == launched.end()) launched.push_back(kernel);
  return 0;
}

const void* kernel_for_this_core() { return emulation::runs_cube_code() ? for_cube_cores : for_vector_cores; }

bool guard(void (*entry)(void*), void* context) {
  emulation::Launch launch;
  launch.host = true;
  launch.cpu_seconds = std::min(max_seconds, base_seconds);
  if (const emulation::Fault* fault = kept ? nullptr : emulation::launch(launch, entry, context)) {
    keep(*fault);
    kept->core = -1;
  }
  return !kept;
}

void keep(const emulation::Fault& fault) {
  if (!kept) kept = fault;
}

const emulation::Fault* kept_fault() { return kept ? &*kept : nullptr; }
void forget_fault() { kept.reset(); }

void throw_if_faulted() {
  if (kept) throw std::runtime_error(kept->kind);
}

void unsupported(const char* id, const char* name) {
  const auto what = name ? emulation::Message(id, {name}) : emulation::Message(id, {});
  if (!kept) kept = {"unsupported", say(emulation::kNotEmulated, what), say(emulation::kUseNpu), "", 0, -1};
  throw std::runtime_error(kept->kind);
}

}  // namespace opdev::host

using namespace opdev;

extern "C" {

void opdev_configure(const host::Chip* chip) { host::configured = *chip; }

void opdev_begin_call(uint8_t poison, bool keeps_buffers, double base_seconds, double max_seconds) {
  host::kept.reset();
  host::launched.clear();
  host::keeps_buffers = keeps_buffers;
  emulation::forget_findings();
  emulation::count_work(host::counts_work);
  host::base_seconds = base_seconds;
  host::max_seconds = max_seconds;
  emulation::set_poison(poison);
  host::memory::begin_call();
}

void opdev_borrow(void* data, size_t bytes) { host::memory::borrow(data, bytes); }

const emulation::Fault* opdev_fault() { return host::kept_fault(); }
void opdev_forget_fault() { host::forget_fault(); }
const emulation::Fault* opdev_finding(size_t index) { return emulation::finding(index); }

const emulation::Fault* opdev_undefined(const void* output) { return host::memory::first_undefined(output); }

void opdev_suppress_launches(bool suppressed) { host::suppressed = suppressed; }

void opdev_count_work(bool is_wanted) { host::counts_work = is_wanted; }
const char* opdev_counted_work() { return emulation::counted_work(); }

// Returns the library of one of the call's kernels and sets its address there, or returns null after the last.
const char* opdev_launched(size_t index, uint64_t* address) {
  Dl_info library;
  if (index >= host::launched.size() || !dladdr(host::launched[index], &library)) return nullptr;
  *address = static_cast<const char*>(host::launched[index]) - static_cast<const char*>(library.dli_fbase);
  return library.dli_fname;
}

void opdev_end_call() { host::memory::end_call(); }
}
