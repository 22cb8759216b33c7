// Knows the extent of every tensor, so that a bare pointer in a launch can be traced to one.
#pragma once

#include <cstddef>

#include "opdev/host.h"
#include "opdev/launch.h"

namespace opdev::host::memory {

// Between begin_call and end_call PyTorch's allocations are tracked, and start out as NaNs.
void begin_call();
void end_call();

// borrow adds memory that was allocated elsewhere, until end_call.
void borrow(void* data, size_t bytes);

// before_launch declares to the emulator all that a kernel may reach; after_launch notes what it left undefined.
void before_launch(const Argument* arguments, size_t count);
void after_launch();

// first_undefined explains the undefined bytes in the allocation that holds `output`, or else in another one.
// It returns null when there are none.
const emulation::Fault* first_undefined(const void* output);

// reachable_bytes is the size of all that the last launch could reach.
size_t reachable_bytes();

}  // namespace opdev::host::memory
