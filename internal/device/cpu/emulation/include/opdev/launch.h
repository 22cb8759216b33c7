// The interface between host code and the emulated chip. It is all that host code includes.
//
// The functions live in the runtime library, which is compiled once from runtime/*.cpp. A host
//   1. declares each global allocation that a kernel may touch,
//   2. launches the kernel's entry on some cores, as often as the operator does,
//   3. asks whether the bytes of each output are defined,
//   4. forgets the allocations before the next case.
// Nothing here throws, and only one thread may use it at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opdev/message.h"
#include "opdev/site.h"

#define OPDEV_EXPORT __attribute__((visibility("default")))

namespace opdev::emulation {

inline constexpr Id<0> kUseNpu = "Run this operator with --device npu.";
inline constexpr Id<1> kNotEmulated = "%s is not emulated on the CPU";

// Chip holds the sizes that are read at run time, so that another chip needs no other build.
struct Chip {
  const char* family = "A2";  // A2, A3, 950, 310P or 910A
  uint64_t ub_bytes = 196608;
  uint32_t vector_cores = 48, cube_cores = 24;
  uint64_t l1_bytes = 524288, l0a_bytes = 65536, l0b_bytes = 65536, l0c_bytes = 131072;
};

// What a kernel has for Cube cores. One that multiplies there gets a Cube and two vector cores for each block, unless it declares another type.
enum class CubeCode { none, compiled, multiplies };

struct Launch {
  Chip chip;
  uint32_t block_dim = 1;
  // A launch that uses more processor time than this ends in a "hang" fault. Zero means no limit.
  double cpu_seconds = 0;
  // The entry is host code, which is run here only so that a crash or a hang gets its line.
  bool host = false;
  // AllocTensor leaves a buffer as it was, as the chip does, and not undefined.
  bool keeps_buffers = false;
  CubeCode cube_code = CubeCode::none;
};

// Fault is the first thing that went wrong, laid out as the Python bridge reads it.
// It lasts until the next call of this interface, and may be copied.
struct Fault {
  // The last part of the ID of a rule in checks/runtime; or "unsupported", which is the emulator's
  // lack and not the kernel's fault; or "refusal", which is a host's answer to its inputs.
  const char* kind;
  Message message, remedy;  // what happened, without the place or the core; and what to do
  char file[512];           // as the compiler was given it; empty when no line is to blame
  uint32_t line;
  int32_t core;  // as GetBlockIdx gives it, or -1 when no single core is to blame
  bool on_cube_core = false;
};

// declare makes [data, data+bytes) global memory: a tensor's whole storage, or a workspace. `name`
// is copied and appears in messages, such as "argument 2 (y)". An allocation that is not
// `initialised` is undefined until a kernel writes it. Declaring the same extent again as not
// initialised keeps what earlier launches wrote; any other overlap replaces the older declaration.
OPDEV_EXPORT void declare(void* data, size_t bytes, bool initialised, const Message& name);

OPDEV_EXPORT void forget_allocations();

// declare_scratch adds memory that the host never reads back, of which the first `defined` bytes are initialised. It lasts for one launch.
OPDEV_EXPORT void declare_scratch(void* data, size_t bytes, size_t defined, const Message& name);

// launch calls entry(arguments) once for each core, on the calling thread, and returns null or the
// first fault. Cores take turns, so SyncAll works and a run is repeatable. A crash inside the kernel
// is a fault too, and the process may go on. `arguments` must live on the caller's stack, because
// kernel code may touch only stacks, static data, its UB and declared allocations.
OPDEV_EXPORT const Fault* launch(const Launch& launch, void (*entry)(void*), void* arguments);

// runs_cube_code tells an entry which of a kernel's two builds to call.
OPDEV_EXPORT bool runs_cube_code();

// The same for a lambda: launch(config, [&] { my_kernel(x, y, length); }).
template <typename Call>
const Fault* launch(const Launch& config, Call call) {
  return launch(config, [](void* held) { (*static_cast<Call*>(held))(); }, &call);
}

// A finding is a fault after which the call goes on. Each kind is kept once for each line, until forget_findings.
// finding returns null after the last.
OPDEV_EXPORT const Fault* finding(size_t index);
OPDEV_EXPORT void add_finding(const Fault&);
OPDEV_EXPORT void forget_findings();

// count_work forgets what has been counted, and says whether later launches are. counted_work gives a JSON list with an entry for each.
OPDEV_EXPORT void count_work(bool);
OPDEV_EXPORT const char* counted_work();

// fault_at makes a fault of the host's, and where spells a site for its message.
OPDEV_EXPORT const Fault& fault_at(Site, const char* kind, Id<0> remedy, const Message&);
OPDEV_EXPORT Message where(Site);

// check_defined returns null when every declared byte of [data, data+bytes) is defined. Otherwise
// the fault is "unwritten-output", or "uninitialised" with the line that first read the
// uninitialised memory behind a stored value. Such a store is no fault by itself: the host may cut the padding off.
OPDEV_EXPORT const Fault* check_defined(const void* data, size_t bytes);

// After a launch every undefined byte of an allocation holds the poison, at first 0xFF: a NaN in each
// float type. Where host code copies a kernel's output, a result that changes with the poison
// depends on undefined bytes, and check_defined on the allocations says why.
OPDEV_EXPORT void set_poison(uint8_t byte);

}  // namespace opdev::emulation
