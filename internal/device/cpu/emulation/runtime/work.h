// The observer that counts the work of a launch: what each core and each line gives to the pipes.
#pragma once

#include <deque>
#include <string>

#include "stream.h"

namespace opdev::emulation::work {

// Tally is what some instructions of one pipe come to. As JSON, these types are those of worker.Launch in Go.
struct Tally {
  uint64_t calls = 0;
  uint64_t amount = 0;             // bytes of a copy, repeats on V, and products of two fractals on M
  uint64_t pieces = 0, spans = 0;  // unbroken ranges of global memory, and the 512-byte lines that each reaches
  uint64_t clashes = 0;            // turns that V waits for a bank
};

// Overlapping counts the instructions of a pipe that may run while a load does.
struct Overlapping {
  uint64_t count = 0, up_to_tick = 0;
};

inline constexpr int kPipes = 11;

// Seat is a core of the chip, which the blocks of a large launch take in turn.
struct Seat {
  bool is_cube = false;
  Tally pipes[kPipes];
  uint64_t barriers = 0;
  bool meets_others = false;
  Overlapping computing, storing;
  uint64_t path = 0;  // a hash of the addresses of its loads, in order
  uint64_t top = 0;   // of what it has written in UB
  std::vector<Buffer> buffers;
};

inline constexpr uint64_t kSpanBytes = 512;

// Span is what has happened to that many bytes of global memory.
struct Span {
  uint32_t reader = 0;                               // the last
  uint16_t read = 0, read_by_last = 0, written = 0;  // a bit for each block
};

// Traffic is that of one allocation.
struct Traffic {
  const Region* region;
  std::vector<Span> spans;
  bool stored_first;
  uint64_t read = 0, written = 0;
};

// Line is a place in the kernel, with one pipe and one allocation.
struct Line {
  Site site;
  pipe_t pipe;
  const Region* region;
  Name api;
  bool is_modelled;
  Tally tally = {};
  // The bytes that a core has loaded before; and for each of those, the KiB that it has loaded since.
  uint64_t again = 0, since = 0;
  // The copies that go on from the last, or step as it did: one copy could have done both.
  uint64_t regular = 0;
  uint64_t still = 0;  // those that reach the same bytes as the last
  int64_t last_end = 0, last_step = 0;
};

std::string as_json(const std::vector<Seat>&, const std::deque<Line>&, const std::deque<Traffic>&);

// Whether launches are counted, and whether the run in progress is.
[[gnu::visibility("hidden")]] inline bool is_wanted = false, is_counting = false;

// bank_clashes counts the turns for which an instruction waits, since its blocks lie in one bank of UB or in one group of banks.
uint64_t bank_clashes(uint64_t repeats, const Operand& dst, const Operand& a, const Operand& b);

// end_launch keeps the counts of the last run that was counted.
void end_launch();

// on_run adds the other functions of this observer to the lists, for a run that is counted.
void on_run();

}  // namespace opdev::emulation::work
