#include "lanes.h"

#include <algorithm>
#include <bit>

namespace opdev::emulation {
namespace {

void load_mask(const Extent& extent, uint32_t lanes) {
  if (extent.form == Extent::lane_bits || core->counter_mode) {
    core->mask = Bits{extent.high} << 64 | extent.low;
    return;
  }
  require_range("a mask of", extent.low, 0, lanes);
  core->mask = leading(extent.low);
}

// Calls visit(block, its active lanes, the bytes up to the last of them) for each block that has any.
template <typename Visit>
void for_active_blocks(uint32_t size, Bits active, Visit visit) {
  const uint32_t per_block = kBlock / size;
  for (uint32_t block = 0; active != 0; block++, active >>= per_block) {
    const uint32_t bits = static_cast<uint32_t>(active & leading(per_block));
    if (bits) visit(block, bits, (32 - __builtin_clz(bits)) * size);
  }
}

bool is_leading(uint32_t bits) { return (bits & (bits + 1)) == 0; }

}  // namespace

void set_counter_mode(bool on) { core->counter_mode = on; }

void set_vector_mask(Site site, const Extent& extent) {
  Call call(site, "SetVectorMask");
  load_mask(extent, kMostLanes);
}

Walk::Walk(const Extent& extent, uint32_t widest_element, int64_t most_repeats) : lanes(std::min(kMostLanes, kRepeat / widest_element)) {
  const bool counted = extent.form == Extent::count || core->counter_mode;
  uint64_t count = extent.low;
  if (extent.form == Extent::count) {
    core->counter_mode = false;
    core->mask = ~Bits{0};
  } else {
    if (extent.form != Extent::mask_register) load_mask(extent, lanes);
    count = static_cast<uint64_t>(core->mask);
  }
  if (counted) {
    require_range("a count of", count, 0, UINT32_MAX);
    repeats = (count + lanes - 1) / lanes;
    mask_ = leading(lanes);
    last_ = leading((count + lanes - 1) % lanes + 1);
  } else {
    require_range("a repeat count of", extent.repeats, 0, most_repeats);
    mask_ = last_ = core->mask & leading(lanes);
    repeats = mask_ ? extent.repeats : 0;
  }
}

uint64_t Walk::offset(const Operand& operand, uint64_t repeat, uint32_t block) const {
  const uint64_t pitch = operand.repeat_stride == Operand::kPacked ? lanes * size_of(operand.type) : uint64_t{operand.repeat_stride} * kBlock;
  return repeat * pitch + uint64_t{block} * operand.block_stride * kBlock;
}

uint64_t Walk::row(const Operand& operand) const {
  if (operand.block_stride != 1 || (last_ & (last_ + 1)) != 0) return 0;
  if (repeats > 1 && (mask_ != leading(lanes) || offset(operand, 1, 0) != lanes * size_of(operand.type))) return 0;
  return (repeats - 1) * lanes + std::countr_one(static_cast<uint64_t>(last_)) + std::countr_one(static_cast<uint64_t>(last_ >> 64));
}

Lanes::Lanes(const Walk& walk, const Operand& operand, uint64_t repeat, Bits active) : Lanes(operand.type) {
  if (!operand.tensor) {
    uint64_t word = operand.bits;
    for (uint32_t filled = size; filled < sizeof word; filled *= 2) word |= word << 8 * filled;
    std::fill_n(reinterpret_cast<uint64_t*>(data), kRepeat / sizeof word, word);
    return;
  }
  memset(data, 0, sizeof data);
  for_active_blocks(size, active, [&](uint32_t block, uint32_t bits, uint32_t bytes) {
    const uint32_t address = readable(*operand.tensor, walk.offset(operand, repeat, block), bytes);
    memcpy(data + block * kBlock, core->ub + address, kBlock);
    if (all_defined(address, bytes)) return;
    for (uint32_t at = 0; bits != 0; bits >>= 1, at += size) {
      if (!(bits & 1) || all_defined(address + at, size)) continue;
      memcpy(shadow + block * kBlock + at, core->shadow + address + at, size);
      if (!origin) origin = origin_at(address);
    }
  });
}

void Lanes::store(const Walk& walk, const Operand& operand, uint64_t repeat, Bits active) const {
  for_active_blocks(size, active, [&](uint32_t block, uint32_t bits, uint32_t bytes) {
    const uint32_t address = writable(*operand.tensor, walk.offset(operand, repeat, block), bytes);
    const auto put = [&](uint32_t at, uint32_t length) {
      memcpy(core->ub + address + at, data + block * kBlock + at, length);
      memcpy(core->shadow + address + at, shadow + block * kBlock + at, length);
    };
    if (origin && !all_zero(shadow + block * kBlock, bytes)) core->origins[address / kBlock] = origin;
    if (is_leading(bits)) return put(0, bytes);
    for (uint32_t at = 0; bits != 0; bits >>= 1, at += size) {
      if (bits & 1) put(at, size);
    }
  });
}

void Lanes::set_undefined(uint32_t lane, Origin from) {
  if (!from) return;
  memset(shadow + lane * size, 0xFF, size);
  if (!origin) origin = from;
}

void Lanes::inherit(const Lanes& source, uint32_t lanes) {
  for (uint32_t lane = 0; source.origin && lane < lanes; lane++) set_undefined(lane, source.origin_of(lane));
}

void check_operand(const Operand& operand, const char* role) {
  if (operand.tensor) check_tensor(*operand.tensor, role);
}

bool defined_row(const Walk& walk, const Operand& source, const Operand& dst, uint64_t count) {
  if (!source.tensor) return true;
  if (walk.row(source) != count) return false;
  const uint64_t bytes = count * size_of(source.type), written = count * size_of(dst.type);
  const uint32_t from = readable(*source.tensor, 0, bytes), to = dst.tensor->address;
  const bool apart = from + bytes <= to || to + written <= from;
  return (apart || (from == to && bytes == written)) && all_defined(from, bytes);
}

Number load_number(const Local& tensor, Type type, int64_t index) {
  const uint32_t size = size_of(type), address = readable(tensor, index * size, size);
  return {read_number(type, core->ub + address), origin_of(address, size)};
}

void store_number(const Local& tensor, Type type, int64_t index, Number number) {
  const uint32_t size = size_of(type), address = writable(tensor, index * size, size);
  write_number(type, number.value, core->ub + address);
  mark(address, size, number.origin);
}

}  // namespace opdev::emulation
