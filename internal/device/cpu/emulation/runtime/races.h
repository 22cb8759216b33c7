// The observer that finds two accesses to the same bytes with nothing to order them.
#pragma once

#include "stream.h"

namespace opdev::emulation::races {

// A quick look takes every write for a change and keeps no places. It ends the run at the first sign of a race.
// A close look tells races from writes that change nothing, and reports them.
enum class Look { none, quick, close };

// How runs are watched.
[[gnu::visibility("hidden")]] inline Look looking = Look::none;

class Order;
// The order of the core that has last issued an instruction, in a run that is looked at.
[[gnu::visibility("hidden")]] inline const Order* order_in_progress;

// need_close_look ends the run if it is a quick look.
void need_close_look();
// suspected says whether a quick look has ended the run.
bool suspected();
// between_cores is the first race between cores that nothing orders at all, if its kind is set. Polling a flag
// looks the same, and so does padding that is read and never used: only a run in another order can tell.
const Report& between_cores();

void on_run();
void on_burst(const Burst&);
void on_instruction(const Instruction&);
void on_sync(Sync);

}  // namespace opdev::emulation::races
