#include "races.h"

#include <cstring>
#include <unordered_map>

#include "clocks.h"
#include "race_reports.h"

namespace opdev::emulation::races {
namespace {

// A pipe has no more than this many instructions under way, as the vendor's sanitizer also assumes.
constexpr uint64_t kPipeDepth = 16;
constexpr uint64_t kCacheLine = 64;
// Scalar accesses in a row count as one instruction, up to this many ranges.
constexpr size_t kMostScalarRanges = 1024;
// The history of global memory is compacted from the first size on, and kept below twice the second.
constexpr size_t kFewSegments = 1 << 8, kMostSegments = 1 << 17;

struct Watched {
  const Core& core;
  Order order;
  History local;
};

bool is_suspected;
Report unordered;

std::unordered_map<int32_t, Watched> cores;
History global;
size_t compact_at;

// The instruction in progress, and the core that was last seen.
Footprint footprint;
pipe_t footprint_pipe;
Watched* current;

void found(void (*report_it)(const Race&), const Race& race) {
  need_close_look();
  report_it(race);
}

void keep_unordered(const Race& race) {
  if (!unordered.kind) unordered = unordered_cores(race);
}

bool conflict(const Access& earlier, const Access& later) {
  if (later.use() == Access::rewrite) return false;
  return later.changes() ? earlier.use() != Access::update || later.use() != Access::update : earlier.changes();
}

// S has the value before it issues anything more, so no later write can disturb it.
bool is_scalar_load(const Access& access) { return access.pipe() == PIPE_S && access.use() == Access::read; }

bool compiler_orders(const Access& earlier, const Access& later) {
  const bool is_covered = earlier.pipe() == PIPE_S || later.pipe() == PIPE_S || (earlier.pipe() == PIPE_V && later.pipe() == PIPE_V);
  return is_covered && current->core.auto_sync && !earlier.by_pointer() && !later.by_pointer();
}

bool pipe_orders(const Access& earlier, const Access& later) {
  if (earlier.pipe() != later.pipe()) return false;
  const bool is_in_order = later.pipe() == PIPE_S || (later.pipe() == PIPE_V && machine.family == Family::ascend950);
  return is_in_order || later.tick == earlier.tick || later.tick - earlier.tick > kPipeDepth;
}

void check_within_core(const Race& race) {
  const Access &earlier = race.earlier, &later = race.later;
  if (pipe_orders(earlier, later) || is_scalar_load(earlier)) return;
  if (compiler_orders(earlier, later)) return current->order.add(Edge{earlier.pipe(), later.pipe()});
  found(report_within_core, race);
}

void check_between_cores(const Race& race) {
  const Access &earlier = race.earlier, &later = race.later;
  const Progress& known = current->order.progress_of(earlier.core());
  const bool is_ordered = earlier.tick <= known.issued[earlier.pipe()];
  if (earlier.cached() && later.use() == Access::read) {
    // A core that has ended has written its cache back.
    const auto writer = cores.find(earlier.core());
    const uint64_t flushed = is_ordered ? known.flushed : writer == cores.end() ? earlier.tick : writer->second.order.flushed();
    if (flushed < earlier.tick) return found(report_unflushed, race);
  }
  if (is_ordered) {
    if (earlier.tick > known.ended[earlier.pipe()]) found(report_wrong_pipe_signalled, race);
  } else if (earlier.use() != Access::write || later.use() != Access::write) {  // two plain writes are a write-conflict
    found(keep_unordered, race);
  }
}

// The compiler sees tensors and not bytes, so a scalar access waits for whatever uses any part of its buffer.
void wait_as_compiled(const Range& range, const Access& scalar) {
  current->local.each(range.buffer_begin, range.buffer_end, [&](uint64_t, uint64_t, const Cell& cell) {
    for (const Access& earlier : cell) {
      const bool depends = earlier.use() != Access::read || scalar.use() != Access::read;
      if (depends && !current->order.has_ended(earlier, PIPE_S)) current->order.add(Edge{earlier.pipe(), PIPE_S});
    }
  });
}

// check compares an access with those in the cell for the part [begin, end) of its range.
inline void check(const Cell& cell, Access later, const Range& range, uint64_t begin, uint64_t end) {
  for (const Access& earlier : cell) {
    const bool is_ours = earlier.core() == later.core();
    if (!conflict(earlier, later) || (is_ours && current->order.has_ended(earlier, later.pipe()))) continue;
    Race race = {earlier, later, range, current->core};
    race.bytes.begin = begin;
    race.bytes.end = end;
    is_ours ? check_within_core(race) : check_between_cores(race);
  }
}

// A core's tiles in a row become one segment, with the tick of the last. That can raise a suspicion, but not hide a race.
bool prolong(const Range& range, const Access& access) {
  return global.prolong(range.begin, range.end, [&](Cell& cell) {
    if (cell.end() != cell.begin() + 1 || !cell.begin()->is_like(access)) return false;
    cell.begin()->tick = access.tick;
    return true;
  });
}

void record(const Range& range, uint64_t tick) {
  const bool is_scalar = footprint_pipe == PIPE_S;
  const Access later = {tick,           range.call, current->core.number, current->order.phase(),
                        footprint_pipe, range.use,  range.by_pointer,     is_scalar && range.allocation && range.use == Access::write};
  if (is_scalar && !range.allocation && compiler_orders(later, later)) {
    // Nothing can race with it, so it is not kept. The wider wait can only clear a suspicion.
    Range used = range;
    if (looking == Look::quick) used.buffer_begin = range.begin, used.buffer_end = range.end;
    return wait_as_compiled(used, later);
  }
  if (looking == Look::quick && range.allocation && prolong(range, later)) return;
  if (is_scalar_load(later) && !range.allocation) {
    return current->local.each(range.begin, range.end, [&](uint64_t begin, uint64_t end, const Cell& cell) { check(cell, later, range, begin, end); });
  }
  (range.allocation ? global : current->local).change(range.begin, range.end, [&](uint64_t begin, uint64_t end, Cell& cell) {
    check(cell, later, range, begin, end);
    cell.add(later);
  });
}

// Tiles that a core went through a while ago become one segment, with the ticks of the first. That can hide a race, but not invent one.
void bound_global_history() {
  const auto is_like = [](const Access& first, const Access& second) {
    const bool is_recent = second.core() == current->core.number && current->order.issued(second.pipe()) - second.tick <= kPipeDepth;
    return first.is_like(second) && first.tick <= second.tick && !is_recent;
  };
  global.compact([&](const Cell& first, const Cell& second) { return std::ranges::equal(first, second, is_like); });
  if (global.size() > kMostSegments) global.forget_if([](const Cell& cell) { return std::ranges::none_of(cell, &Access::changes); });
  if (global.size() > kMostSegments) global.clear();
  compact_at = std::max(kFewSegments, 2 * global.size());
}

void record_footprint(const Inside* inside) {
  if (footprint.empty()) return;
  Order& order = current->order;
  if (inside) order.add(inside->first);
  uint64_t tick = order.issue(footprint_pipe);
  bool is_reading = inside;
  for (const Range& range : footprint.ranges(looking == Look::close || inside)) {
    if (is_reading && range.use != Access::read) {
      is_reading = false;
      order.add(inside->between_reads_and_writes);
      if (inside->between_reads_and_writes.from != PIPE_S) tick = order.issue(footprint_pipe);
    }
    record(range, tick);
  }
  if (inside) std::ranges::for_each(inside->last, [&](Edge edge) { order.add(edge); });
  footprint.clear();
  if (global.size() > compact_at) bound_global_history();
}

[[gnu::noinline]] void switch_core() {
  record_footprint(nullptr);
  current = &cores.try_emplace(core->number, Watched{*core, Order(core->number), {}}).first->second;
  order_in_progress = &current->order;
}

inline void follow_core() {
  if (!current || &current->core != core) switch_core();
}

void write_back(uint64_t address) {
  const uint64_t line = address / kCacheLine * kCacheLine, tick = current->order.issue(PIPE_S);
  global.change(line, line + kCacheLine, [&](uint64_t, uint64_t, Cell& cell) {
    for (Access& access : cell) {
      if (!access.cached() || access.core() != core->number) continue;
      access.write_back();
      if (access.phase() != current->order.phase()) access.tick = tick;  // too late for the signals since
    }
  });
}

}  // namespace

void need_close_look() {
  if (looking != Look::quick) return;
  is_suspected = true;
  report.kind = "pipe-race";  // ends the run, and is never published
  abandon_launch();
}

bool suspected() { return is_suspected; }
const Report& between_cores() { return unordered; }

void on_run() {
  is_suspected = false;
  unordered.kind = nullptr;
  current = nullptr;
  compact_at = kFewSegments;
  cores.clear();
  global.clear();
  footprint.clear();
  forget_calls();
  Order::forget_signals();
}

void on_burst(const Burst& burst) {
  if (looking == Look::none || burst.mode == Burst::reference) return;
  follow_core();
  const bool ends_scalars = footprint_pipe == PIPE_S && (core->instruction.pipe != PIPE_S || footprint.size() > kMostScalarRanges);
  if (ends_scalars) record_footprint(nullptr);
  footprint_pipe = core->instruction.pipe;
  looking == Look::close ? footprint.add_exactly(burst, note_call()) : footprint.add(burst);
}

void on_instruction(const Instruction& done) {
  if (looking == Look::none || (done.pipe == PIPE_S && !done.inside)) return;
  follow_core();
  record_footprint(footprint_pipe == done.pipe ? done.inside : nullptr);
}

void on_sync(Sync sync) {
  if (looking == Look::none) return;
  follow_core();
  if (!footprint.empty()) record_footprint(nullptr);
  current->order.add(sync);
  if (sync.kind == Sync::clean_cache && sync.id != 0) write_back(sync.id);
  // Or a write would seem to change nothing where an earlier core or run has left the same values.
  if (sync.kind == Sync::core_start && looking == Look::close) {
    for (const Pool& pool : core->pools) memset(core->local + pool.begin, 0xA5, pool.end - pool.begin);
  }
  if (sync.kind == Sync::arrive) current->local.clear();
  if (sync.kind == Sync::core_end) {
    cores.erase(core->number);
    current = nullptr;
  }
}

}  // namespace opdev::emulation::races
