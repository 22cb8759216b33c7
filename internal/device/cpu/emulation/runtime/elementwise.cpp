// Runs an Operation over its operands: as plain arrays where it can, and otherwise repeat by repeat.
#include <algorithm>

#include "composites.h"
#include "operation.h"
#include "overlap.h"
#include "work.h"

namespace opdev::emulation {
namespace {

constexpr size_t kChunk = 512;
constexpr int kSources = 3;

// Array is an operand's elements. A scalar has one, and an absent operand none.
struct Array {
  const uint8_t* data = nullptr;
  Type type = Type::other;
  bool scalar = false;
};

template <typename T>
void compute(Operation::Loop<T> loop, uint8_t* result, Type type, const Array (&sources)[kSources], size_t count) {
  constexpr Type native = std::is_same_v<T, float> ? Type::f32 : Type::i64;
  alignas(kBlock) T wide[kSources][kChunk], computed[kChunk];
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t length = std::min(kChunk, count - done);
    const T* inputs[kSources];
    for (int i = 0; i < kSources; i++) {
      const Array& source = sources[i];
      inputs[i] = wide[i];
      if (!source.data) {
        inputs[i] = inputs[0];
      } else if (source.scalar) {
        if (done > 0) continue;
        widen(source.type, source.data, wide[i], 1);
        std::fill_n(wide[i], length, wide[i][0]);
      } else if (source.type == native) {
        inputs[i] = reinterpret_cast<const T*>(source.data) + done;
      } else {
        widen(source.type, source.data + done * size_of(source.type), wide[i], length);
      }
    }
    loop(type == native ? reinterpret_cast<T*>(result) + done : computed, inputs[0], inputs[1], inputs[2], length);
    if (type != native) narrow(type, computed, result + done * size_of(type), length);
  }
}

void compute(const Operation& operation, uint8_t* result, Type type, const Array (&sources)[kSources], size_t count) {
  if (operation.on_floats && !is_integer(type)) return compute(operation.on_floats, result, type, sources, count);
  compute(operation.on_integers, result, type, sources, count);
}

Array array_of(const Operand& operand, const uint8_t* elements) {
  if (operand.tensor) return {elements, operand.type, false};
  if (operand.type == Type::other) return {};
  return {reinterpret_cast<const uint8_t*>(&operand.bits), operand.type, true};
}

void spread_undefined(const Operation& operation, Type type, Lanes& result, const Lanes& a, const Lanes& b, const Lanes& c, uint32_t lanes) {
  if (!a.origin && !b.origin && !c.origin) return;
  if (operation.traits & (Operation::copies_bits | Operation::ands_bits | Operation::ors_bits)) {
    result.origin = a.origin ? a.origin : b.origin;
    // A defined 0 decides an And, and a defined 1 an Or.
    const uint8_t deciding = operation.traits & Operation::ors_bits ? 0xFF : 0;
    for (uint32_t i = 0; i < kRepeat; i++) {
      result.shadow[i] = operation.traits & Operation::copies_bits
                             ? a.shadow[i]
                             : (a.shadow[i] & b.shadow[i]) | (a.shadow[i] & (b.data[i] ^ deciding)) | (b.shadow[i] & (a.data[i] ^ deciding));
    }
    return;
  }
  for (const Lanes* source : {&a, &b, &c}) result.inherit(*source, lanes);
  if (!(operation.traits & Operation::multiplies) || !is_integer(type)) return;
  for (uint32_t at = 0; at < lanes * result.size; at += result.size) {
    const auto is_zero = [&](const Lanes& factor) { return all_zero(factor.data + at, result.size) && all_zero(factor.shadow + at, result.size); };
    if (is_zero(a) || is_zero(b)) memset(result.shadow + at, 0, result.size);
  }
}

void check_types(const Operation& operation, const Operand& dst, const Operand& a, const Operand& b) {
  const bool bfloat = operation.traits & Operation::bfloat_on_950 && machine.family == Family::ascend950;
  const Types taken = operation.types | (bfloat ? set_of({Type::bf16}) : 0);
  require_type(dst.type, taken);
  require_type(a.type, dst.type == Type::f32 ? taken : set_of({dst.type}));
  if (operation.traits & Operation::shifts) require_range("a shift of %s", static_cast<int64_t>(read_number(b.type, &b.bits)), 0, 8 * size_of(b.type));
}

}  // namespace

void elementwise(Site site, const Operation& operation, const Extent& extent, const Operand& dst, const Operand& a, const Operand& b, const Operand& c) {
  if (on_cube_core()) return;
  Issue issue(site, operation.name, PIPE_V, dst.type);
  apply(operation, extent, dst, a, b, c);
}

void apply(const Operation& operation, const Extent& extent, const Operand& destination, const Operand& first, const Operand& second, const Operand& third) {
  check_types(operation, destination, first, second);
  Operand dst = destination, a = first, b = second;
  // And and Or accept 8-bit and 32-bit tensors, but the count and the mask still mean 16-bit lanes.
  if (operation.traits & (Operation::ands_bits | Operation::ors_bits) && machine.family != Family::ascend950) dst.type = a.type = b.type = Type::u16;
  Operand c = operation.traits & Operation::reads_destination ? dst : third;
  if (operation.traits & Operation::shifts) c = {nullptr, dst.type, 0, 0, kSigned & set_of({dst.type}) ? uint64_t{1} << (8 * size_of(dst.type) - 1) : 0};

  const Walk walk(extent, size_of(dst.type));
  if (walk.repeats == 0) return;
  check_operands(dst.tensor, a.tensor, b.tensor);
  if (work::is_counting) core->instruction.clashes = work::bank_clashes(walk.repeats, dst, a, b);

  if (const uint64_t count = plain_row(walk, dst, {&a, &b, &c})) {
    const uint32_t to = writable(*dst.tensor, 0, count * size_of(dst.type));
    const auto row = [count](const Operand& source) {
      return array_of(source, source.tensor ? core->local + readable(*source.tensor, 0, count * size_of(source.type)) : nullptr);
    };
    compute(operation, core->local + to, dst.type, {row(a), row(b), row(c)}, count);
    return mark(to, count * size_of(dst.type), 0);
  }
  const Overlap overlaps[] = {{walk, dst, a}, {walk, dst, b, (operation.traits & Operation::accumulates) != 0}};
  for (uint64_t repeat = 0; repeat < walk.repeats; repeat++) {
    for (const Overlap& overlap : overlaps) overlap.check(repeat);
    const Bits active = walk.active(repeat);
    const Lanes x(walk, a, repeat, active), y(walk, b, repeat, active), z(walk, c, repeat, active);
    Lanes result(dst.type);
    compute(operation, result.data, dst.type, {array_of(a, x.data), array_of(b, y.data), array_of(c, z.data)}, walk.lanes);
    spread_undefined(operation, dst.type, result, x, y, z, walk.lanes);
    result.store(walk, dst, repeat, active);
  }
}

// In counter mode Copy differs from all other calls: the count is that of one repeat, and the repeats stay.
void copy_repeats(Site site, const Operation& copy, const Extent& extent, const Operand& dst, const Operand& src) {
  if (!core->counter_mode) return elementwise(site, copy, extent, dst, src);
  for (int64_t repeat = 0; repeat < extent.repeats; repeat++) {
    Local to = *dst.tensor, from = *src.tensor;
    to.address += repeat * dst.repeat_stride * kBlock, from.address += repeat * src.repeat_stride * kBlock;
    constexpr uint32_t blocks = kRepeat / kBlock;
    elementwise(site, copy, extent, {&to, dst.type, dst.block_stride, blocks * dst.block_stride},
                {&from, src.type, src.block_stride, blocks * src.block_stride});
  }
}

void progression(Site site, const char* api, const Extent& extent, const Operand& dst, double first, double step) {
  if (on_cube_core()) return;
  Issue issue(site, api, PIPE_V, dst.type);
  require_type(dst.type, kFloats | kSigned);
  const Walk walk(extent, size_of(dst.type));
  if (walk.repeats == 0) return;
  check_tensor(*dst.tensor, "destination");
  core->instruction.inside = &inside::kBegunByScalar;
  if (walk.repeats == 1 && walk.active(0) <= leading(kBlock / size_of(dst.type))) {
    core->instruction.pipe = PIPE_S;
    core->instruction.inside = strcmp(api, "CreateVecIndex") == 0 ? &inside::kAllByScalar : &inside::kAllByScalarAfterVector;
  }
  for (uint64_t repeat = 0; repeat < walk.repeats; repeat++) {
    Lanes result(dst.type);
    for (uint32_t lane = 0; lane < walk.lanes; lane++) write_number(dst.type, first + step * (repeat * walk.lanes + lane), result.data + lane * result.size);
    result.store(walk, dst, repeat, walk.active(repeat));
  }
}

}  // namespace opdev::emulation
