// The 16-bit floating-point types of kernel code.
#pragma once

#include <cstdint>

#ifdef __aarch64__
using half = __fp16;
#else
using half = _Float16;
#endif

struct bfloat16_t {
  uint16_t bits;

  bfloat16_t() = default;
  constexpr bfloat16_t(float value) : bits(nearest(value)) {}
  constexpr operator float() const { return __builtin_bit_cast(float, uint32_t{bits} << 16); }

 private:
  static constexpr uint16_t nearest(float value) {
    const uint32_t wide = __builtin_bit_cast(uint32_t, value);
    return static_cast<uint16_t>(value != value ? 0x7FFF : (wide + 0x7FFF + (wide >> 16 & 1)) >> 16);
  }
};
