// The rounding that CANN's own operator libraries share. A divisor of zero is no error there.
#pragma once

#include "opdev/framework.h"

namespace opdev::framework {

template <typename T>
using Integer = std::enable_if_t<std::is_integral_v<T>, T>;

}  // namespace opdev::framework

namespace Ops::Base {

template <typename T>
opdev::framework::Integer<T> FloorDiv(T value, T divisor) {
  return divisor ? value / divisor : value;
}

template <typename T>
opdev::framework::Integer<T> CeilDiv(T value, T divisor) {
  const bool rounds_up = divisor && value % divisor && (value < 0) == (divisor < 0);
  return Base::FloorDiv(value, divisor) + rounds_up;
}

template <typename T>
opdev::framework::Integer<T> FloorAlign(T value, T unit) {
  return Base::FloorDiv(value, unit) * unit;
}

template <typename T>
opdev::framework::Integer<T> CeilAlign(T value, T unit) {
  T aligned;
  return __builtin_mul_overflow(Base::CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <typename T>
bool IsFloatEqual(T a, T b) {
  return a == b || std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

}  // namespace Ops::Base
