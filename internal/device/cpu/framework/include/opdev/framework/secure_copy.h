// The bounded copies of the securec library.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

using errno_t = int;
#define EOK 0

inline errno_t memmove_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (!to || !from) return EINVAL;
  if (capacity == 0 || bytes > capacity) return ERANGE;
  std::memmove(to, from, bytes);
  return EOK;
}

inline errno_t memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) { return memmove_s(to, capacity, from, bytes); }
inline errno_t strcpy_s(char* to, size_t capacity, const char* from) { return memmove_s(to, capacity, from, std::strlen(from) + 1); }

inline errno_t strcat_s(char* to, size_t capacity, const char* from) {
  const size_t used = strnlen(to, capacity);
  return strcpy_s(to + used, capacity - used, from);
}

inline errno_t memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (!to) return EINVAL;
  std::memset(to, value, bytes < capacity ? bytes : capacity);
  return capacity == 0 || bytes > capacity ? ERANGE : EOK;
}

inline int vsnprintf_s(char* to, size_t capacity, size_t most, const char* format, va_list values) {
  const size_t room = most < capacity ? most + 1 : capacity;
  const int length = std::vsnprintf(to, room, format, values);
  return static_cast<size_t>(length) < room ? length : -1;
}

inline int snprintf_s(char* to, size_t capacity, size_t most, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int length = vsnprintf_s(to, capacity, most, format, values);
  va_end(values);
  return length;
}

template <typename... Values>
int sprintf_s(char* to, size_t capacity, const char* format, Values... values) {
  return snprintf_s(to, capacity, capacity, format, values...);
}
