#include "memory.h"

#include <c10/core/CPUAllocator.h>
#include <torch/version.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>

#include "opdev/acl.h"

namespace opdev::host::memory {
namespace {

constexpr size_t kAlignment = 512;  // as on the chip
// Keeps tensors apart, so that running off the end of one does not land in the next.
constexpr size_t kGap = 4096;
// A NaN in every float type, and no value that a host would fill a tensor with, as -1 is.
constexpr unsigned char kFresh[8] = {0xF5, 0xFF, 0xF9, 0xFF, 0xFB, 0xFF, 0xF3, 0xFF};
constexpr size_t kMaxReleasedBytes = size_t{1} << 30;

struct Block {
  size_t bytes;
  bool borrowed = false;
  // A released block is kept until the call ends: the chip frees in stream order, so a kernel may still use it.
  bool released = false;
  bool declared = false;
  std::optional<size_t> digest;  // of a block that a launch left partly undefined
};

struct State {
  std::mutex mutex;
  std::map<char*, Block> blocks;
  size_t released_bytes = 0;
};

// Never destroyed, since tensors in static variables are freed after it would be.
State& state = *new State;

auto find(const void* address) {
  auto next = state.blocks.upper_bound(static_cast<char*>(const_cast<void*>(address)));
  if (next == state.blocks.begin()) return state.blocks.end();
  auto found = std::prev(next);
  return address < found->first + found->second.bytes ? found : state.blocks.end();
}

size_t digest_of(const char* data, size_t bytes) { return std::hash<std::string_view>()({data, bytes}); }

bool is_fresh(const char* data, size_t bytes) {
  size_t head = std::min(bytes, sizeof kFresh);
  return std::memcmp(data, kFresh, head) == 0 && std::memcmp(data, data + head, bytes - head) == 0;
}

void* acquire(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* data = nullptr;
  TORCH_CHECK(bytes < SIZE_MAX - kGap && posix_memalign(&data, kAlignment, bytes + kGap) == 0, "cannot allocate ", bytes, " bytes");
  for (size_t at = 0; at < bytes; at += sizeof kFresh) std::memcpy(static_cast<char*>(data) + at, kFresh, sizeof kFresh);
  std::lock_guard lock(state.mutex);
  state.blocks[static_cast<char*>(data)] = {bytes};
  return data;
}

void release(void* data) {
  std::lock_guard lock(state.mutex);
  auto found = state.blocks.find(static_cast<char*>(data));
  if (found == state.blocks.end()) return;
  if (state.released_bytes > kMaxReleasedBytes && !found->second.declared) {
    state.blocks.erase(found);
    std::free(data);
    return;
  }
  found->second.released = true;
  state.released_bytes += found->second.bytes;
}

c10::DataPtr tracked(size_t bytes) {
  void* data = acquire(bytes);
  return {data, data, release, c10::Device(c10::kCPU)};
}

struct Allocator final : c10::Allocator {
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 3
  c10::DataPtr allocate(size_t bytes) const override { return tracked(bytes); }
#else
  c10::DataPtr allocate(size_t bytes) override { return tracked(bytes); }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
#endif
  c10::DeleterFnPtr raw_deleter() const override { return release; }
};

c10::Allocator* const tracking = new Allocator;
c10::Allocator* usual = nullptr;
constexpr uint8_t kPriority = 255;

std::optional<emulation::Message> name_of(const char* data, size_t bytes, const Argument* arguments, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const auto [address, name, given] = arguments[i];
    const size_t position = given ? given : i + 1;
    if (address < data || address >= data + bytes) continue;
    return name && *name ? emulation::say("argument %s (%s)", position, name) : emulation::say("argument %s", position);
  }
  return {};
}

}  // namespace

void begin_call() {
  usual = c10::GetCPUAllocator();
  c10::SetCPUAllocator(tracking, kPriority);
}

void end_call() {
  c10::SetCPUAllocator(usual, kPriority);
  emulation::forget_allocations();
  std::lock_guard lock(state.mutex);
  std::erase_if(state.blocks, [](auto& entry) {
    if (entry.second.released) std::free(entry.first);
    return entry.second.released || entry.second.borrowed;
  });
  for (auto& [data, block] : state.blocks) block = {block.bytes};
  state.released_bytes = 0;
}

void borrow(void* data, size_t bytes) {
  std::lock_guard lock(state.mutex);
  if (bytes > 0 && find(data) == state.blocks.end()) state.blocks[static_cast<char*>(data)] = {bytes, true};
}

void before_launch(const Argument* arguments, size_t count) {
  std::lock_guard lock(state.mutex);
  for (auto& [data, block] : state.blocks) {
    const auto name = name_of(data, block.bytes, arguments, count);
    // A live tensor that is no argument may still be reached through a table of addresses.
    if (!name && block.released) continue;
    // The host's own writes are not seen one by one, so any of them makes the whole block count as initialised.
    bool undefined = block.declared ? block.digest && block.digest == digest_of(data, block.bytes) : !block.borrowed && is_fresh(data, block.bytes);
    emulation::declare(data, block.bytes, !undefined, name ? *name : emulation::say("a tensor that is no argument"));
    block.declared = true;
  }
}

void after_launch() {
  std::lock_guard lock(state.mutex);
  for (auto& [data, block] : state.blocks) {
    block.digest.reset();
    if (block.declared && emulation::check_defined(data, block.bytes)) block.digest = digest_of(data, block.bytes);
  }
}

const emulation::Fault* first_undefined(const void* output) {
  std::lock_guard lock(state.mutex);
  auto best = find(output);
  if (best == state.blocks.end() || !best->second.digest) {
    // The smallest, since a workspace is large and mostly unused.
    best = std::ranges::min_element(state.blocks, {}, [](auto& entry) { return entry.second.digest ? entry.second.bytes : SIZE_MAX; });
  }
  if (best == state.blocks.end() || !best->second.digest) return nullptr;
  return emulation::check_defined(best->first, best->second.bytes);
}

size_t reachable_bytes() {
  std::lock_guard lock(state.mutex);
  size_t total = 0;
  for (auto& [data, block] : state.blocks) total += block.declared ? block.bytes : 0;
  return total;
}

}  // namespace opdev::host::memory

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy) {
  *pointer = opdev::host::memory::acquire(bytes);
  return *pointer ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtFree(void* pointer) {
  opdev::host::memory::release(pointer);
  return ACL_SUCCESS;
}
