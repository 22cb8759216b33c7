// All that the cores do, as one stream in the order in which it happens here, for observers to check.
//   1. A run begins. A launch may have several: see launch.cpp.
//   2. Each core starts, goes through instructions and synchronisations, and ends. Cores take turns.
//   3. An instruction gives each burst just before it touches those bytes, and then gives itself.
// Throughout, `core` says who acts, in which call, at which line and in which instruction. An observer may call fail().
#pragma once

#include "core.h"

namespace opdev::emulation {

// Region is the extent of a global allocation.
struct Region {
  uint8_t* data;
  uint64_t bytes;
  Message name;
  bool bypasses_cache = false;  // the kernel has asked that L2 does not keep it

  bool holds(const void* address) const { return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(data) < bytes; }
};

// Burst is some bytes in a row, with no masked lane or gap among them. Those of one instruction may overlap.
struct Burst {
  // An update is atomic. A reference touches nothing: the kernel gets the address, and uses it as a pointer.
  enum Mode : uint8_t { read, write, update, reference };
  Mode mode;
  Memory memory;
  int64_t address;  // among the core's memories; in global memory, the host's
  uint64_t bytes;
  const Local* local = nullptr;  // the tensor that it goes through is this or the next
  const Global* global = nullptr;
  const Region* allocation = nullptr;  // the one that `global` means, if any
  bool whole_blocks = false;           // DataCopy moves so
};

// Sync is an event or a barrier. What the pipe `from` did before it precedes what `to` does after its counterpart.
struct Sync {
  // Counterparts share a line, and have the same id.
  enum Kind : uint8_t {
    // clang-format off
    core_start, core_end,
    set_flag, wait_flag,              // id: the event's
    enqueue, dequeue,                 // id: the buffer's address
    free_tensor, alloc_tensor,        // id: the buffer's address
    arrive, depart,                   // id: the channel of SyncAll in the high half, and the round in the low
    cross_core_set, cross_core_wait,  // id: the same for a flag
    signal_core, await_core,          // id: the sender in the high half, and the event in the low
    barrier,                          // within a pipe, or between two where the compiler has put an event
    reset_pool,                       // id: the address of a pool or a queue, whose freed buffers are waited for
    clean_cache,                      // id: an address in the line, or zero for all lines
    // clang-format on
  };
  constexpr Sync(Kind kind, pipe_t from = PIPE_ALL, pipe_t to = PIPE_ALL, int64_t id = 0, uint32_t bytes = 0)
      : kind(kind), from(from), to(to), bytes(bytes), id(id) {}

  Kind kind;
  pipe_t from, to;
  uint32_t bytes;  // of that pool or queue
  int64_t id;
};

// An observer has a function in the list of each kind of item that it watches. They are called in order.
struct Observers {
  std::vector<void (*)()> runs;
  std::vector<void (*)(const Burst&)> bursts;
  std::vector<void (*)(const Instruction&)> instructions;
  std::vector<void (*)(Sync)> syncs;
};
[[gnu::visibility("hidden")]] extern Observers observers;

void check_bounds(const Burst&);

inline void emit(const Burst& burst) {
  for (const auto observe : observers.bursts) observe(burst);
}
inline void emit(Sync sync) {
  for (const auto observe : observers.syncs) observe(sync);
}

// Issue is a call that gives one of the core's pipes an instruction.
struct Issue : Call {
  Issue(Site site, Name api, pipe_t pipe, Type type = Type::other) : Call(site, api) { core->instruction = {pipe, type, type}; }
  ~Issue() {
    for (const auto observe : observers.instructions) observe(core->instruction);
  }
};

}  // namespace opdev::emulation
