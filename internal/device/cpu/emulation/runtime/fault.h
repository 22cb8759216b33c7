// How the runtime stops a launch and says why.
#pragma once

#include "opdev/launch.h"
#include "opdev/machine.h"

namespace opdev::emulation {

// Name is what a message calls something: a name in the kernel API, which is verbatim, or a phrase.
struct Name {
  constexpr Name(const char* verbatim) : text(verbatim) {}
  constexpr Name(Id<0> phrase) : text(phrase.text), is_phrase(true) {}
  operator Message() const { return is_phrase ? Message(text, {}) : Message(text); }
  bool operator==(const Name&) const = default;

  const char* text;
  bool is_phrase = false;
};

// Report owns the text of a Fault. It is plain data because a failing core never unwinds.
struct Report {
  const char* kind = nullptr;
  Message remedy, message;
  Site site{nullptr, 0};
  int32_t core = -1;
  void* frames[32];  // the stack, when the site is not known
  int frame_count = 0;

  void describe(const char* kind, Id<0> remedy, const Message&);
};

// The report of the launch in progress.
extern Report report;

// These end the launch, blaming the call that the current core is in.
[[noreturn, gnu::cold]] void fail(const char* kind, Id<0> remedy, const Message&);
[[noreturn, gnu::cold]] void not_emulated(const Message& what);
[[noreturn, gnu::cold]] void fail_out_of_range(Id<1> parameter, int64_t value, int64_t least, int64_t most);

// hazard notes something that the chip lets pass, blaming the same call. `describe` runs only the first time.
[[gnu::cold]] bool is_new_hazard(const char* kind);
[[gnu::cold]] void add_hazard(const char* kind, Id<0> remedy, const Message&);

template <typename Describe>
void hazard(const char* kind, Id<0> remedy, Describe describe) {
  if (is_new_hazard(kind)) add_hazard(kind, remedy, describe());
}

inline void require_range(Id<1> parameter, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) fail_out_of_range(parameter, value, least, most);
}

// publish turns a report into what the host sees.
const Fault* publish(const Report&);

struct Place {
  char file[sizeof Fault::file] = "";
  uint32_t line = 0;
};
Place place_of(Site);
// kernel_place finds the innermost frame that is the kernel's own code.
Place kernel_place(void* const* frames, int count);

}  // namespace opdev::emulation
