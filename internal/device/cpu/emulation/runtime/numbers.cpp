#include "numbers.h"

#include <cmath>
#include <cstdio>
#include <cstring>

// The conversions are free of branches so that they vectorise, with wider vectors where there are any.
#ifdef __x86_64__
#include <immintrin.h>
#define OPDEV_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define OPDEV_WIDE
#endif

namespace opdev::emulation {
namespace {

[[gnu::always_inline]] inline uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }
[[gnu::always_inline]] inline float float_of(uint32_t bits) { return __builtin_bit_cast(float, bits); }

constexpr bool is_nearest(Rounding mode) { return mode == Rounding::CAST_NONE || mode == Rounding::CAST_RINT; }

// Each format converts magnitudes: the sign is dealt with outside.
struct Half {
  [[gnu::always_inline]] static float value(uint32_t code) {
    const uint32_t subnormal = bits_of(static_cast<float>(static_cast<int32_t>(code)) * 0x1p-24f);
    const uint32_t normal = (code << 13) + (code >= 0x7C00 ? 224u << 23 : 112u << 23);
    return float_of(code < 0x400 ? subnormal : normal);
  }
  [[gnu::always_inline]] static uint32_t nearest(uint32_t bits) {
    // Adding one half leaves a subnormal's digits, rounded, at the bottom of the sum.
    const uint32_t subnormal = bits_of(float_of(bits) + 0.5f) - bits_of(0.5f);
    const uint32_t normal = (bits - (112u << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
    const uint32_t beyond = bits > 0x7F800000 ? 0x7E00 : 0x7C00;
    return bits < bits_of(0x1p-14f) ? subnormal : bits < bits_of(65536.0f) ? normal : beyond;
  }
};

struct Bfloat {
  [[gnu::always_inline]] static float value(uint32_t code) { return float_of(code << 16); }
  [[gnu::always_inline]] static uint32_t nearest(uint32_t bits) { return bits > 0x7F800000 ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16; }
};

template <typename Format>
[[gnu::always_inline]] inline void widen_all(const uint16_t* __restrict from, float* __restrict to, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = float_of(bits_of(Format::value(from[i] & 0x7FFF)) | (from[i] & 0x8000u) << 16);
}

template <typename Format>
[[gnu::always_inline]] inline void narrow_all(const float* __restrict from, uint16_t* __restrict to, size_t count, Rounding mode) {
  using enum Rounding;
  if (is_nearest(mode)) {
    for (size_t i = 0; i < count; i++) to[i] = Format::nearest(bits_of(from[i]) & 0x7FFFFFFF) | (bits_of(from[i]) >> 16 & 0x8000);
    return;
  }
  // The other modes choose between the two neighbours of an inexact value.
  const uint32_t up_if_positive = mode == CAST_CEIL, up_if_negative = mode == CAST_FLOOR, to_odd = mode == CAST_ODD, ties_away = mode == CAST_ROUND;
  for (size_t i = 0; i < count; i++) {
    const uint32_t bits = bits_of(from[i]) & 0x7FFFFFFF, negative = bits_of(from[i]) >> 31;
    const float magnitude = float_of(bits);
    const uint32_t nearest = Format::nearest(bits);
    const uint32_t below = nearest - (Format::value(nearest) > magnitude);
    const uint32_t inexact = Format::value(below) < magnitude;
    const uint32_t tie = magnitude - Format::value(below) == Format::value(below + 1) - magnitude;
    const uint32_t up = (up_if_positive & ~negative) | (up_if_negative & negative) | (to_odd & ~below) | (ties_away & (tie | (nearest - below)));
    to[i] = (below + (up & inexact)) | negative << 15;
  }
}

OPDEV_WIDE void widen_halves(const uint16_t* from, float* to, size_t count) { widen_all<Half>(from, to, count); }
OPDEV_WIDE void widen_bfloats(const uint16_t* from, float* to, size_t count) { widen_all<Bfloat>(from, to, count); }
OPDEV_WIDE void narrow_to_halves(const float* from, uint16_t* to, size_t count, Rounding mode) { narrow_all<Half>(from, to, count, mode); }
OPDEV_WIDE void narrow_to_bfloats(const float* from, uint16_t* to, size_t count, Rounding mode) { narrow_all<Bfloat>(from, to, count, mode); }

#ifdef __x86_64__
// Most processors convert halves themselves, several times as fast.
bool has_f16c() { return __builtin_cpu_supports("f16c"); }

[[gnu::target("f16c")]] void widen_by_f16c(const uint16_t* from, float* to, size_t count) {
  size_t i = 0;
  for (; i + 8 <= count; i += 8) _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
  for (; i < count; i++) to[i] = _cvtsh_ss(from[i]);
}

[[gnu::target("f16c")]] void narrow_by_f16c(const float* from, uint16_t* to, size_t count) {
  size_t i = 0;
  for (; i + 8 <= count; i += 8) _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
  for (; i < count; i++) to[i] = _cvtss_sh(from[i], _MM_FROUND_TO_NEAREST_INT);
}
#endif

template <typename From, typename To>
void convert(const void* from, void* to, size_t count) {
  for (size_t i = 0; i < count; i++) static_cast<To*>(to)[i] = static_cast<To>(static_cast<const From*>(from)[i]);
}

}  // namespace

Name name_of(Type type) {
  static const char* const names[] = {"int8_t",   "uint8_t", "int16_t",    "uint16_t", "int32_t", "uint32_t", "int64_t",
                                      "uint64_t", "half",    "bfloat16_t", "float",    "double",  "int4b_t"};
  return type == Type::other ? Name(Id<0>("this type")) : Name(names[static_cast<int>(type)]);
}

void require_type(Type type, Types taken) {
  if (machine.family == Family::inference || machine.family == Family::first_generation) taken &= ~set_of({Type::bf16});
  if (taken & set_of({type})) return;
  if (machine.family == Family::ascend950) not_emulated(say("%s of %s on the Ascend 950", core->api, name_of(type)));
  char list[160] = "";
  for (int i = 0, used = 0; i < static_cast<int>(Type::other); i++) {
    if (taken >> i & 1) used += snprintf(list + used, sizeof list - used, used ? ", %s" : "%s", name_of(Type(i)).text);
  }
  fail("bad-dtype", "Cast to a type that it takes, compute, and Cast back", say("%s does not take %s on this chip, only %s", core->api, name_of(type), list));
}

void widen(Type type, const void* from, float* to, size_t count) {
#ifdef __x86_64__
  if (type == Type::f16 && has_f16c()) return widen_by_f16c(static_cast<const uint16_t*>(from), to, count);
#endif
  if (type == Type::f16) return widen_halves(static_cast<const uint16_t*>(from), to, count);
  if (type == Type::bf16) return widen_bfloats(static_cast<const uint16_t*>(from), to, count);
  memcpy(to, from, count * sizeof(float));
}

void narrow(Type type, const float* from, void* to, size_t count, Rounding mode) {
#ifdef __x86_64__
  if (type == Type::f16 && is_nearest(mode) && has_f16c()) return narrow_by_f16c(from, static_cast<uint16_t*>(to), count);
#endif
  if (type == Type::f16) return narrow_to_halves(from, static_cast<uint16_t*>(to), count, mode);
  if (type == Type::bf16) return narrow_to_bfloats(from, static_cast<uint16_t*>(to), count, mode);
  memcpy(to, from, count * sizeof(float));
}

// A float type is taken for the unsigned integer of its size.
void widen(Type type, const void* from, int64_t* to, size_t count) {
  if (type == Type::i8) return convert<int8_t, int64_t>(from, to, count);
  if (type == Type::i16) return convert<int16_t, int64_t>(from, to, count);
  if (type == Type::i32) return convert<int32_t, int64_t>(from, to, count);
  switch (size_of(type)) {
    case 1: return convert<uint8_t, int64_t>(from, to, count);
    case 2: return convert<uint16_t, int64_t>(from, to, count);
    case 4: return convert<uint32_t, int64_t>(from, to, count);
    default: return convert<int64_t, int64_t>(from, to, count);
  }
}

void narrow(Type type, const int64_t* from, void* to, size_t count) {
  switch (size_of(type)) {
    case 1: return convert<int64_t, uint8_t>(from, to, count);
    case 2: return convert<int64_t, uint16_t>(from, to, count);
    case 4: return convert<int64_t, uint32_t>(from, to, count);
    default: return convert<int64_t, int64_t>(from, to, count);
  }
}

double read_number(Type type, const void* from) {
  int64_t integer;
  float real;
  if (is_integer(type)) return widen(type, from, &integer, 1), static_cast<double>(integer);
  return widen(type, from, &real, 1), real;
}

void write_number(Type type, double value, void* to) {
  if (is_integer(type)) {
    const int64_t integer = static_cast<int64_t>(value);
    return narrow(type, &integer, to, 1);
  }
  const float real = static_cast<float>(value);
  narrow(type, &real, to, 1);
}

double rounded(Type type, double value) {
  if (type == Type::f32) return static_cast<float>(value);
  uint64_t stored;
  write_number(type, value, &stored);
  return read_number(type, &stored);
}

double fold(Fold how, double a, double b) {
  switch (how) {
    case Fold::max: return b > a || b != b ? b : a;
    case Fold::min: return b < a || b != b ? b : a;
    case Fold::product: return a * b;
    default: return a + b;
  }
}

}  // namespace opdev::emulation
