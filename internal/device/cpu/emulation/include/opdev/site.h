// A place in the user's source. Host code includes this too, and is C++17.
#pragma once

#include <cstddef>

namespace opdev::emulation {

// As a default argument, here() gives the caller's place.
struct __attribute__((visibility("default"))) Site {
  const char* file;  // with line 0, a code address that is looked up only if a fault needs it
  size_t line;       // a whole word, since unoptimised code stalls on copying a narrower one that it has just stored

  [[gnu::always_inline]] constexpr explicit Site(const char* file, size_t line) : file(file), line(line) {}
  [[gnu::always_inline]] static constexpr Site here(const char* file = __builtin_FILE(), size_t line = __builtin_LINE()) { return Site(file, line); }
  bool operator==(const Site& other) const { return file == other.file && line == other.line; }
};

}  // namespace opdev::emulation

// The last parameter of every call that can fault.
#define OPDEV_SITE ::opdev::emulation::Site site = ::opdev::emulation::Site::here()
