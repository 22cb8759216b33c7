#include "work.h"

#include <map>
#include <utility>

#include "clocks.h"
#include "races.h"

namespace opdev::emulation {
namespace work {
namespace {

// A call with more launches is not counted.
constexpr size_t kMostLaunches = 256;
// A reader is a seat in the high byte, and the KiB that it had loaded in the rest.
constexpr uint32_t kWhenBits = 24, kWhen = (1 << kWhenBits) - 1;

std::vector<Seat> seats;
std::deque<Line> lines;
std::deque<Traffic> traffic;
std::string launches;
size_t launch_count;

const Core* seated;
Seat* seat;
uint32_t seat_number;

// Pending is the instruction in progress.
struct Pending {
  Traffic* traffic;
  uint64_t global_bytes, local_bytes, pieces, spans, again, since;
  int64_t end;
} pending;

Line* recent_lines[256];
Traffic* recent_traffic[4];
std::map<std::tuple<const char*, size_t, pipe_t, const Region*>, Line*> lines_by_key;
std::map<const Region*, Traffic*> traffic_by_region;

[[gnu::noinline]] void switch_seat() {
  seated = core;
  seat_number = core->number % seats.size();
  seat = &seats[seat_number];
}

inline void follow_core() {
  if (seated != core) switch_seat();
}

[[gnu::noinline]] Line* find_line(pipe_t pipe, const Region* region) {
  Line*& line = lines_by_key[{core->site.file, core->site.line, pipe, region}];
  if (!line) line = &lines.emplace_back(core->site, pipe, region, core->api, core->instruction.is_modelled);
  return line;
}

inline Line& line_here(pipe_t pipe, const Region* region) {
  const uintptr_t hash = core->site.line + reinterpret_cast<uintptr_t>(core->site.file) + reinterpret_cast<uintptr_t>(region) / 16;
  Line*& line = recent_lines[hash % std::size(recent_lines)];
  if (!line || line->site != core->site || line->pipe != pipe || line->region != region) line = find_line(pipe, region);
  return *line;
}

[[gnu::noinline]] Traffic* find_traffic(const Region* region) {
  Traffic*& found = traffic_by_region[region];
  if (!found) found = &traffic.emplace_back(region, std::vector<Span>(region->bytes / kSpanBytes + 1), core->instruction.pipe == PIPE_MTE3);
  std::shift_right(std::begin(recent_traffic), std::end(recent_traffic), 1);
  return recent_traffic[0] = found;
}

inline Traffic* traffic_of(const Region* region) {
  for (Traffic* known : recent_traffic) {
    if (known && known->region == region) return known;
  }
  return find_traffic(region);
}

// for_spans calls visit(the span, the blocks of it) for those that some bytes reach.
template <typename Visit>
inline void for_spans(Traffic& of, uint64_t begin, uint64_t bytes, Visit visit) {
  constexpr uint32_t kBlocks = kSpanBytes / kBlock, kAll = (1 << kBlocks) - 1;
  const uint64_t first = begin / kBlock, last = (std::min(begin + bytes, of.region->bytes) - 1) / kBlock;
  uint32_t blocks = kAll << first % kBlocks;
  for (uint64_t i = first / kBlocks; i < last / kBlocks; i++, blocks = kAll) visit(of.spans[i], blocks);
  visit(of.spans[last / kBlocks], blocks & kAll >> (kBlocks - 1 - last % kBlocks));
}

inline void note_read(Traffic& of, uint64_t begin, uint64_t bytes) {
  const uint32_t now = (seat->pipes[PIPE_MTE2].amount + pending.global_bytes) >> 10 & kWhen, reader = seat_number << kWhenBits | now;
  // The blocks at the ends may be shared with the rows before and after.
  const uint64_t middle = std::min(begin + bytes / 2, of.region->bytes);
  const Span before = of.spans[middle / kSpanBytes];
  if (before.read_by_last >> middle % kSpanBytes / kBlock & 1 && before.reader >> kWhenBits == seat_number && bytes >= 2 * kBlock) {
    pending.again += bytes;
    pending.since += bytes * ((now - before.reader) & kWhen);
  }
  if (!core->instruction.is_modelled) of.read += bytes;
  for_spans(of, begin, bytes, [reader](Span& span, uint16_t blocks) {
    span.read_by_last = (span.reader >> kWhenBits == reader >> kWhenBits ? span.read_by_last : 0) | blocks;
    span.reader = reader;
    span.read |= blocks;
  });
}

[[gnu::noinline]] void on_global_burst(const Burst& burst) {
  if (burst.mode == Burst::reference || burst.bytes == 0) return;
  if (!pending.traffic || pending.traffic->region != burst.allocation) pending.traffic = traffic_of(burst.allocation);
  Traffic& of = *pending.traffic;
  const uint64_t begin = burst.address - reinterpret_cast<int64_t>(of.region->data);
  if (burst.mode == Burst::read) {
    note_read(of, begin, burst.bytes);
  } else {
    of.written += burst.bytes;
    for_spans(of, begin, burst.bytes, [](Span& span, uint16_t blocks) { span.written |= blocks; });
  }
  // An allocation starts on a line, as it does on the chip. A burst that goes on from the last shares a line with it.
  const bool goes_on = pending.pieces > 0 && burst.address == pending.end;
  pending.spans += (begin + burst.bytes - 1) / kSpanBytes - (goes_on ? (begin - 1) / kSpanBytes + 1 : begin / kSpanBytes) + 1;
  pending.pieces += !goes_on;
  pending.global_bytes += burst.bytes;
  pending.end = burst.address + burst.bytes;
}

// A load may run beside the instructions of a pipe that it does not wait for.
inline void beside_load(const races::Order& order, pipe_t pipe, Overlapping& overlapping) {
  const uint64_t issued = order.issued(pipe);
  overlapping.count += issued - std::min(issued, std::max(overlapping.up_to_tick, order.ended_before(PIPE_MTE2, pipe)));
  overlapping.up_to_tick = issued;
}

// So may a later instruction that does not wait for the load.
inline void after_load(const races::Order& order, pipe_t pipe, Overlapping& overlapping) {
  if (order.ended_before(pipe, PIPE_MTE2) == order.issued(PIPE_MTE2)) return;
  overlapping.count++;
  overlapping.up_to_tick = order.issued(pipe);
}

inline void note_overlap(pipe_t pipe) {
  const races::Order& order = *races::order_in_progress;
  if (pipe == PIPE_MTE2 && pending.traffic) {
    beside_load(order, on_cube_core() ? PIPE_M : PIPE_V, seat->computing);
    beside_load(order, PIPE_MTE3, seat->storing);
    seat->path = seat->path * 1000003 + (pending.end - reinterpret_cast<int64_t>(pending.traffic->region->data));
  } else if (pipe == PIPE_V || pipe == PIPE_M) {
    after_load(order, pipe, seat->computing);
  } else if (pipe == PIPE_MTE3) {
    after_load(order, pipe, seat->storing);
  }
}

inline void add(Tally& into, const Tally& more) {
  into.calls += more.calls;
  into.amount += more.amount;
  into.pieces += more.pieces;
  into.spans += more.spans;
  into.clashes += more.clashes;
}

// The vendor's Matmul decides how it copies, so only its products count. They are the work of the block's Cube core.
[[gnu::noinline]] void count_modelled(const Instruction& done) {
  if (done.products == 0) return;
  const Tally tally = {done.products, done.repeats};
  const uint32_t place = core->number % (machine.mix.cube + machine.mix.vector);
  Seat& cube = seats[(core->number - place) % seats.size()];
  cube.is_cube = true;
  add(cube.pipes[PIPE_M], tally);
  add(line_here(PIPE_M, nullptr).tally, tally);
}

inline void count(const Instruction& done) {
  const bool computes = done.pipe == PIPE_V || done.pipe == PIPE_M;
  const uint64_t repeats = done.repeats ? done.repeats : (pending.local_bytes + kRepeat - 1) / kRepeat;
  const Tally tally = {1, computes ? repeats : pending.traffic ? pending.global_bytes : pending.local_bytes, pending.pieces, pending.spans, done.clashes};
  Line& line = line_here(done.pipe, pending.traffic ? pending.traffic->region : nullptr);
  add(line.tally, tally);
  line.again += pending.again;
  line.since += pending.since;
  if (pending.traffic) {
    const int64_t step = pending.end - std::exchange(line.last_end, pending.end);
    line.regular += step != 0 && (step == line.last_step || step == static_cast<int64_t>(pending.global_bytes));
    line.still += step == 0;
    line.last_step = step;
  }
  add(seat->pipes[done.pipe], tally);
  if (done.pipe != PIPE_S) note_overlap(done.pipe);
}

void forget() {
  seats.clear();
  lines.clear();
  traffic.clear();
  lines_by_key.clear();
  traffic_by_region.clear();
  std::ranges::fill(recent_lines, nullptr);
  std::ranges::fill(recent_traffic, nullptr);
  seated = nullptr;
  pending = {};
}

void on_burst(const Burst& burst) {
  follow_core();
  if (!burst.local) return on_global_burst(burst);
  if (burst.mode != Burst::write) return;
  pending.local_bytes += burst.bytes;
  if (burst.memory == Memory::ub) seat->top = std::max(seat->top, burst.address + burst.bytes);
}

void on_instruction(const Instruction& done) {
  follow_core();
  if (done.is_modelled) {
    count_modelled(done);
  } else if (!done.is_reference) {  // what operator() hands out is counted when it is used
    count(done);
  }
  pending = {};
}

void on_sync(Sync sync) {
  if (sync.kind > Sync::core_end && sync.kind != Sync::barrier && sync.kind != Sync::arrive) return;
  switch_seat();
  if (sync.kind == Sync::core_start) {
    seat->is_cube = on_cube_core();
    seat->computing.up_to_tick = seat->storing.up_to_tick = 0;
  } else if (sync.kind == Sync::core_end) {
    seat->buffers = core->buffers;
  } else if (sync.from == sync.to && core->site.file) {
    seat->barriers++;
    seat->meets_others |= sync.kind == Sync::arrive;
    if (sync.kind == Sync::barrier && sync.from == PIPE_ALL) line_here(PIPE_ALL, nullptr).tally.calls++;
  }
}

template <typename Function>
void list_if_counting(std::vector<Function>& list, Function function) {
  std::erase(list, function);
  if (is_counting) list.push_back(function);
}

}  // namespace

// The overlap needs the order of the pipes, which only a run that looks for races keeps.
void on_run() {
  is_counting = is_wanted && !machine.launch.host && races::looking != races::Look::none && launch_count < kMostLaunches;
  list_if_counting(observers.bursts, on_burst);
  list_if_counting(observers.instructions, on_instruction);
  list_if_counting(observers.syncs, on_sync);
  if (!is_counting) return;
  forget();
  seats.resize(cores_at_once());
}

void end_launch() {
  if (is_wanted && !machine.launch.host && ++launch_count <= kMostLaunches && !report.kind) {
    launches += (launches.empty() ? "" : ",") + as_json(seats, lines, traffic);
  }
  forget();
}

}  // namespace work

void count_work(bool is_wanted) {
  work::is_wanted = is_wanted;
  work::launches.clear();
  work::launch_count = 0;
}

const char* counted_work() {
  static std::string text;
  text = work::launch_count > work::kMostLaunches ? "[]" : "[" + work::launches + "]";
  return text.c_str();
}

}  // namespace opdev::emulation
