// What a compiled kernel of an OpDef operator gives the framework's runtime, from its function opdev_entry.
#pragma once

#include <cstddef>
#include <cstdint>

namespace opdev::framework {

struct Entry {
  // kernel is null where the template is not built for the tiling key.
  const void* kernel = nullptr;
  size_t parameters = 0;
  void (*call)(const void* kernel, uint8_t* const* arguments) = nullptr;
  // The keys that the source asks for with TILING_KEY_IS. They tell nothing where it also reads the key in another way.
  const uint64_t* keys = nullptr;
  size_t key_count = 0;
  bool any_key = false;
};

}  // namespace opdev::framework
