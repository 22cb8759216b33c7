// One call of an operator, as the Python bridge drives it through the C functions at the end.
#include <dlfcn.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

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
bool suppressed = false;

// The first fault of the call. It owns its strings, since the emulator's do not last.
struct {
  bool present = false;
  std::string kind, message, remedy, api, file;
  emulation::Fault view;
} kept;

void keep(const emulation::Fault& fault) {
  if (kept.present) return;
  kept = {true, fault.kind, fault.message, fault.remedy, fault.api, fault.file, {}};
  kept.view = {kept.kind.c_str(), kept.message.c_str(), kept.remedy.c_str(), kept.api.c_str(),
               kept.file.c_str(), fault.line,           fault.core};
}

}  // namespace

const Chip& chip() { return configured; }

uint32_t launch(const void* kernel, uint32_t block_dim, const Argument* arguments, size_t count, void (*entry)(void*),
                void* context) {
  if (kept.present) return kAiCoreException;
  if (suppressed) return 0;
  memory::before_launch(arguments, count);
  emulation::Launch launch;
  launch.chip.family = configured.family;
  launch.chip.ub_bytes = configured.ub;
  launch.chip.vector_cores = std::max(configured.vector_cores, configured.cube_cores);
  launch.block_dim = block_dim;
  launch.cpu_seconds = std::min(max_seconds, base_seconds + kSecondsPerByte * memory::reachable_bytes());
  if (const emulation::Fault* fault = emulation::launch(launch, entry, context)) {
    keep(*fault);
    return kAiCoreException;
  }
  memory::after_launch();
  if (std::find(launched.begin(), launched.end(), kernel) == launched.end()) launched.push_back(kernel);
  return 0;
}

void throw_if_faulted() {
  if (kept.present) throw std::runtime_error(kept.message);
}

void unsupported(const char* api) {
  keep({"unsupported", api, "", api, "", 0, -1});
  throw std::runtime_error(kept.message);
}

}  // namespace opdev::host

using namespace opdev;

extern "C" {

void opdev_configure(const host::Chip* chip) { host::configured = *chip; }

void opdev_begin_call(uint8_t poison, double base_seconds, double max_seconds) {
  host::kept.present = false;
  host::launched.clear();
  host::base_seconds = base_seconds;
  host::max_seconds = max_seconds;
  emulation::set_poison(poison);
  host::memory::begin_call();
}

void opdev_borrow(void* data, size_t bytes) { host::memory::borrow(data, bytes); }

const emulation::Fault* opdev_fault() { return host::kept.present ? &host::kept.view : nullptr; }

const emulation::Fault* opdev_undefined(const void* output) { return host::memory::first_undefined(output); }

void opdev_suppress_launches(bool suppressed) { host::suppressed = suppressed; }

// Returns the library of one of the call's kernels and sets its address there, or returns null after the last.
const char* opdev_launched(size_t index, uint64_t* address) {
  Dl_info library;
  if (index >= host::launched.size() || !dladdr(host::launched[index], &library)) return nullptr;
  *address = static_cast<const char*>(host::launched[index]) - static_cast<const char*>(library.dli_fbase);
  return library.dli_fname;
}

void opdev_end_call() { host::memory::end_call(); }
}
