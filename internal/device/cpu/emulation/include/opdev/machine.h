// The instructions of the emulated core: what the AscendC headers ask of the runtime library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "opdev/site.h"

#pragma GCC visibility push(default)

enum pipe_t : uint8_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

namespace opdev::emulation {

enum class Type : uint8_t { i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64, i4, other };
enum class Rounding : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };
enum class Comparison : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class Selection : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class Order : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
enum class Fold : uint8_t { none, sum, max, min, mean, product };
enum class Position : uint8_t { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, TSCM, C2PIPE2GM, MAX };
enum class Memory : uint8_t { gm, ub, l1, l0a, l0b, l0c, bias_table, fixpipe_table };

// Local is a local tensor without its element type. A core's memories lie in one range of addresses, which starts with UB.
struct Local {
  uint32_t address = 0, bytes = 0;
  uint32_t buffer_begin = 0, buffer_end = 0;  // what an access must stay within
  int32_t slot = -1;                          // the queue buffer that it lies in, if any
  Position position = Position::VECCALC;
  Memory memory = Memory::ub;
};

struct Global {
  uint8_t* address = nullptr;
  uint8_t* bound = nullptr;  // what SetGlobalBuffer was given, which tells the allocation meant
};

// The system

struct Identity {
  int64_t block_index, block_count;
  int64_t sub_block = 0, sub_blocks = 1;  // among the block's cores of this kind
  uint8_t* workspace = nullptr;
  void* pipe = nullptr;
};
Identity& identity();
bool runs_cube_code();

// Mix is how many cores of each kind a block has.
struct Mix {
  uint32_t cube, vector;
  bool operator==(const Mix&) const = default;
};
// The first declaration of the highest rank holds. One that changes the mix starts the launch again.
enum class Declared : uint8_t { not_at_all, by_default, for_this_key };
void declare_mix(Site, Mix, Declared);

extern struct RunningBlock {
  int64_t index, count;
} running_block;
// `id` is that of a message, in which `name` fills the %s if there is one.
[[noreturn]] void unsupported(Site, const char* id, const char* name = nullptr);
[[noreturn]] void assertion_failed(Site, const char* condition);

// Buffers and queues

inline constexpr uint32_t kMaxBuffers = 64;

struct Pool {
  uint32_t begin = 0, top = 0, end = 0, buffers = 0;
};

constexpr Memory memory_of(Position position) {
  using enum Memory;
  constexpr Memory by_position[] = {gm, l1, l0a, l1, l0b, l1, bias_table, l0c, gm, ub, ub, ub, l1, l1, fixpipe_table, gm};
  return by_position[static_cast<int>(position)];
}

// A queue's buffers lie where its data arrives, unless that is global memory.
constexpr Position home_of(Position source, Position destination) { return memory_of(destination) == Memory::gm ? source : destination; }

struct Queue {
  Position source, destination;
  uint32_t depth = 0, count = 0, bytes = 0, cursor = 0, head = 0, queued = 0;
  uint16_t slots[kMaxBuffers] = {}, order[kMaxBuffers] = {};
};

Pool& pipe_pool(Position = Position::VECCALC);
void reset_pool(Pool&);
void begin_pipe();
void reset_pipe();
void end_pipe();
Local reserve(Site, Pool&, Position, int64_t bytes);
Local fixed_tensor(Site, Position, uint64_t address, uint64_t bytes);
void init_queue(Site, Pool&, Queue&, int64_t count, int64_t bytes);
Local alloc_tensor(Site, Queue&);
void enqueue(Site, Queue&, Position source, Position destination, const Local&);
Local dequeue(Site, Queue&, Position source, Position destination);
void free_tensor(Site, Queue&, const Local&);
void free_all_events(Site, const Queue&);
bool has_idle_buffer(const Queue&);

// Scalar access

uint8_t* physical_address(const Local&);
// whole_ub is for calls that take a physical address, where no buffer is known.
Local whole_ub(uint64_t physical_address);
uint8_t* local_element(Site, const Local&, int32_t index, uint32_t size);
// refer_to is for operator(), and returns its argument.
void* refer_to(const void* element);
void get_value(Site, const Local&, int32_t index, void* value, uint32_t size);
void set_value(Site, const Local&, int32_t index, const void* value, uint32_t size);
void get_value(Site, const Global&, uint64_t index, void* value, uint32_t size);
void set_value(Site, const Global&, uint64_t index, const void* value, uint32_t size);

// Synchronisation

// A kernel that is built with --cce-auto-sync=off begins with this.
void turn_auto_sync_off();
void set_flag(Site, int event, int64_t id);
void wait_flag(Site, int event, int64_t id);
int8_t take_event_id(Site, int event, bool keep);
void release_event_id(Site, int event, int64_t id);
void barrier(Site, const char* api, pipe_t);
void clean_cache(Site, const void* line);  // null for the whole cache
// `cores` counts those that take part, and is zero for all.
void sync_all(Site, int64_t cores, bool both_kinds = false);
void cross_core_set(Site, int mode, pipe_t, uint32_t flag);
void cross_core_wait(Site, uint32_t flag);
void signal_core(Site, int64_t sender, int64_t event);
void await_core(Site, int64_t sender, int64_t event);

// Copies

// Bursts describes a copy as `count` runs of `bytes`, with a gap in bytes after each.
struct Bursts {
  int64_t count, bytes, source_gap, destination_gap;
  bool exact;  // DataCopyPad, which moves any number of bytes
};

struct Padding {
  bool given = false;
  uint32_t left = 0, right = 0;  // elements
  uint64_t bits = 0;
};

void copy(Site, const Local& dst, const Global& src, Type, const Bursts&, const Padding& = {});
void copy(Site, const Global& dst, const Local& src, Type, const Bursts&);
void copy(Site, const Local& dst, const Local& src, Type, const Bursts&);
void fill_global(Site, const Global& dst, uint64_t count, const void* value, uint32_t size, bool then_barrier);
void set_atomic(Site, Fold, Type);
void set_atomic_type(Site, Type);
void set_pad_value(uint64_t bits);
void set_cached(const Global&, bool);

// Vector instructions

// Extent says which lanes an instruction works on.
struct Extent {
  enum Form : uint8_t { count, leading_lanes, lane_bits, mask_register };
  Form form;
  uint64_t low, high;
  int64_t repeats;
};

// Operand is a tensor with its strides in 32-byte blocks, or without a tensor a scalar.
struct Operand {
  static constexpr uint32_t kPacked = ~0u;  // each repeat starts where the last one ended
  const Local* tensor = nullptr;
  Type type = Type::other;
  uint32_t block_stride = 1, repeat_stride = kPacked;
  uint64_t bits = 0;
};

struct Operation;

void set_counter_mode(bool on);
void set_vector_mask(Site, const Extent&);
void set_dequantise_scale(float scale);
void elementwise(Site, const Operation&, const Extent&, const Operand& dst, const Operand& a, const Operand& b = {}, const Operand& c = {});
// A high-level function that is given no temporary buffer takes the UB that the pipe has not dealt out.
void high_level(Site, const Operation&, int64_t count, const Local& scratch, const Operand& dst, const Operand& a, const Operand& b = {},
                const Operand& c = {});
void cast(Site, Rounding, const Extent&, const Operand& dst, const Operand& src);
void copy_repeats(Site, const Operation& copy, const Extent&, const Operand& dst, const Operand& src);
void progression(Site, const char* api, const Extent&, const Operand& dst, double first, double step);
void round_scalar(Site, Rounding, float value, Type to, void* result);

// Without a tensor, compare's dst and select's choice are the comparison register.
void compare(Site, Comparison, const Extent&, const Local* dst, const Operand& a, const Operand& b);
void select(Site, Selection, const Extent&, const Operand& dst, const Local* choice, const Operand& a, const Operand& b);
void read_comparison_register(Site, const Local& dst);
void write_comparison_register(Site, const Local& src);

enum class Group : uint8_t { pair, block, repeat };
struct Matrix {
  uint32_t rows, columns, pitch;  // in elements
};

// dst.repeat_stride counts the results of one repeat here, not blocks.
void reduce_groups(Site, const char* api, Fold, Group, Order, const Extent&, const Operand& dst, const Operand& src);
void reduce_all(Site, const char* api, Fold, bool with_index, const Extent&, const Local& dst, const Operand& src, const Local& work);
void last_reduction(Site, void* value, void* index, Type);
void reduce_axis(Site, const char* api, Fold, bool along_rows, const Matrix&, const Local& dst, const Operand& src, Type accumulator,
                 const Local* scratch = nullptr);
void cumulative_sum(Site, bool along_rows, const Matrix&, const Local& dst, const Local* last_row, const Operand& src);
void softmax(Site, const Matrix&, const Local& dst, const Operand& sums, const Operand& maxima, const Operand& src, const Local& scratch);

void broadcast_blocks(Site, int64_t repeats, const Operand& dst, const Local& src);
void broadcast(Site, const Operand& dst, const Local& src, const uint32_t* dst_shape, const uint32_t* src_shape, int rank);
void gather(Site, const Extent&, const Operand& dst, const Local& src, const Local& offsets, uint32_t base);
void gather_blocks(Site, int64_t repeats, const Operand& dst, const Local& src, const Local& offsets);
// `pattern` is a tensor of bits, or as a scalar one of the built-in patterns. Each repeat looks at `count` elements.
uint64_t gather_mask(Site, int64_t repeats, uint32_t count, const Local& dst, const Operand& src, const Operand& pattern);
void transpose(Site, const Operand& dst, const Local& src);

struct BlockLists {
  const uint64_t *dst, *src;  // 16 physical addresses each
  bool dst_high_half, src_high_half;
  uint32_t repeats, dst_stride, src_stride;
};
void transpose_blocks(Site, Type, const BlockLists&);

struct SortedLists {
  const Local* lists[4];
  const uint16_t* lengths;
  uint32_t valid_bits, repeats;
  bool stop_when_exhausted;
};
void sort_runs(Site, const char* api, int64_t repeats, bool as_one_run, const Local& dst, const Operand& scores, const Local& indices,
               const Local* scratch = nullptr);
void merge_sorted(Site, Type, const Local& dst, const SortedLists&);
uint32_t merged_count(Site, int list);
void split_sorted(Site, int64_t repeats, const Operand& scores, const Local& indices, const Local& sorted);

}  // namespace opdev::emulation

#pragma GCC visibility pop
