#include "fault.h"

#include <execinfo.h>

#include <cstring>

#include "core.h"

namespace opdev::emulation {

Report report;

void Report::describe(const char* fault_kind, Id<0> fault_remedy, const Message& said) {
  kind = fault_kind;
  remedy = say(fault_remedy);
  message = said;
}

void fail(const char* kind, Id<0> remedy, const Message& said) {
  report.describe(kind, remedy, said);
  report.site = core->site;
  report.core = core->index();
  if (report.site.line == 0) report.frame_count = backtrace(report.frames, sizeof report.frames / sizeof(void*));
  abandon_launch();
}

void not_emulated(const Message& what) { fail("unsupported", kUseNpu, say(kNotEmulated, what)); }

void fail_out_of_range(Id<1> parameter, int64_t value, int64_t least, int64_t most) {
  fail("bad-parameter", "keep the parameter in range, splitting the work into several calls if need be",
       say("%s is given %s, outside the range %s to %s", core->api, say(parameter, value), least, most));
}

void unsupported(Site site, const char* id, const char* name) {
  Call call(site, "");
  not_emulated(name ? Message(id, {name}) : Message(id, {}));
}

void assertion_failed(Site site, const char* condition) {
  Call call(site, "assert");
  fail("assertion", "check the tiling and the inputs against what the kernel asserts", say("the kernel stopped itself: %s", condition));
}

const Fault* publish(const Report& found) {
  static Fault fault;
  if (!found.kind) return nullptr;
  Place place = place_of(found.site);
  if (place.line == 0) place = kernel_place(found.frames, found.frame_count);
  fault = {found.kind, found.message, found.remedy, "", place.line, found.core};
  strcpy(fault.file, place.file);
  return &fault;
}

}  // namespace opdev::emulation
