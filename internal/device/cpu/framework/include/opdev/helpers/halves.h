// The 16-bit floating-point types of CANN's own operator libraries, for hosts that put such a number into tiling data.
#pragma once

#include "opdev/half.h"

namespace Ops::Base {

struct fp16_t {
  fp16_t() = default;
  // An unsigned 16-bit number is taken for the bits.
  fp16_t(uint16_t bits) : val(bits) {}
  template <typename Number>
  fp16_t(Number number) : val(__builtin_bit_cast(uint16_t, static_cast<::half>(number))) {}
  operator float() const { return __builtin_bit_cast(::half, val); }
  float toFloat() const { return *this; }

  uint16_t val = 0;
};

struct bfloat16 {
  bfloat16(float number = 0) : value(::bfloat16_t(number).bits) {}
  operator float() const { return __builtin_bit_cast(float, uint32_t{value} << 16); }

  uint16_t value;
};

}  // namespace Ops::Base
