// Mmad: the product of L0A and L0B, added up in L0C.
#include "composites.h"
#include "product.h"
#include "unit_flags.h"

namespace opdev::emulation {
namespace {

// With at least so many fractals of results, the next Mmad needs no barrier.
constexpr uint32_t kFractalsInOrder = 10;

// Factor is a matrix in L0A or L0B. Its lines are the rows of A or the columns of B, and each is kept as blocks of depth.
struct Factor {
  uint32_t address, size, lines;
  uint32_t side_stride, block_stride;  // in bytes, to the next 16 lines and to the next block of depth

  uint32_t in_block() const { return kBlock / size; }
  uint32_t block_at(uint32_t line, uint32_t depth) const {
    return address + line / kSide * side_stride + depth / in_block() * block_stride + line % kSide * kBlock;
  }
  uint32_t at(uint32_t line, uint32_t depth) const { return block_at(line, depth) + depth % in_block() * size; }

  // An integer times zero is zero, defined or not.
  bool is_zero_at(uint32_t depth) const {
    bool has_zero = false;
    for (uint32_t line = 0; line < lines; line++) {
      if (core->shadow[at(line, depth)]) continue;
      if (core->local[at(line, depth)]) return false;
      has_zero = true;
    }
    return has_zero;
  }
};

void find_undefined(const Factor& factor, const Factor& other, uint32_t k, std::vector<Origin>& origins) {
  for (uint32_t line = 0; line < factor.lines; line++) {
    for (uint32_t depth = 0; depth < k && !origins[line]; depth += factor.in_block()) {
      const uint32_t count = std::min(factor.in_block(), k - depth);
      if (all_defined(factor.block_at(line, depth), count * factor.size)) continue;
      for (uint32_t i = depth; i < depth + count && !origins[line]; i++) {
        if (factor.size == 1 && other.is_zero_at(i)) continue;
        origins[line] = origin_of(factor.at(line, i), factor.size);
      }
    }
  }
}

void unpack(const Factor& a, const Factor& b, Type type, Product& product) {
  const uint32_t in_block = a.in_block();
  float values[kFractal];
  for (uint32_t depth = 0; depth < product.k; depth += in_block) {
    for (uint32_t row = 0; row < product.m; row += kSide) {
      const uint32_t rows = std::min(kSide, product.m - row);
      widen_factors(type, core->local + a.block_at(row, depth), values, rows * in_block);
      for (uint32_t i = 0; i < rows; i++) std::copy_n(values + i * in_block, in_block, product.a_at(row + i, depth));
    }
    for (uint32_t column = 0; column < product.n; column += kSide) {
      widen_factors(type, core->local + b.block_at(column, depth), values, kSide * in_block);
      float* const panel = product.b_at(depth, column);
      for (uint32_t i = 0; i < in_block; i++) {
#pragma GCC unroll 16
        for (uint32_t j = 0; j < kSide; j++) panel[i * kSide + j] = values[j * in_block + i];
      }
    }
  }
}

void start_from_bias(uint32_t results, const Local* given, uint32_t rows, uint32_t n) {
  const uint32_t first = start_of(Memory::bias_table);
  const Local table =
      given ? *given : Local{first, 0, first, first + static_cast<uint32_t>(capacity_of(Memory::bias_table)), -1, Position::C2, Memory::bias_table};
  check_tensor(table, "bias", 64, Memory::bias_table);
  const uint32_t bias = readable(table, 0, n * 4);
  for (uint32_t column = 0; column < n; column += kSide) {
    for (uint32_t row = 0; row < rows; row++)
      move_bytes(results + (column / kSide * rows + row) * kResultRow, bias + column * 4, std::min(kSide, n - column) * 4);
  }
}

// The padding of the last fractals is undefined, like all that comes from an undefined row or column.
void mark_undefined(uint32_t results, Product& product) {
  const uint32_t rows = whole_sides(product.m), columns = whole_sides(product.n);
  if (rows > product.m) std::fill(&product.row_origins[product.m], product.row_origins.data() + rows, this_call());
  if (columns > product.n) std::fill(&product.column_origins[product.n], product.column_origins.data() + columns, this_call());
  for (uint32_t column = columns; column-- > 0;) {
    const Origin origin = product.column_origins[column];
    for (uint32_t row = 0; origin && row < rows; row++) mark(results + (column / kSide * rows + row) * kResultRow + column % kSide * 4, 4, origin);
  }
  for (uint32_t row = 0; row < rows; row++) {
    const Origin origin = product.row_origins[row];
    for (uint32_t panel = 0; origin && panel < columns / kSide; panel++) mark(results + (panel * rows + row) * kResultRow, kResultRow, origin);
  }
}

void check_operands(const Tensor& c, const Tensor& a, const Tensor& b) {
  if (const Type wanted = accumulator_of(a.type, b.type); c.type != wanted) {
    fail("bad-dtype", "let Fixpipe convert the results",
         say("Mmad adds up %s in %s, and its destination is %s", name_of(a.type), name_of(wanted), name_of(c.type)));
  }
  check_tensor(c.local, "destination", kResultFractal, Memory::l0c);
  check_tensor(a.local, "left matrix", kFractal, Memory::l0a);
  check_tensor(b.local, "right matrix", kFractal, Memory::l0b);
}

}  // namespace

void set_hf32(bool on) { core->registers.hf32 = on; }
void set_hf32_ties(bool to_even) { core->registers.hf32_ties_to_even = to_even; }

void multiply(Site site, const Tensor& c, const Tensor& a, const Tensor& b, const Local* bias, const Multiplication& how) {
  if (!on_cube_core()) return;
  Issue issue(site, "Mmad", PIPE_M, c.type);
  core->instruction.source_type = a.type;
  require_range("an m of %s", how.m, 0, 4095);
  require_range("an n of %s", how.n, 0, 4095);
  require_range("a k of %s", how.k, 0, 4095);
  if (how.m == 0 || how.n == 0 || how.k == 0) return;
  check_operands(c, a, b);
  const uint32_t size = size_of(a.type), rows = whole_sides(how.m), panels = parts_of(how.n, kSide), blocks = parts_of(how.k * size, kBlock);
  core->instruction.repeats = uint64_t{rows} / kSide * panels * blocks;
  if (rows / kSide * panels >= kFractalsInOrder) core->instruction.inside = &inside::kInOrderOnM;

  // A single row is a flat vector.
  const uint32_t side_stride = (how.pads_k_to_16 && size == 4 ? parts_of(how.k, kSide) * 2 : blocks) * kFractal;
  const uint32_t a_bytes = how.m == 1 ? blocks * kBlock : (rows / kSide - 1) * side_stride + blocks * kFractal, b_bytes = blocks * panels * kFractal;
  const uint32_t c_bytes = panels * rows * kResultRow;
  fill_units(how.unit_flag, c.local.address, c_bytes);
  const Factor left = {readable(a.local, 0, a_bytes), size, how.m, side_stride, how.m == 1 ? kBlock : kFractal};
  const Factor right = {readable(b.local, 0, b_bytes), size, how.n, kFractal, panels * kFractal};
  if (how.start == Multiplication::from_results) readable(c.local, 0, c_bytes);
  const uint32_t results = writable(c.local, 0, c_bytes);

  Product& product = Product::sized(how.m, how.n, how.k);
  unpack(left, right, a.type, product);
  if (!all_defined(left.address, a_bytes)) find_undefined(left, right, how.k, product.row_origins);
  if (!all_defined(right.address, b_bytes)) find_undefined(right, left, how.k, product.column_origins);
  if (a.type == Type::f32 && core->registers.hf32) product.round_to_hf32(core->registers.hf32_ties_to_even);

  if (how.start == Multiplication::from_results) {
    // This is the first reader of whatever nothing has written.
    const bool is_defined = all_defined(results, c_bytes);
    for (uint32_t at = results; !is_defined && at < results + c_bytes; at += kBlock) {
      if (!core->origins[at / kBlock]) core->origins[at / kBlock] = origin_of(at, kBlock);
    }
  } else {
    memset(core->local + results, 0, c_bytes);
    mark(results, c_bytes, 0);
    if (how.start == Multiplication::from_bias) start_from_bias(results, bias, rows, how.n);
  }
  product.add_to(core->local + results, c.type);
  mark_undefined(results, product);
}

}  // namespace opdev::emulation
