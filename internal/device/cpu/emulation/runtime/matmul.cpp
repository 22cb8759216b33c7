// The high-level Matmul. On a Cube core it reads on MTE2 and stores on FIX. For a vector core, FIX stands for all that its Cube core does.
#include <map>

#include "composites.h"
#include "opdev/matmul_model.h"
#include "product.h"
#include "results.h"

namespace opdev::emulation {
namespace {

using Input = MatmulModel::Input;

// IterateAll works in blocks of this side, where their size does not show.
constexpr int64_t kOwnSide = 256;

// Copied is an operand from UB, as it was when it was set.
struct Copied {
  std::vector<uint8_t> data, shadow;
  Origin origin;
};

// Block is a part of C, with its results laid out as in L0C.
struct Block {
  int64_t row = 0, column = 0, rows = 0, columns = 0;
  Type accumulator = Type::f32;
  std::vector<uint32_t> results = {};
  std::vector<Origin> row_origins = {}, column_origins = {};

  uint32_t& at(int64_t i, int64_t j) { return results[(j / kSide * whole_sides(rows) + i) * kSide + j % kSide]; }
};

// What does not fit on a kernel's stack, by the address there of its owner.
std::map<const Input*, Copied> copies;
std::map<const MatmulModel*, Block> blocks;

bool is_elsewhere(const MatmulModel& model) { return model.on_cube != on_cube_core(); }
void order(pipe_t from, pipe_t to) { emit(Sync{Sync::barrier, from, to}); }

// read returns some elements in a row, and calls undefined(first, last, origin) for each run of those that are so.
template <typename Undefined>
const uint8_t* read(const Input& input, int64_t element, int64_t count, Undefined undefined) {
  const uint32_t size = size_of(input.tensor.type);
  const uint64_t offset = element * size, bytes = count * size;
  if (input.tensor.is_global) {
    Allocation& allocation = access(Burst::read, input.tensor.global, offset, bytes);
    const uint8_t* const data = input.tensor.global.address + offset;
    for (uint64_t at = 0; at < bytes;) {
      const Run run = read_run(allocation, data + at, bytes - at);
      if (run.origin) undefined(at / size, (at + run.bytes - 1) / size, run.origin);
      at += run.bytes;
    }
    return data;
  }
  const Copied& copied = copies[&input];
  if (offset > copied.data.size() || bytes > copied.data.size() - offset) {
    fail("local-out-of-bounds", "check the shapes given to SetOrgShape and SetSingleShape against the tensor",
         say("%s reads bytes %s to %s of a local buffer that has %s bytes", core->api, offset, offset + bytes - 1, copied.data.size()));
  }
  for (int64_t i = 0; copied.origin && i < count; i++) {
    if (!all_zero(&copied.shadow[offset + i * size], size)) undefined(i, i, copied.origin);
  }
  return &copied.data[offset];
}

// Part is some of a matrix as it is stored, whose whole has `all_rows` rows of `all_columns`.
struct Part {
  int64_t row, column, rows, columns, all_rows, all_columns;
};

// gather calls put(row, column, values, count) for all of a part. An undefined element spoils its row, or else its column.
template <typename Put>
void gather(const Input& input, const Part& part, bool spoils_rows, std::vector<Origin>& origins, Put put) {
  const bool in_fractals = input.format == MatmulModel::fractals;
  const int64_t width = in_fractals ? kBlock / size_of(input.tensor.type) : 1024;
  float values[1024];
  for (int64_t row = 0; row < part.rows; row++) {
    for (int64_t column = 0, count; column < part.columns; column += count) {
      const int64_t i = part.row + row, j = part.column + column;
      count = std::min(part.columns - column, width - (in_fractals ? j % width : 0));
      const int64_t element = in_fractals ? (j / width * whole_sides(part.all_rows) + i) * width + j % width : i * part.all_columns + j;
      const uint8_t* const data = read(input, element, count, [&](int64_t first, int64_t last, Origin origin) {
        spoils_rows ? void(origins[row] = origin) : std::fill(&origins[column + first], &origins[column + last] + 1, origin);
      });
      widen_factors(input.tensor.type, data, values, count);
      put(row, column, values, count);
    }
  }
}

void gather_factors(const MatmulModel& model, const Block& block, Product& product) {
  const auto& single = model.single;
  const int64_t k = single.k;
  // UB holds only this core's part, in rows of whole blocks.
  const auto part = [](const Input& input, Part global, int64_t rows, int64_t columns) {
    const uint32_t size = size_of(input.tensor.type);
    return input.tensor.is_global ? global : Part{global.row, global.column, global.rows, global.columns, rows, int64_t(whole_blocks(columns * size) / size)};
  };
  const auto& whole = model.whole;
  if (model.a.transposed) {
    gather(model.a, part(model.a, {0, block.row, k, block.rows, whole.ka, whole.m}, k, single.m), false, product.row_origins,
           [&](int64_t depth, int64_t row, float* values, int64_t count) {
             for (int64_t i = 0; i < count; i++) *product.a_at(row + i, depth) = values[i];
           });
  } else {
    gather(model.a, part(model.a, {block.row, 0, block.rows, k, whole.m, whole.ka}, single.m, k), true, product.row_origins,
           [&](int64_t row, int64_t depth, float* values, int64_t count) { std::copy_n(values, count, product.a_at(row, depth)); });
  }
  const Part b = model.b.transposed ? part(model.b, {block.column, 0, block.columns, k, whole.n, whole.kb}, single.n, k)
                                    : part(model.b, {0, block.column, k, block.columns, whole.kb, whole.n}, k, single.n);
  gather(model.b, b, model.b.transposed, product.column_origins, [&](int64_t row, int64_t column, float* values, int64_t count) {
    for (int64_t i = 0; i < count; i++) *(model.b.transposed ? product.b_at(column + i, row) : product.b_at(row, column + i)) = values[i];
  });
}

void start_from_bias(const MatmulModel& model, Block& block) {
  const Type type = model.bias.tensor.type;
  require_type(type, block.accumulator == Type::i32 ? set_of({Type::i32}) : kFloats);
  const uint8_t* const bias = read(model.bias, block.column, block.columns,
                                   [&](int64_t first, int64_t last, Origin origin) { std::fill_n(&block.column_origins[first], last - first + 1, origin); });
  for (int64_t j = 0; j < block.columns; j++) {
    uint32_t value;
    write_number(block.accumulator, read_number(type, bias + j * size_of(type)), &value);
    for (int64_t i = 0; i < block.rows; i++) block.at(i, j) = value;
  }
}

void check_room(Memory memory, int64_t rows, int64_t columns, uint32_t size) {
  const uint64_t bytes = uint64_t{whole_sides(rows)} * whole_blocks(columns * size);
  if (bytes <= capacity_of(memory)) return;
  fail("cube-overflow", "choose a smaller baseM, baseN or baseK in the tiling",
       say("the Matmul's blocks take %s bytes of %s, which has %s", bytes, name_of(memory), capacity_of(memory)));
}

void check_ready(const MatmulModel& model) {
  if (machine.family != Family::atlas) not_emulated(say("the Cube unit of this chip"));
  if (!model.a.is_given || !model.b.is_given) {
    fail("bad-parameter", "call SetTensorA and SetTensorB first, after Init or REGIST_MATMUL_OBJ",
         say("%s is called on a Matmul that lacks an operand", core->api));
  }
  const auto &single = model.single, &base = model.base;
  require_range("a singleCoreM of %s", single.m, 0, INT32_MAX);
  require_range("a singleCoreN of %s", single.n, 0, INT32_MAX);
  require_range("a singleCoreK of %s", single.k, 0, 1 << 24);
  require_range("a baseM of %s", base.m, 1, INT32_MAX);
  require_range("a baseN of %s", base.n, 1, INT32_MAX);
  const int64_t m = std::min(base.m, single.m), n = std::min(base.n, single.n), k = std::clamp<int64_t>(base.k, 0, single.k);
  check_room(Memory::l0c, m, n, 4);
  check_room(Memory::l0a, m, k, size_of(model.a.tensor.type));
  check_room(Memory::l0b, n, k, size_of(model.b.tensor.type));
}

// The blocks here may be larger than the tiling's, which says how many instructions the chip takes for them.
void note_products(const MatmulModel& model, const Block& block) {
  const uint32_t size = size_of(model.a.tensor.type);
  const auto fractals = [size](int64_t m, int64_t n, int64_t k) {
    return std::max<uint64_t>(1, uint64_t{parts_of(m, kSide)} * parts_of(n, kSide) * parts_of(k * size, kBlock));
  };
  const auto &single = model.single, &base = model.base;
  const uint64_t in_one = fractals(std::min(base.m, single.m), std::min(base.n, single.n), base.k > 0 ? std::min(base.k, single.k) : single.k);
  Instruction& instruction = core->instruction;
  instruction.is_modelled = true;
  instruction.repeats = fractals(block.rows, block.columns, single.k);
  instruction.products = (instruction.repeats + in_one - 1) / in_one;
}

void compute(const MatmulModel& model, Block& block, bool accumulates) {
  // A vector core's request goes out through MTE3, after its earlier stores.
  if (!model.on_cube) order(PIPE_MTE3, PIPE_FIX);
  Issue issue(core->site, core->api, model.on_cube ? PIPE_MTE2 : PIPE_FIX);
  note_products(model, block);
  block.accumulator = accumulator_of(model.a.tensor.type, model.b.tensor.type);
  Product& product = Product::sized(block.rows, block.columns, model.single.k);
  const size_t count = product.row_origins.size() * product.column_origins.size();
  if (!accumulates || block.results.size() != count) {
    block.results.assign(count, 0);
    block.row_origins.assign(product.row_origins.size(), accumulates ? this_call() : 0);
    block.column_origins.assign(product.column_origins.size(), 0);
    if (model.has_bias && model.bias.is_given) start_from_bias(model, block);
  }
  gather_factors(model, block, product);
  if (model.hf32 && model.a.tensor.type == Type::f32) product.round_to_hf32(model.hf32_ties_to_even);
  product.add_to(block.results.data(), block.accumulator);
  const auto either = [](Origin first, Origin second) { return first ? first : second; };
  std::ranges::transform(block.row_origins, product.row_origins, block.row_origins.begin(), either);
  std::ranges::transform(block.column_origins, product.column_origins, block.column_origins.begin(), either);
}

// Returns the quantisers of a block's columns, or none where the results are only cast.
std::vector<uint64_t> quantisers_for(const MatmulModel& model, Block& block, Type to) {
  const bool of_integers = block.accumulator == Type::i32;
  require_type(to, set_of({Type::i8, Type::u8, Type::f16, block.accumulator, of_integers ? Type::i32 : Type::bf16}));
  if (to == block.accumulator || (!of_integers && size_of(to) == 2)) return {};
  if (!model.has_quantiser && !model.quantisers.is_given) {
    fail("bad-parameter", "call SetQuantScalar or SetQuantVector first",
         say("%s turns %s into %s, and has no scale", core->api, name_of(block.accumulator), name_of(to)));
  }
  std::vector<uint64_t> quantisers(block.columns, model.quantiser);
  if (!model.quantisers.is_given) return quantisers;
  const auto spoil = [&](int64_t first, int64_t last, Origin origin) { std::fill_n(&block.column_origins[first], last - first + 1, origin); };
  memcpy(quantisers.data(), read(model.quantisers, block.column, block.columns, spoil), block.columns * sizeof(uint64_t));
  return quantisers;
}

void put(const MatmulModel& model, Block& block, const Outlet& outlet, bool packed, int64_t first) {
  const int64_t row = packed ? 0 : block.row, column = packed ? 0 : block.column, size = size_of(outlet.dst.type);
  const bool in_fractals = model.c_format == MatmulModel::fractals;
  if (in_fractals && size == 1) not_emulated(say("a Matmul with this CubeFormat"));
  int64_t pitch = packed ? block.columns : model.whole.c_columns ? model.whole.c_columns : outlet.dst.is_global ? model.whole.n : model.single.n;
  if (model.c_format == MatmulModel::aligned_rows) pitch = whole_blocks(pitch * size) / size;
  const int64_t height = packed ? block.rows : outlet.dst.is_global ? model.whole.m : model.single.m, width = in_fractals ? kSide : block.columns;

  std::vector<uint32_t> results(whole_sides(block.columns));
  std::vector<Origin> origins;
  const bool has_undefined_column = std::ranges::any_of(block.column_origins, std::identity());
  for (int64_t i = 0; i < block.rows; i++) {
    for (int64_t j = 0; j < block.columns; j += kSide) std::copy_n(&block.at(i, j), kSide, &results[j]);
    origins.clear();
    if (has_undefined_column) origins = block.column_origins;
    if (block.row_origins[i]) origins.assign(block.columns, block.row_origins[i]);
    for (int64_t j = 0; j < block.columns; j += width) {
      const int64_t element = in_fractals ? (column + j) * height + (row + i) * kSide : (row + i) * pitch + column;
      outlet.put(first + element, &results[j], origins.empty() ? nullptr : &origins[j], j, std::min(width, block.columns - j));
    }
  }
}

void store(const MatmulModel& model, Block& block, const Tensor& c, int atomic, bool packed, int64_t first = 0) {
  require_range("an enAtomic of %s", atomic, 0, 3);
  // Results reach UB through global memory, and the vendor's code orders that copy with the other pipes.
  c.is_global ? order(model.on_cube ? PIPE_MTE2 : PIPE_FIX, PIPE_FIX) : order(PIPE_ALL, PIPE_ALL);
  {
    Issue issue(core->site, core->api, PIPE_FIX, c.type);
    core->instruction.inside = &inside::kInOrderOnFix;
    core->instruction.is_modelled = true;
    if (!c.is_global) check_tensor(c.local, "destination");
    const std::vector<uint64_t> quantisers = quantisers_for(model, block, c.type);
    const Atomic how = atomic || !model.on_cube ? Atomic{Fold(atomic), c.type} : Atomic{core->atomic, core->atomic_type};
    put(model, block, {c, block.accumulator, model.relu, how, quantisers.empty() ? nullptr : quantisers.data(), true}, packed, first);
  }
  if (!c.is_global) order(PIPE_ALL, PIPE_ALL);
}

// Moves to the next block, or returns false after the last. Within a step, the blocks go along the other axis first.
bool advance(MatmulModel& model, Block& block, int64_t side_m, int64_t side_n) {
  const int64_t down = (model.single.m + side_m - 1) / side_m, across = (model.single.n + side_n - 1) / side_n;
  if (model.blocks_done >= down * across) return false;
  const int64_t first = model.rows_first ? down : across, second = model.rows_first ? across : down;
  const int64_t step = std::max<int64_t>(1, model.rows_first ? model.step.n : model.step.m);
  const int64_t group = model.blocks_done / (first * step), within = model.blocks_done % (first * step), width = std::min(step, second - group * step);
  const int64_t along_first = within / width, along_second = group * step + within % width;
  model.blocks_done++;
  block.row = (model.rows_first ? along_first : along_second) * side_m;
  block.column = (model.rows_first ? along_second : along_first) * side_n;
  block.rows = std::min(side_m, model.single.m - block.row);
  block.columns = std::min(side_n, model.single.n - block.column);
  return true;
}

}  // namespace

void matmul_take(Site site, const char* api, MatmulModel& model, Input& input, const Tensor& tensor, bool transposed) {
  input = {tensor, true, transposed, input.format};
  model.blocks_done = 0;
  if (tensor.is_global || is_elsewhere(model)) return;
  Call call(site, api);
  if (tensor.local.memory != Memory::ub) not_emulated(say("a Matmul with an operand in L1 or L0C"));
  check_tensor(tensor.local, "source");
  order(PIPE_V, PIPE_MTE3);
  {
    Issue issue(site, api, PIPE_MTE3, tensor.type);
    const uint32_t bytes = tensor.local.bytes, from = readable(tensor.local, 0, bytes);
    copies[&input] = {{core->local + from, core->local + from + bytes}, {core->shadow + from, core->shadow + from + bytes}, origin_of(from, bytes)};
  }
  order(PIPE_MTE3, PIPE_S);
}

bool matmul_iterate(Site site, MatmulModel& model, bool accumulates, bool waits) {
  if (is_elsewhere(model)) return false;
  Call call(site, "Iterate");
  check_ready(model);
  model.ahead = !waits && !model.on_cube;
  if (model.ahead) return model.blocks_done == 0;
  Block& block = blocks[&model];
  if (!advance(model, block, model.base.m, model.base.n)) return false;
  compute(model, block, accumulates);
  return true;
}

void matmul_store_block(Site site, MatmulModel& model, const Tensor& c, int atomic, bool packed) {
  if (is_elsewhere(model)) return;
  Call call(site, "GetTensorC");
  Block& block = blocks[&model];
  if (model.ahead ? !advance(model, block, model.base.m, model.base.n) : model.blocks_done == 0) {
    fail("deadlock", "call GetTensorC once for each block that Iterate computes", say("GetTensorC waits for a block that no Iterate has computed"));
  }
  if (model.ahead) compute(model, block, false);
  store(model, block, c, atomic, packed || (model.ahead && !c.is_global));
  matmul_wait(site, model);
}

void matmul_store_all(Site site, MatmulModel& model, const Tensor& c, int atomic, bool packed, bool waits) {
  if (is_elsewhere(model)) return;
  Call call(site, "IterateAll");
  check_ready(model);
  Block& block = blocks[&model];
  model.blocks_done = 0;
  for (int64_t first = 0; advance(model, block, packed ? model.base.m : kOwnSide, packed ? model.base.n : kOwnSide);) {
    compute(model, block, false);
    store(model, block, c, atomic, packed, first);
    if (packed) first += block.rows * block.columns;
  }
  model.blocks_done = 0;
  if (waits) matmul_wait(site, model);
}

void matmul_wait(Site site, const MatmulModel& model) {
  if (model.on_cube || on_cube_core()) return;
  Call call(site, "WaitIterateAll");
  order(PIPE_FIX, PIPE_S);
}

}  // namespace opdev::emulation
