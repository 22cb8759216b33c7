// What the emulator and the host runtime say: an ID and its arguments, which Go's package message puts into words.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

namespace opdev::emulation {

// Message is {"id": ..., "args": [...]}, or a string for what is verbatim. It is plain data, so a signal handler may make one.
struct __attribute__((visibility("default"))) Message {
  Message(const char* verbatim = "");
  Message(const void* address);
  Message(double);
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Message(Integer number) : Message(decimal(number)) {}
  Message(const char* id, std::initializer_list<Message> arguments);

  char json[2048];

 private:
  static Message decimal(int64_t);
};

// Id is the English wording, a constant and a whole phrase. It compiles only with one %s for each argument.
template <int arguments>
struct Id {
  consteval Id(const char* text) : text(text) {
    int places = 0;
    for (const char* at = text; *at; at++) places += at[0] == '%' && at[1] == 's';
    if (places != arguments) __builtin_trap();
  }
  const char* text;
};

template <typename... Arguments>
[[gnu::cold, gnu::noinline]] Message say(Id<sizeof...(Arguments)> id, Arguments... arguments) {
  return Message(id.text, {arguments...});
}

}  // namespace opdev::emulation
