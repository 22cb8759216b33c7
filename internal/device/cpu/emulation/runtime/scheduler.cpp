// Cores are coroutines on one thread. Each runs until it ends, waits or has polled for a while.
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

#include "races.h"
#include "reach.h"
#include "work.h"

namespace opdev::emulation {

Core* core;
Machine machine;
RunningBlock running_block;
// Bounds come first, so that no other observer sees a burst that is out of them.
Observers observers = {.runs = {races::on_run, reach::on_run, work::on_run},
                       .bursts = {check_bounds, races::on_burst, reach::on_burst},
                       .instructions = {races::on_instruction, reach::on_instruction},
                       .syncs = {races::on_sync}};

namespace {

constexpr size_t kGuardBytes = 64 << 10;
// A block to spare after the memories and their shadow lets whole blocks be copied without a check.
constexpr size_t kLocalSpan = kStarts[kMemories] + kBlock;

// Fiber is the memory behind a core, which later cores use again.
struct Fiber {
  uint8_t* memory;
  ucontext_t context;
  Core core;
  bool finished = true;
};

std::vector<std::unique_ptr<Fiber>> fibers;
ucontext_t scheduler;
Fiber* running;
void (*kernel)(void*);
void* kernel_arguments;
bool progressed, stuck;

// A core counts as inside the runtime except while its kernel runs, so that no switch is interrupted.
void run_kernel() {
  emit(Sync{Sync::core_start});
  core->calls = 0;
  kernel(kernel_arguments);
  core->calls = 1;
  if (core->pointer_store_pending) settle_pointer_store();
  check_no_leak();
  check_no_raised_flag();
  check_no_set_unit();
  core->site = Site(nullptr, 0);
  emit(Sync{Sync::core_end});
  note_core_ended();
  running->finished = true;
}

bool add_fiber() {
  const size_t bytes = kGuardBytes + kStackBytes + 2 * kLocalSpan + kLocalSpan / kBlock * sizeof(Origin);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  mprotect(memory, kGuardBytes, PROT_NONE);
  fibers.push_back(std::make_unique<Fiber>());
  fibers.back()->memory = static_cast<uint8_t*>(memory);
  return true;
}

uint32_t cores_in_block() { return machine.mix.cube + machine.mix.vector; }

// A block's Cube core comes before its vector cores, in the order of their numbers.
void start(Fiber& fiber, uint32_t turn) {
  const uint32_t blocks = machine.launch.block_dim, number = machine.last_block_first ? blocks * cores_in_block() - 1 - turn : turn;
  const uint32_t place = number % cores_in_block();
  Core& fresh = fiber.core = Core{};
  fresh.number = number;
  fresh.identity = {number / cores_in_block(), blocks, place - machine.mix.cube, machine.mix.vector};
  if (place < machine.mix.cube) {
    fresh.kind = Core::cube;
    fresh.identity = {number / cores_in_block(), blocks};
    fresh.auto_sync = false;
  }
  fresh.stack = fiber.memory + kGuardBytes;
  fresh.local = fresh.stack + kStackBytes;
  fresh.shadow = fresh.local + kLocalSpan;
  fresh.origins = reinterpret_cast<Origin*>(fresh.shadow + kLocalSpan);
  for (uint32_t i = 1; i <= kMemories; i++) {
    const uint32_t begin = start_of(Memory(i)), bytes = capacity_of(Memory(i));
    fresh.pool(Memory(i)) = {begin, begin, begin + bytes};
    if (!fresh.has(Memory(i)) && Memory(i) != Memory::ub) continue;
    memset(fresh.shadow + begin, 0xFF, bytes);
    memset(fresh.origins + begin / kBlock, 0, bytes / kBlock * sizeof(Origin));
  }

  fiber.finished = false;
  getcontext(&fiber.context);
  fiber.context.uc_stack = {fresh.stack, 0, kStackBytes};
  fiber.context.uc_link = &scheduler;
  makecontext(&fiber.context, run_kernel, 0);
}

void resume(Fiber& fiber) {
  running = &fiber;
  core = &fiber.core;
  running_block = {core->identity.block_index, core->identity.block_count};
  swapcontext(&scheduler, &fiber.context);
  core = nullptr;
}

void suspend() { swapcontext(&running->context, &scheduler); }

// Blocks beyond the number of cores start only as earlier ones end, as on the chip.
size_t blocks_at_once() {
  if (machine.mix.cube > 0) return machine.launch.chip.cube_cores;
  const bool split = machine.family == Family::atlas || machine.family == Family::ascend950;
  return split && machine.launch.chip.vector_cores > 0 ? machine.launch.chip.vector_cores : 32;
}

using Team = std::span<const std::unique_ptr<Fiber>>;

bool has_ended(Team team) { return std::ranges::all_of(team, &Fiber::finished); }

// give_turns returns false once the launch has a fault.
bool give_turns(Team team) {
  for (const auto& fiber : team) {
    if (fiber->finished) continue;
    resume(*fiber);
    if (report.kind) return false;
    progressed |= fiber->finished;
  }
  return true;
}

}  // namespace

void run_cores(void (*entry)(void*), void* arguments) {
  for (uint32_t i = 1; i <= kMemories; i++) {
    if (capacity_of(Memory(i)) <= room_for(Memory(i))) continue;
    return report.describe("unsupported", kUseNpu, say(kNotEmulated, say("more than %s bytes of %s", room_for(Memory(i)), name_of(Memory(i)))));
  }
  const size_t blocks = machine.launch.block_dim, width = cores_in_block(), teams = std::min(blocks, blocks_at_once());
  if (blocks * width > UINT16_MAX) return report.describe("unsupported", kUseNpu, say(kNotEmulated, say("a launch of %s cores", blocks * width)));
  for (const auto& fiber : fibers) fiber->finished = true;
  kernel = entry;
  kernel_arguments = arguments;
  stuck = false;
  reset_cross_core();
  for (const auto begin : observers.runs) begin();
  const Watch watch;

  for (size_t started = 0, ended = 0; ended < blocks; stuck = !progressed) {
    progressed = false;
    for (size_t i = 0; i < teams; i++) {
      if (fibers.size() < (i + 1) * width && started == blocks * width) break;
      while (fibers.size() < (i + 1) * width) {
        if (!add_fiber()) return report.describe("crash", "free some memory", say("there is no memory for another emulated core"));
      }
      const Team team(&fibers[i * width], width);
      while (!has_ended(team) || started < blocks * width) {
        if (has_ended(team)) {
          for (const auto& fiber : team) start(*fiber, started++);
          progressed = true;
        }
        if (!give_turns(team)) return;
        if (!has_ended(team)) break;
        ended++;
      }
    }
  }
}

CoreId id_of(uint16_t number) {
  const uint32_t block = number / cores_in_block(), place = number % cores_in_block();
  if (place < machine.mix.cube) return {static_cast<int32_t>(block), true};
  return {static_cast<int32_t>(block * machine.mix.vector + place - machine.mix.cube)};
}

size_t cores_at_once() { return std::min<size_t>(machine.launch.block_dim, blocks_at_once()) * cores_in_block(); }

bool runs_cube_code() { return core && on_cube_core(); }

void abandon_launch() {
  setcontext(&scheduler);
  __builtin_unreachable();
}

void note_progress() { progressed = true; }

void take_turns() {
  note_progress();
  suspend();
}

bool wait_for_others() {
  suspend();
  return !stuck;
}

Identity& identity() {
  static Identity outside_a_launch;
  return core ? core->identity : outside_a_launch;
}

}  // namespace opdev::emulation
