// How the runtime stops a launch and says why.
#pragma once

#include "opdev/launch.h"
#include "opdev/machine.h"

namespace opdev::emulation {

// Report owns the text of a Fault. It is plain data because a failing core never unwinds.
struct Report {
  const char* kind = nullptr;
  const char* remedy = "";
  char message[1024] = "", api[128] = "";
  Site site{nullptr, 0};
  int32_t core = -1;
  void* frames[32];  // the stack, when the site is not known
  int frame_count = 0;

  void describe(const char* kind, const char* remedy, const char* format, ...) __attribute__((format(printf, 4, 5)));
};

// The report of the launch in progress.
extern Report report;

// fail ends the launch, blaming the call that the current core is in.
[[noreturn]] void fail(const char* kind, const char* remedy, const char* format, ...) __attribute__((format(printf, 3, 4)));
[[noreturn]] void not_emulated(const char* format, ...) __attribute__((format(printf, 1, 2)));
[[noreturn]] void fail_out_of_range(const char* parameter, int64_t value, int64_t least, int64_t most);

inline void require_range(const char* parameter, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) fail_out_of_range(parameter, value, least, most);
}

// publish turns a report into what the host sees.
const Fault* publish(const Report&);

struct Place {
  char file[512] = "";
  uint32_t line = 0;
};
Place place_of(Site);
// kernel_place finds the innermost frame that is the kernel's own code.
Place kernel_place(void* const* frames, int count);

// Where is a site as a message mentions it: "add.cpp:12".
struct Where {
  explicit Where(Site);
  char text[160];
};

}  // namespace opdev::emulation
