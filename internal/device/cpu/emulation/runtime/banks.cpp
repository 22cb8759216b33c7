// UB's banks on an Atlas A2. Bits 5 to 8 of an address give its group, and those from 16 on its bank in the group.
#include "work.h"

namespace opdev::emulation::work {
namespace {

constexpr uint32_t kGroups = 16, kBlocks = kRepeat / kBlock, kBankShift = 16;

uint32_t first_block(const Operand& operand) { return operand.tensor->address / kBlock; }

bool is_row(const Operand& operand) {
  return !operand.tensor || (operand.block_stride == 1 && (operand.repeat_stride == Operand::kPacked || operand.repeat_stride == kBlocks));
}

// A write clashes with a read in its bank. The chip hides that where the two are whole repeats apart.
bool shares_bank(const Operand& dst, const Operand& source) {
  return source.tensor && source.tensor->address >> kBankShift == dst.tensor->address >> kBankShift && (first_block(dst) - first_block(source)) % kBlocks != 0;
}

// Two reads clash in a group, and so do two writes. This returns the most blocks of a repeat that lie in one.
uint32_t fullest_group(uint64_t repeat, std::initializer_list<const Operand*> operands) {
  uint8_t blocks[kGroups] = {};
  for (const Operand* operand : operands) {
    if (!operand || !operand->tensor) continue;
    const uint64_t first = first_block(*operand) + repeat * (operand->repeat_stride == Operand::kPacked ? kBlocks : operand->repeat_stride);
    for (uint32_t block = 0; block < (operand->block_stride == 0 ? 1 : kBlocks); block++) blocks[(first + block * operand->block_stride) % kGroups]++;
  }
  return std::ranges::max(blocks);
}

}  // namespace

uint64_t bank_clashes(uint64_t repeats, const Operand& dst, const Operand& a, const Operand& b) {
  if (machine.family != Family::atlas) return 0;
  const bool reads_two = a.tensor && b.tensor && a.tensor->address != b.tensor->address;
  if (is_row(dst) && is_row(a) && is_row(b)) {
    return (reads_two && (first_block(a) - first_block(b)) % kGroups != kBlocks) || shares_bank(dst, a) || shares_bank(dst, b) ? repeats : 0;
  }
  // The groups come round again after so many repeats.
  const uint64_t sampled = std::min<uint64_t>(repeats, kGroups);
  uint64_t clashes = 0;
  for (uint64_t repeat = 0; repeat < sampled; repeat++) {
    clashes += std::max(fullest_group(repeat, {&dst}), fullest_group(repeat, {&a, reads_two ? &b : nullptr})) - 1;
  }
  return clashes * repeats / sampled;
}

}  // namespace opdev::emulation::work
