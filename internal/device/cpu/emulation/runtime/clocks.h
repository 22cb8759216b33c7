// Happens-before, as vector clocks: what each pipe of a core can rely on having ended, in its own core and in others.
#pragma once

#include "history.h"
#include "stream.h"

namespace opdev::emulation::races {

// Clock has a tick for each pipe.
class Clock {
 public:
  uint64_t& operator[](pipe_t pipe) { return ticks_[index_of(pipe)]; }
  uint64_t operator[](pipe_t pipe) const { return ticks_[index_of(pipe)]; }
  void join(const Clock& other) {
    for (int i = 0; i < kPipes; i++) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
  }

  static constexpr int kPipes = 7;
  static int index_of(pipe_t pipe) { return std::min<int>(pipe, kPipes - 1); }

 private:
  uint64_t ticks_[kPipes] = {};
};

// Progress is how far a core had got when it signalled.
struct Progress {
  Clock issued, ended;
  uint64_t flushed = 0;  // the scalar tick at which it last wrote back its whole data cache
};

// Order is one core's clocks.
class Order {
 public:
  explicit Order(uint16_t core) : core_(core) {}

  uint64_t issue(pipe_t pipe) { return ++issued_[pipe]; }
  uint64_t issued(pipe_t pipe) const { return issued_[pipe]; }
  uint16_t phase() const { return phase_; }
  uint64_t flushed() const { return flushed_; }

  void add(Edge);
  void add(Sync);

  // has_ended says whether an access of this core's is over before a pipe starts its next instruction.
  bool has_ended(const Access& earlier, pipe_t pipe) const { return earlier.tick <= known_[Clock::index_of(pipe)][earlier.pipe()]; }
  // ended_before is the last tick of another pipe that is over before a pipe starts its next instruction.
  uint64_t ended_before(pipe_t pipe, pipe_t other) const { return known_[Clock::index_of(pipe)][other]; }
  const Progress& progress_of(uint16_t other) const;

  // forget_signals begins a run.
  static void forget_signals();

  using News = std::vector<Progress>;  // by core

 private:
  // An event has been set, by a flag or a queue, and not yet waited for.
  struct Event {
    Event(Sync by, const Clock& clock) : by(by), clock(clock) {}

    Sync by;
    Clock clock;
  };

  Clock set(pipe_t) const;
  void wait(pipe_t, const Clock&);
  void wait_for(Sync::Kind setter, const Sync& waiter);
  void tell(News&, pipe_t);

  uint16_t core_, phase_ = 0;
  Clock issued_, known_[Clock::kPipes];
  uint64_t flushed_ = 0;
  std::vector<Event> events_;
  News others_;
};

}  // namespace opdev::emulation::races
