// Writes the counts of a launch as JSON.
#include <bit>

#include "work.h"

namespace opdev::emulation::work {
namespace {

// Finding the line of a pointer's access takes a process, which only a frequent one is worth.
constexpr uint64_t kFrequent = 4096;

std::string value(uint64_t number) { return std::to_string(number); }
std::string value(bool is_so) { return is_so ? "true" : "false"; }
std::string value(const Message& said) { return said.json; }
std::string value(std::string json) { return json; }

struct Field {
  Field(const char* key, const auto& content) : text(std::string("\"") + key + "\":" + value(content)) {}
  std::string text;
};

// list joins what `spell` gives for each item, unless that is empty.
std::string list(const char* brackets, const auto& items, auto spell) {
  std::string text;
  for (const auto& item : items) {
    if (const std::string part = spell(item); !part.empty()) text += (text.empty() ? "" : ",") + part;
  }
  return brackets[0] + text + brackets[1];
}

std::string object(std::initializer_list<Field> fields) {
  return list("{}", fields, [](const Field& field) { return field.text; });
}

std::string spelt(const Tally& tally) {
  return object({{"calls", tally.calls}, {"amount", tally.amount}, {"pieces", tally.pieces}, {"spans", tally.spans}, {"clashes", tally.clashes}});
}

std::string spelt(const Place& place) { return object({{"path", Message(place.file)}, {"line", uint64_t{place.line}}}); }

std::string spelt(const Seat& seat) {
  const std::string pipes =
      list("{}", seat.pipes, [&](const Tally& tally) { return tally.calls ? Field(name_of(pipe_t(&tally - seat.pipes)), spelt(tally)).text : ""; });
  return object({{"cube", seat.is_cube},
                 {"pipes", pipes},
                 {"barriers", seat.barriers},
                 {"computing_beside", seat.computing.count},
                 {"storing_beside", seat.storing.count},
                 {"path", seat.path}});
}

std::string spelt(const Line& line, const std::deque<Traffic>& traffic) {
  const bool is_placed = line.site.line != 0 || line.tally.calls >= kFrequent;
  const uint64_t tensor = line.region ? std::ranges::find(traffic, line.region, &Traffic::region) - traffic.begin() + 1 : 0;
  return object({{"place", spelt(is_placed ? place_of(line.site) : Place{})},
                 {"api", Message(line.api)},
                 {"pipe", Message(name_of(line.pipe))},
                 {"modelled", line.is_modelled},
                 {"tensor", tensor},
                 {"tally", spelt(line.tally)},
                 {"again", line.again},
                 {"since", line.since},
                 {"regular", line.regular},
                 {"still", line.still}});
}

std::string spelt(const Traffic& of) {
  const auto distinct = [&](uint16_t Span::* blocks) {
    uint64_t count = 0;
    for (const Span& span : of.spans) count += span.*blocks == 0 ? 0 : span.*blocks == UINT16_MAX ? kSpanBytes / kBlock : std::popcount(span.*blocks);
    return std::min(count * kBlock, of.region->bytes);
  };
  return object({{"name", of.region->name},
                 {"uncached", of.region->bypasses_cache},
                 {"stored_first", of.stored_first},
                 {"read", of.read},
                 {"written", of.written},
                 {"distinct_read", distinct(&Span::read)},
                 {"distinct_written", std::min(distinct(&Span::written), of.written)}});
}

std::string spelt(const Buffer& buffer) {
  if (memory_at(buffer.begin) != Memory::ub) return "";
  return object({{"place", spelt(place_of(buffer.dealt))}, {"start", uint64_t{buffer.begin}}, {"bytes", uint64_t{buffer.end - buffer.begin}}});
}

}  // namespace

std::string as_json(const std::vector<Seat>& seats, const std::deque<Line>& lines, const std::deque<Traffic>& traffic) {
  const auto each = [](const auto& item) { return spelt(item); };
  const Seat& fullest = *std::ranges::max_element(seats, {}, &Seat::top);
  return object({{"blocks", uint64_t{machine.launch.block_dim}},
                 {"cores", list("[]", seats, each)},
                 {"lines", list("[]", lines, [&](const Line& line) { return spelt(line, traffic); })},
                 {"tensors", list("[]", traffic, each)},
                 {"meets_others", std::ranges::any_of(seats, &Seat::meets_others)},
                 {"ub", fullest.top},
                 {"buffers", list("[]", fullest.buffers, each)}});
}

}  // namespace opdev::emulation::work
