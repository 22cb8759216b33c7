#include "opdev/message.h"

#include <cstdio>
#include <cstring>

namespace opdev::emulation {
namespace {

constexpr int kLongestText = 900;

template <typename Value>
Message printed(const char* format, Value value) {
  char text[32];
  snprintf(text, sizeof text, format, value);
  return text;
}

}  // namespace

Message::Message(const char* verbatim) {
  char* end = stpcpy(json, "\"");
  for (; *verbatim && end - json < kLongestText; verbatim++) {
    const unsigned char letter = *verbatim;
    end += sprintf(end, letter < ' ' || letter == '"' || letter == '\\' ? "\\u%04x" : "%c", letter);
  }
  strcpy(end, "\"");
}

Message::Message(const void* address) : Message(printed("%p", address)) {}
Message::Message(double number) : Message(printed("%g", number)) {}
Message Message::decimal(int64_t number) { return printed("%ld", number); }

Message::Message(const char* id, std::initializer_list<Message> arguments) {
  char* end = stpcpy(stpcpy(stpcpy(json, "{\"id\":"), Message(id).json), ",\"args\":[");
  for (const Message& argument : arguments) {
    // One that is too long is left out whole, so that the rest is still JSON.
    const bool fits = end - json + strlen(argument.json) + 8 * arguments.size() < sizeof json;
    end = stpcpy(stpcpy(end, &argument == arguments.begin() ? "" : ","), fits ? argument.json : "\"...\"");
  }
  strcpy(end, "]}");
}

}  // namespace opdev::emulation
