// The state of one emulated core, and of the launch that it belongs to.
#pragma once

#include <algorithm>
#include <csignal>
#include <ctime>
#include <vector>

#include "fault.h"
#include "opdev/cube_unit.h"

namespace opdev::emulation {

inline constexpr uint32_t kBlock = 32, kRepeat = 256;

// Where each of a core's memories starts, and then where the last one ends.
inline constexpr uint32_t kMemories = 7, kStarts[kMemories + 1] = {0, 512 << 10, 1536 << 10, 1664 << 10, 1792 << 10, 2048 << 10, 2056 << 10, 2064 << 10};
constexpr uint32_t start_of(Memory memory) { return kStarts[static_cast<int>(memory) - 1]; }
constexpr uint32_t room_for(Memory memory) { return kStarts[static_cast<int>(memory)] - start_of(memory); }
inline Memory memory_at(uint32_t address) { return Memory(std::ranges::upper_bound(kStarts, address) - kStarts); }
uint64_t capacity_of(Memory);
Name name_of(Memory);

constexpr uint64_t whole_blocks(uint64_t bytes) { return (bytes + kBlock - 1) / kBlock * kBlock; }

// Bits holds one bit for each lane of a repeat.
using Bits = unsigned __int128;

// Origin names the call that first read some undefined memory. Zero stands for defined data.
using Origin = uint16_t;

// Slot is one buffer of a queue.
struct Slot {
  // A slot is released when its pipe or pool is reset: nothing more is asked of its tensor.
  enum State : uint8_t { idle, held, queued, released };
  uint32_t address;
  State state;
  Trace changed;
};

// Choice is the result of a comparison.
struct Choice {
  Bits bits = 0, shadow = 0;
  Origin origin = 0;
};

struct Flag {
  int event;
  int64_t id;
  Trace set_at;
};

// Edge makes one pipe wait for all that another has been given. Within one pipe it is a barrier.
struct Edge {
  pipe_t from = PIPE_S, to = PIPE_S;
};

// Inside is the synchronisation within a call that the vendor builds from several instructions.
struct Inside {
  Edge first = {}, between_reads_and_writes = {}, last[3] = {};
};

// Instruction is the work that one call gives to a pipe. A high-level function counts as one.
struct Instruction {
  pipe_t pipe;
  Type type, source_type;     // of the elements, where the work depends on them
  bool raw_pointer = false;   // a load or a store that goes through no tensor
  bool counted = false;       // given a count, not a mask
  bool is_reference = false;  // it only hands out an element's address
  bool is_modelled = false;   // a part of the high-level Matmul, whose copies are not the chip's
  uint64_t repeats = 0;       // of an instruction that takes either; on the Cube unit, the products of two fractals
  uint64_t clashes = 0;       // see work::bank_clashes
  uint64_t products = 0;      // the Mmad instructions that a modelled one stands for
  const Inside* inside = nullptr;
};

// Buffer is some memory that InitBuffer has dealt out.
struct Buffer {
  uint32_t begin, end;
  Site dealt;
};

// CubeRegisters hold what one call sets on a Cube core for later ones.
struct CubeRegisters {
  FeatureMap feature_maps[2] = {};
  uint64_t pad_value = 0;
  bool hf32 = false, hf32_ties_to_even = true;
  Results::Batch batch = {};
  uint64_t quantiser = 0;
  Local quantisers = {};
  // One unit flag stands for each fractal of L0C.
  struct Unit {
    bool is_set = false, was_drained = false;
    Site changed{nullptr, 0};
  };
  std::vector<Unit> units = {};
};

struct Core {
  enum Kind : uint8_t { vector, cube };
  Kind kind = vector;
  Identity identity;
  uint16_t number = 0;  // among all the cores of the launch
  CoreId id() const { return {static_cast<int32_t>(identity.block_index * identity.sub_blocks + identity.sub_block), kind == cube}; }
  bool has(Memory memory) const { return (memory == Memory::ub) == (kind == vector); }

  // The call in progress.
  Site site{nullptr, 0};
  Name api = "";
  Instruction instruction;
  volatile sig_atomic_t calls = 1;

  uint8_t* stack;
  uint8_t* local;   // its memories
  uint8_t* shadow;  // a bit is set for each undefined bit of those
  Origin* origins;  // one for each block; zero until its undefined bytes have been read

  Pool pools[kMemories];
  Pool& pool(Memory memory) { return pools[static_cast<int>(memory) - 1]; }
  bool pipe_holds_events = false;
  std::vector<Slot> slots;
  std::vector<Buffer> buffers;

  std::vector<Flag> raised_flags;
  uint8_t event_ids_taken[256] = {};
  // How often it has set each flag between cores, and has waited for it, in each mode.
  uint32_t cross_core_sets[3][16] = {}, cross_core_waits[3][16] = {};

  // Writes to global memory carry rising stamps. This core is ordered after all those up to `seen`.
  uint64_t seen = 0;
  uint32_t global_reads = 0;
  bool pointer_store_pending = false;

  bool auto_sync = true;
  // The last elements that operator() has handed out. The compiler knows their tensors, which it does not for a plain pointer.
  const void* references[8] = {};
  uint32_t references_made = 0;

  bool counter_mode = false;
  Bits mask = ~Bits{0};
  Choice comparison = {0, ~Bits{0}};
  Fold atomic = Fold::none;
  Type atomic_type = Type::f32;
  bool has_pad_value = false;
  uint64_t pad_value = 0;
  float dequantise_scale = 1;
  struct {
    double value = 0;
    uint32_t index = 0;
    Origin origin = 0;
    Type type = Type::f32;
  } last_reduction;
  uint32_t merged[4] = {};

  CubeRegisters registers;
};

inline constexpr size_t kStackBytes = 1 << 20;

// The core that is running, or null outside a launch.
[[gnu::visibility("hidden")]] extern Core* core;

// A core passes over the instructions of the other kind, as the vendor's API makes it do.
inline bool on_cube_core() { return core->kind == Core::cube; }

// trace_here follows the frame pointers, which is quick enough for every call.
inline Trace trace_here() {
  Trace trace = {core->site};
  auto* frame = static_cast<void* const*>(__builtin_frame_address(0));
  for (void*& returns_to : trace.frames) {
    if (reinterpret_cast<uintptr_t>(frame) - reinterpret_cast<uintptr_t>(core->stack) >= kStackBytes - 2 * sizeof *frame) break;
    returns_to = frame[1];
    frame = static_cast<void* const*>(frame[0]);
  }
  return trace;
}

// hazard notes something that the chip lets pass, blaming the current call. `describe` runs only the first time.
template <typename Describe>
void hazard(const char* kind, Id<0> remedy, Describe describe) {
  if (is_new_hazard(kind, core->site)) add_hazard(trace_here(), kind, say(remedy), describe());
}

enum class Family { atlas, ascend950, inference, first_generation };

struct Machine {
  Launch launch;
  Family family;
  Mix mix;
  Declared declared;
  bool starts_again, last_block_first;
  Trace launched_at;
  const uint8_t* host_stack;
  volatile sig_atomic_t out_of_time;
};
[[gnu::visibility("hidden")]] extern Machine machine;

// id_of is for a core's number.
CoreId id_of(uint16_t number);
// cores_at_once counts those of the chip that the launch takes.
size_t cores_at_once();

// run_cores runs a kernel on every core, and leaves any fault in `report`.
void run_cores(void (*entry)(void*), void* arguments);
[[noreturn]] void abandon_launch();
// take_turns lets the other cores run, for this one may be polling for them.
void take_turns();
// wait_for_others is for a core that cannot go on. It returns false once no core can.
bool wait_for_others();
void note_progress();

const char* name_of(pipe_t);
void check_no_leak();
void check_no_raised_flag();
void check_no_set_unit();
void reset_cross_core();
void settle_pointer_store();
[[noreturn]] void fail_out_of_time();
void note_core_ended();

// Call marks the time that a core spends in the runtime, where it must not be interrupted.
struct Call {
  Call(Site site, Name api) {
    core->calls = core->calls + 1;
    if (core->pointer_store_pending) settle_pointer_store();
    core->site = site;
    core->api = api;
    if (machine.out_of_time) fail_out_of_time();
  }
  ~Call() { core->calls = core->calls - 1; }
  Call(const Call&) = delete;
};

// Watch turns a crash or the end of the time limit into a fault, for as long as it exists.
class Watch {
 public:
  Watch();
  ~Watch();
  Watch(const Watch&) = delete;

 private:
  static constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
  struct sigaction earlier_[sizeof kSignals / sizeof(int)];
  stack_t earlier_stack_;
  timer_t timer_;
  bool timed_;
};

}  // namespace opdev::emulation
