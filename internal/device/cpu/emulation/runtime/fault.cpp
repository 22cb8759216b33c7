#include "fault.h"

#include <execinfo.h>

#include <cstdarg>
#include <cstdio>

#include "core.h"

namespace opdev::emulation {

Report report;

void Report::describe(const char* fault_kind, const char* fault_remedy, const char* format, ...) {
  kind = fault_kind;
  remedy = fault_remedy;
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
}

void fail(const char* kind, const char* remedy, const char* format, ...) {
  report.kind = kind;
  report.remedy = remedy;
  va_list values;
  va_start(values, format);
  vsnprintf(report.message, sizeof report.message, format, values);
  va_end(values);
  report.site = core->site;
  report.core = core->index();
  if (report.site.line == 0) report.frame_count = backtrace(report.frames, sizeof report.frames / sizeof(void*));
  abandon_launch();
}

void not_emulated(const char* format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(report.api, sizeof report.api, format, values);
  va_end(values);
  fail("unsupported", "run this operator on an NPU", "the CPU device does not emulate %s", report.api);
}

void fail_out_of_range(const char* parameter, int64_t value, int64_t least, int64_t most) {
  fail("bad-parameter", "keep the parameter in range, splitting the work into several calls if need be",
       "%s is given %s %ld, outside the range %ld to %ld", core->api, parameter, value, least, most);
}

void unsupported(Site site, const char* api) {
  Call call(site, api);
  not_emulated("%s", api);
}

void assertion_failed(Site site, const char* condition) {
  Call call(site, "assert");
  fail("assertion", "check the tiling and the inputs against what the kernel asserts", "the kernel stopped itself: %s", condition);
}

const Fault* publish(const Report& found) {
  static Report kept;
  static Place place;
  static Fault fault;
  if (!found.kind) return nullptr;
  kept = found;
  place = place_of(kept.site);
  if (place.line == 0) place = kernel_place(kept.frames, kept.frame_count);
  fault = {kept.kind, kept.message, kept.remedy, kept.api, place.file, place.line, kept.core};
  return &fault;
}

}  // namespace opdev::emulation
