// The scalar unit's loads and stores: GetValue, SetValue, and plain pointers.
#include <link.h>

#include <algorithm>

#include "global_memory.h"
#include "local_memory.h"

namespace opdev::emulation {
namespace {

// Gives the undefined bytes of a scalar in UB this run's pattern, before they are loaded.
void prepare_local_load(uint32_t address, uint64_t bytes) {
  const Origin origin = origin_of(address, bytes);
  if (!origin) return;
  undefined_scalars.note(origin);
  for (uint64_t i = address; i < address + bytes; i++) core->local[i] = (core->local[i] & ~core->shadow[i]) | (undefined_scalars.pattern & core->shadow[i]);
}

void prepare_global_load(const Global& element, uint64_t bytes) {
  count_global_read();
  Allocation& allocation = access(Burst::read, element, 0, bytes);
  uint8_t* address = element.address;
  while (bytes > 0) {
    const Run run = read_run(allocation, address, bytes);
    if (run.origin) {
      undefined_scalars.note(run.origin);
      memset(address, undefined_scalars.pattern, run.bytes);
    }
    address += run.bytes;
    bytes -= run.bytes;
  }
}

uint32_t element_alignment(uint32_t size) { return size <= 8 ? size & -size : 1; }

uint32_t access_element(Burst::Mode mode, const Local& tensor, int32_t index, uint32_t size) {
  check_tensor(tensor, "tensor", element_alignment(size));
  return access(mode, tensor, int64_t{index} * size, size);
}

Global global_element(const Global& tensor, uint64_t index, uint32_t size) {
  if (reinterpret_cast<uintptr_t>(tensor.address) % element_alignment(size) != 0) {
    fail("misaligned", "offset the address by whole elements",
         say("%s is given a global address that is not a multiple of its %s-byte element", core->api, size));
  }
  return {tensor.address + index * size, tensor.bound};
}

struct Range {
  uintptr_t begin, bytes;
  bool holds(uintptr_t address) const { return address - begin < bytes; }
};

bool is_static_data(uintptr_t address) {
  static Range known[8];
  static unsigned found;
  for (const Range& range : known) {
    if (range.holds(address)) return true;
  }
  const auto search = [](dl_phdr_info* module, size_t, void* wanted) {
    for (int i = 0; i < module->dlpi_phnum; i++) {
      const auto& header = module->dlpi_phdr[i];
      const Range segment = {module->dlpi_addr + header.p_vaddr, header.p_memsz};
      if (header.p_type != PT_LOAD || !segment.holds(reinterpret_cast<uintptr_t>(wanted))) continue;
      known[found++ % std::size(known)] = segment;
      return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(search, reinterpret_cast<void*>(address)) != 0;
}

[[gnu::noinline]] void check_pointer(uintptr_t address, uint64_t bytes, bool store, const void* return_address) {
  uint8_t* const pointer = reinterpret_cast<uint8_t*>(address);
  const Call call(Site(static_cast<const char*>(return_address) - 1, 0), Id<0>("a pointer"));
  const bool local = Range{reinterpret_cast<uintptr_t>(core->local), room_for(Memory::ub)}.holds(address);
  if (!local && !allocation_at(pointer) && (Range{reinterpret_cast<uintptr_t>(machine.host_stack), 64 << 10}.holds(address) || is_static_data(address))) return;
  Issue issue(core->site, core->api, PIPE_S);
  core->instruction.raw_pointer = std::ranges::find(core->references, pointer) == std::end(core->references);
  if (local) {
    const Local ub = whole_ub(address);
    return store ? mark(writable(ub, 0, bytes), bytes, 0) : prepare_local_load(readable(ub, 0, bytes), bytes);
  }
  const Global element = {pointer, address < 4096 ? nullptr : pointer};
  if (!store) return prepare_global_load(element, bytes);
  write_global(access(Burst::write, element, 0, bytes), pointer, nullptr, bytes, 0);
}

[[gnu::always_inline]] inline void on_pointer(uintptr_t address, uint64_t bytes, bool store) {
  if (!core || address - reinterpret_cast<uintptr_t>(core->stack) < kStackBytes) return;
  if (bytes > 0 && address - reinterpret_cast<uintptr_t>(core) >= sizeof(Core)) check_pointer(address, bytes, store, __builtin_return_address(0));
}

}  // namespace

uint8_t* local_element(Site site, const Local& tensor, int32_t index, uint32_t size) {
  Issue issue(site, "operator()", PIPE_S);
  core->instruction.is_reference = true;
  return static_cast<uint8_t*>(refer_to(core->local + access_element(Burst::reference, tensor, index, size)));
}

void* refer_to(const void* element) {
  core->references[core->references_made++ % std::size(core->references)] = element;
  return const_cast<void*>(element);
}

void get_value(Site site, const Local& tensor, int32_t index, void* value, uint32_t size) {
  if (on_cube_core()) return static_cast<void>(memset(value, 0, size));
  Issue issue(site, "GetValue", PIPE_S);
  const uint32_t address = access_element(Burst::read, tensor, index, size);
  prepare_local_load(address, size);
  memcpy(value, core->local + address, size);
}

void set_value(Site site, const Local& tensor, int32_t index, const void* value, uint32_t size) {
  if (on_cube_core()) return;
  Issue issue(site, "SetValue", PIPE_S);
  const uint32_t address = access_element(Burst::write, tensor, index, size);
  memcpy(core->local + address, value, size);
  mark(address, size, 0);
}

void get_value(Site site, const Global& tensor, uint64_t index, void* value, uint32_t size) {
  Issue issue(site, "GetValue", PIPE_S);
  const Global element = global_element(tensor, index, size);
  prepare_global_load(element, size);
  memcpy(value, element.address, size);
}

void set_value(Site site, const Global& tensor, uint64_t index, const void* value, uint32_t size) {
  Issue issue(site, "SetValue", PIPE_S);
  const Global element = global_element(tensor, index, size);
  write_global(access(Burst::write, element, 0, size), element.address, static_cast<const uint8_t*>(value), size, 0);
}

// With -fsanitize=kernel-address, g++ calls these before each access through a pointer.
extern "C" {
#define OPDEV_HOOKS(bytes)                                                                                        \
  OPDEV_EXPORT void __asan_load##bytes##_noabort(void* address) { on_pointer(uintptr_t(address), bytes, false); } \
  OPDEV_EXPORT void __asan_store##bytes##_noabort(void* address) { on_pointer(uintptr_t(address), bytes, true); }
OPDEV_HOOKS(1)
OPDEV_HOOKS(2)
OPDEV_HOOKS(4)
OPDEV_HOOKS(8)
OPDEV_HOOKS(16)
OPDEV_EXPORT void __asan_loadN_noabort(void* address, long bytes) { on_pointer(uintptr_t(address), bytes, false); }
OPDEV_EXPORT void __asan_storeN_noabort(void* address, long bytes) { on_pointer(uintptr_t(address), bytes, true); }
OPDEV_EXPORT void __asan_handle_no_return() {}
OPDEV_EXPORT void __asan_before_dynamic_init(const void*) {}
OPDEV_EXPORT void __asan_after_dynamic_init() {}
}

}  // namespace opdev::emulation
