#include "global_memory.h"

#include <cstring>
#include <map>

#include "undefined.h"

namespace opdev::emulation {

// Span is a range of bytes with one history. Kernels write in long runs, so there are few.
struct Span {
  uint64_t begin;
  bool written;
  bool atomic = false;
  Origin origin = 0;
  CoreId writer = {};
  uint64_t stamp = 0;  // zero until this launch writes it
  Trace trace = {};

  bool defined() const { return written && origin == 0; }
};

// The spans cover the allocation, and are keyed by their ends.
using Spans = std::map<uint64_t, Span>;

struct Allocation : Region {
  Spans spans, spans_at_launch;
  bool scratch = false;
};

namespace {

std::map<const void*, Allocation> allocations;  // by their first byte
uint8_t poison = 0xFF;
uint64_t last_stamp, last_ordered;

// What this launch has overwritten.
struct Overwritten {
  uint8_t* address;
  uint64_t bytes;
};
std::vector<Overwritten> overwritten;
std::vector<uint8_t> overwritten_bytes;

// A store through a pointer is announced before it happens, so its value is compared afterwards.
struct PointerStore {
  const Allocation* allocation;
  uint64_t begin;
  Span rival;
  std::vector<uint8_t> before;
} pointer_store;

void check_agreement(const Allocation& allocation, uint64_t begin, const uint8_t* ours, const uint8_t* theirs, uint64_t bytes, const Span& rival) {
  for (uint64_t i = 0; i < bytes; i++) {
    if ((ours ? ours[i] : poison) == theirs[i]) continue;
    fail("write-conflict", "give each core its own range, and copy a tail with DataCopyPad; to accumulate, use SetAtomicAdd or put SyncAll between the writes",
         say("%s writes byte %s of %s, where %s wrote another value at %s with nothing to order the two", core->api, begin + i, allocation.name, rival.writer,
             where(rival.trace)));
  }
}

// Accounts for the overwriting of [begin, end), which lies within `old`.
void overwrite(Allocation& allocation, const Span& old, uint64_t begin, uint64_t end, const uint8_t* data, bool announced, bool atomic) {
  uint8_t* const address = allocation.data + begin;
  if (old.stamp == 0 && old.defined()) {
    overwritten.push_back({address, end - begin});
    overwritten_bytes.insert(overwritten_bytes.end(), address, address + (end - begin));
  }
  if (old.stamp <= core->seen || old.writer == core->id() || (atomic && old.atomic)) return;
  if (!announced) return check_agreement(allocation, begin, data, address, end - begin, old);
  pointer_store = {&allocation, begin, old, {address, address + (end - begin)}};
  core->pointer_store_pending = true;
}

bool continues(const Span& earlier, Origin origin, bool atomic) {
  return earlier.stamp > last_ordered && earlier.writer == core->id() && earlier.trace.site == core->site && earlier.origin == origin &&
         earlier.atomic == atomic;
}

const Fault* undefined_bytes(const Allocation& allocation, const Span& span, uint64_t begin, uint64_t end) {
  Report found;
  if (span.written) {
    const Reader& reader = reader_of(span.origin);
    found.describe("uninitialised", kUndefinedRemedy,
                   say("%s reads uninitialised memory, and bytes %s to %s of %s, stored at %s, depend on it", reader.api, begin, end - 1, allocation.name,
                       where(span.trace.site)));
    found.trace = reader.trace;
    found.core = span.writer;
    return publish(found);
  }
  found.describe("unwritten-output", "check that the tiling covers every element, the tail and the last core's share included",
                 say("no core wrote bytes %s to %s of %s, which has %s bytes", begin, end - 1, allocation.name, allocation.bytes));
  // The store next to the gap is the one that fell short.
  const auto gap = allocation.spans.upper_bound(begin);
  const auto beside = gap == allocation.spans.begin() ? std::next(gap) : std::prev(gap);
  if (beside != allocation.spans.end()) found.trace = beside->second.trace, found.core = beside->second.writer;
  return publish(found);
}

}  // namespace

void declare(void* data, size_t bytes, bool initialised, const Message& name) {
  uint8_t* const begin = static_cast<uint8_t*>(data);
  if (Allocation* known = allocation_at(begin)) {
    if (known->data == begin && known->bytes == bytes && !initialised) {
      known->name = name;
      return;
    }
    allocations.erase(known->data);
  }
  allocations.erase(allocations.lower_bound(begin), allocations.lower_bound(begin + bytes));
  Allocation& fresh = allocations[begin] = {{begin, bytes, name}, {}, {}};
  if (bytes > 0) fresh.spans.emplace(bytes, Span{0, initialised});
}

void declare_scratch(void* data, size_t bytes, size_t defined, const Message& name) {
  Allocation& fresh = allocations[data] = {{static_cast<uint8_t*>(data), bytes, name}, {}, {}, true};
  if (defined > 0) fresh.spans.emplace(defined, Span{0, true});
  if (defined < bytes) fresh.spans.emplace(bytes, Span{defined, false});
}

void forget_allocations() {
  allocations.clear();
  forget_readers();
}

void set_poison(uint8_t byte) { poison = byte; }

const Fault* check_defined(const void* data, size_t bytes) {
  const Allocation* allocation = allocation_at(data);
  if (!allocation || bytes == 0) return nullptr;
  const uint64_t begin = static_cast<const uint8_t*>(data) - allocation->data, end = begin + bytes;
  for (auto at = allocation->spans.upper_bound(begin); at != allocation->spans.end() && at->second.begin < end; ++at) {
    if (!at->second.defined()) return undefined_bytes(*allocation, at->second, std::max(begin, at->second.begin), std::min(end, at->first));
  }
  return nullptr;
}

Allocation* allocation_at(const void* address) {
  auto at = allocations.upper_bound(address);
  return at != allocations.begin() && (--at)->second.holds(address) ? &at->second : nullptr;
}

const Region* nearest_allocation(const uint8_t* address) {
  const Region* nearest = nullptr;
  uint64_t least = 1 << 20;  // further off than this, an address says nothing of what was meant
  for (const auto& [data, allocation] : allocations) {
    const uint64_t distance = address < allocation.data ? allocation.data - address : address - (allocation.data + allocation.bytes);
    if (distance < least) least = distance, nearest = &allocation;
  }
  return nearest;
}

Allocation& access(Burst::Mode mode, const Global& tensor, uint64_t offset, uint64_t bytes, bool whole_blocks) {
  Allocation* allocation = allocation_at(tensor.bound);
  if (!allocation) allocation = allocation_at(tensor.address);
  emit(Burst{mode, Memory::gm, reinterpret_cast<int64_t>(tensor.address + offset), bytes, nullptr, &tensor, allocation, whole_blocks});
  return *allocation;
}

void set_cached(const Global& tensor, bool is_cached) {
  if (Allocation* allocation = allocation_at(tensor.bound)) allocation->bypasses_cache = !is_cached;
}

uint64_t bytes_from(const Allocation& allocation, const uint8_t* address) { return allocation.data + allocation.bytes - address; }

std::pair<uint64_t, bool> written_run(const Region& region, const uint8_t* address) {
  const uint64_t begin = address - region.data;
  const auto& [end, span] = *static_cast<const Allocation&>(region).spans.upper_bound(begin);
  return {end - begin, span.written};
}

Run read_run(Allocation& allocation, const uint8_t* address, uint64_t bytes, bool atomic) {
  const uint64_t begin = address - allocation.data;
  if (begin >= allocation.bytes) return {bytes, 0, true};
  const auto& [end, span] = *allocation.spans.upper_bound(begin);
  // Reading another core's write, a flag for one, orders this core after what came before that write.
  if (!atomic && span.stamp > core->seen + 1 && span.writer != core->id()) core->seen = span.stamp - 1, order_writes();
  return {std::min(bytes, end - begin), span.written ? span.origin : this_call(), false};
}

void write_global(Allocation& allocation, uint8_t* address, const uint8_t* data, uint64_t bytes, Origin origin, bool atomic) {
  const uint64_t begin = address - allocation.data, end = begin + bytes;
  Spans& spans = allocation.spans;
  last_stamp++;

  auto at = spans.upper_bound(begin);
  if (at->second.begin < begin) {
    spans.emplace_hint(at, begin, at->second);
    at->second.begin = begin;
  }
  while (at != spans.end() && at->second.begin < end) {
    const uint64_t from = at->second.begin;
    overwrite(allocation, at->second, from, std::min(end, at->first), data && !origin ? data + (from - begin) : nullptr, !data, atomic);
    if (at->first > end) {
      at->second.begin = end;
    } else {
      at = spans.erase(at);
    }
  }
  if (at != spans.begin() && continues(std::prev(at)->second, origin, atomic)) {
    auto node = spans.extract(std::prev(at));
    node.key() = end;
    node.mapped().stamp = last_stamp;
    spans.insert(at, std::move(node));
  } else {
    spans.emplace_hint(at, end, Span{begin, true, atomic, origin, core->id(), last_stamp, trace_here()});
  }

  if (origin) {
    memset(address, poison, bytes);
  } else if (data) {
    memcpy(address, data, bytes);
  }
}

void settle_pointer_store() {
  core->pointer_store_pending = false;
  const auto& [allocation, begin, rival, before] = pointer_store;
  check_agreement(*allocation, begin, allocation->data + begin, before.data(), before.size(), rival);
}

uint64_t order_writes() { return last_ordered = last_stamp; }

void begin_writes() {
  for (auto& [data, allocation] : allocations) allocation.spans_at_launch = allocation.spans;
}

uint64_t digest_of_writes() {
  uint64_t digest = 0xCBF29CE484222325;
  const auto mix = [&](uint64_t value) { digest = (digest ^ value) * 0x100000001B3; };
  for (const auto& [data, allocation] : allocations) {
    for (const auto& [end, span] : allocation.spans) {
      for (uint64_t i = span.begin; span.stamp != 0 && i < end; i++) mix(i << 9 | (span.origin ? 256 : allocation.data[i]));
    }
  }
  return digest;
}

void undo_writes() {
  const uint8_t* saved = overwritten_bytes.data();
  for (const auto& [address, bytes] : overwritten) memcpy(address, saved, bytes), saved += bytes;
  overwritten.clear();
  overwritten_bytes.clear();
  for (auto& [data, allocation] : allocations) allocation.spans = allocation.spans_at_launch;
}

void end_writes() {
  overwritten.clear();
  overwritten_bytes.clear();
  std::erase_if(allocations, [](const auto& entry) { return entry.second.scratch; });
  for (auto& [data, allocation] : allocations) {
    allocation.spans_at_launch.clear();
    for (auto& [end, span] : allocation.spans) {
      span.stamp = 0;
      if (!span.defined()) memset(allocation.data + span.begin, poison, end - span.begin);
    }
  }
}

}  // namespace opdev::emulation
