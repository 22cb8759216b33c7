#include <execinfo.h>

#include <cstring>
#include <utility>

#include "global_memory.h"
#include "races.h"
#include "undefined.h"
#include "work.h"

namespace opdev::emulation {
namespace {

constexpr uint32_t kMostBlocks = 65535;

Family family_of(const char* name) {
  if (strcmp(name, "950") == 0) return Family::ascend950;
  if (strcmp(name, "310P") == 0) return Family::inference;
  if (strcmp(name, "910A") == 0) return Family::first_generation;
  return Family::atlas;
}

void run_with(uint8_t pattern, void (*entry)(void*), void* arguments) {
  while (true) {
    report = {};
    undefined_scalars = {pattern};
    run_cores(entry, arguments);
    if (!std::exchange(machine.starts_again, false)) return;
    undo_writes();
  }
}

// Says whether the launch just run ends otherwise when undefined scalars have other values.
bool depends_on_pattern(void (*entry)(void*), void* arguments) {
  const char* const kind = report.kind;
  const uint64_t digest = digest_of_writes();
  for (const uint8_t pattern : {0x00, 0x41}) {
    undo_writes();
    run_with(pattern, entry, arguments);
    if (kind && report.kind) return strcmp(kind, report.kind) != 0;
    if (kind || report.kind || digest != digest_of_writes()) return true;
  }
  return false;
}

// Says whether the launch just run ends otherwise when the cores go in the opposite order. If not, it leaves the same bytes.
bool depends_on_order(void (*entry)(void*), void* arguments) {
  const char* const kind = report.kind;
  const uint64_t digest = digest_of_writes();
  undo_writes();
  machine.last_block_first = true;
  run_with(0xFF, entry, arguments);
  machine.last_block_first = false;
  if (!kind && !report.kind && digest == digest_of_writes()) return false;
  // Blocks that poll for earlier ones cannot end in this order, if there are more of them than cores.
  const bool says_nothing = report.kind && (machine.out_of_time || (kind && strcmp(report.kind, kind) == 0));
  if (!says_nothing) return true;
  undo_writes();
  run_with(0xFF, entry, arguments);
  return false;
}

// Runs the launch, and again for each thing that one run cannot tell.
void run_watched(void (*entry)(void*), void* arguments) {
  races::looking = races::Look::quick;
  run_with(0xFF, entry, arguments);
  if (races::suspected()) {
    undo_writes();
    races::looking = races::Look::close;
    run_with(0xFF, entry, arguments);
  }
  races::looking = races::Look::none;

  if (const Report race = races::between_cores(); race.kind && depends_on_order(entry, arguments)) {
    report = race;
  } else if (const UndefinedScalars first = undefined_scalars; first.origin && depends_on_pattern(entry, arguments)) {
    report = {};
    report.describe("uninitialised", kUndefinedRemedy,
                    say("%s reads uninitialised memory, and what the kernel does depends on a scalar taken from it", reader_of(first.origin).api));
    report.trace = reader_of(first.origin).trace;
    report.core = first.core;
  }
}

}  // namespace

void declare_mix(Site site, Mix mix, Declared declared) {
  Call call(site, "");
  if (declared <= machine.declared) return;
  if (mix.cube > 0 && machine.launch.cube_code == CubeCode::none) not_emulated(say("the Cube unit of this chip"));
  machine.declared = declared;
  if (std::exchange(machine.mix, mix) == mix) return;
  machine.starts_again = true;
  report.kind = "unsupported";  // ends the run, and is never published
  abandon_launch();
}

const Fault* launch(const Launch& launch, void (*entry)(void*), void* arguments) {
  report = {};
  if (launch.block_dim == 0 || launch.block_dim > kMostBlocks) {
    report.describe("bad-parameter", "launch on at least one core and on no more than the chip has; return early for an empty input",
                    say("the kernel is launched with a block dimension of %s, outside the range 1 to %s", launch.block_dim, kMostBlocks));
    return publish(report);
  }
  machine.launch = launch;
  machine.family = family_of(launch.chip.family);
  machine.mix = launch.cube_code == CubeCode::multiplies ? Mix{1, 2} : Mix{0, 1};
  machine.declared = Declared::not_at_all;
  machine.launched_at = {};
  if (launch.cube_code != CubeCode::none) backtrace(machine.launched_at.frames, std::size(machine.launched_at.frames));
  machine.host_stack = static_cast<const uint8_t*>(__builtin_frame_address(0));

  begin_writes();
  run_watched(entry, arguments);
  work::end_launch();
  end_writes();
  return publish(report);
}

}  // namespace opdev::emulation
