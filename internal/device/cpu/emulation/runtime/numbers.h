// Element types, and conversion between them and the types that the runtime computes in.
#pragma once

#include <initializer_list>

#include "core.h"

namespace opdev::emulation {

constexpr uint32_t size_of(Type type) {
  constexpr uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 1};
  return sizes[static_cast<int>(type)];
}
constexpr bool is_integer(Type type) { return type <= Type::u64; }
Name name_of(Type);

using Types = uint32_t;
constexpr Types set_of(std::initializer_list<Type> types) {
  Types set = 0;
  for (const Type type : types) set |= 1u << static_cast<int>(type);
  return set;
}
inline constexpr Types kFloats = set_of({Type::f16, Type::f32});
inline constexpr Types kSigned = set_of({Type::i16, Type::i32});
inline constexpr Types kIntegers = kSigned | set_of({Type::u16, Type::u32});
inline constexpr Types kMovable = kFloats | kIntegers | set_of({Type::bf16});

// require_type fails unless the call takes the type. `taken` is what the Atlas A2 and A3 take.
void require_type(Type, Types taken);

// These four convert whole arrays. Narrowing rounds floats to nearest even and wraps integers.
void widen(Type, const void* from, float* to, size_t count);
void narrow(Type, const float* from, void* to, size_t count, Rounding = Rounding::CAST_RINT);
void widen(Type, const void* from, int64_t* to, size_t count);
void narrow(Type, const int64_t* from, void* to, size_t count);

double read_number(Type, const void*);
void write_number(Type, double, void*);
// rounded is the value that a result has once it is stored in the type.
double rounded(Type, double);

// fold combines two values. A NaN wins in max and min.
double fold(Fold, double a, double b);

}  // namespace opdev::emulation
