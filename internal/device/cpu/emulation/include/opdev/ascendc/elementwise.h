// Unary, binary and scalar instructions, and Cast: each in the count form and in the mask form.
#pragma once

#include "opdev/ascendc/operands.h"

#define OPDEV_UNARY(Name)                                                                                                                          \
  OPDEV_OPERATION(Name)                                                                                                                            \
  namespace AscendC {                                                                                                                              \
  OPDEV_ADDRESSABLE(Name)                                                                                                                          \
  template <typename T>                                                                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, OPDEV_SITE) {                                                     \
    emu::elementwise(site, emu::operations::Name, emu::first(count), emu::operand(dst), emu::operand(src));                                        \
  }                                                                                                                                                \
  template <typename T, bool setMask = true>                                                                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, emu::Mask mask, int64_t repeats, const UnaryRepeatParams& strides, OPDEV_SITE) { \
    emu::elementwise(site, emu::operations::Name, mask.times(repeats, setMask), OPDEV_STRIDED(dst), OPDEV_STRIDED(src));                           \
  }                                                                                                                                                \
  }

// `Source` is the sources' element type, and what follows it the template's type parameters.
#define OPDEV_BINARY_OF(Name, Source, ...)                                                                                                     \
  OPDEV_OPERATION(Name)                                                                                                                        \
  namespace AscendC {                                                                                                                          \
  OPDEV_ADDRESSABLE(Name)                                                                                                                      \
  template <__VA_ARGS__>                                                                                                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, int64_t count, OPDEV_SITE) {          \
    emu::elementwise(site, emu::operations::Name, emu::first(count), emu::operand(dst), emu::operand(src0), emu::operand(src1));               \
  }                                                                                                                                            \
  template <__VA_ARGS__, bool setMask = true>                                                                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, emu::Mask mask, int64_t repeats,      \
            const BinaryRepeatParams& strides, OPDEV_SITE) {                                                                                   \
    emu::elementwise(site, emu::operations::Name, mask.times(repeats, setMask), OPDEV_STRIDED(dst), OPDEV_STRIDED(src0), OPDEV_STRIDED(src1)); \
  }                                                                                                                                            \
  }

#define OPDEV_WITH_SCALAR_OF(Name, Source, ...)                                                                                              \
  OPDEV_OPERATION(Name)                                                                                                                      \
  namespace AscendC {                                                                                                                        \
  OPDEV_ADDRESSABLE(Name)                                                                                                                    \
  template <__VA_ARGS__, bool setMask = true>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, emu::Scalar<Source> value, int64_t count, OPDEV_SITE) {               \
    emu::elementwise(site, emu::operations::Name, emu::first(count, setMask), emu::operand(dst), emu::operand(src), emu::scalar(value));     \
  }                                                                                                                                          \
  template <__VA_ARGS__, bool setMask = true>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, emu::Scalar<Source> value, emu::Mask mask, int64_t repeats,           \
            const UnaryRepeatParams& strides, OPDEV_SITE) {                                                                                  \
    emu::elementwise(site, emu::operations::Name, mask.times(repeats, setMask), OPDEV_STRIDED(dst), OPDEV_STRIDED(src), emu::scalar(value)); \
  }                                                                                                                                          \
  }

#define OPDEV_BINARY(Name) OPDEV_BINARY_OF(Name, T, typename T)
#define OPDEV_WITH_SCALAR(Name) OPDEV_WITH_SCALAR_OF(Name, T, typename T)

OPDEV_UNARY(Abs)
OPDEV_UNARY(Exp)
OPDEV_UNARY(Ln)
OPDEV_UNARY(Not)
OPDEV_UNARY(Reciprocal)
OPDEV_UNARY(Relu)
OPDEV_UNARY(Rsqrt)
OPDEV_UNARY(Sqrt)

OPDEV_BINARY(Add)
OPDEV_BINARY(AddRelu)
OPDEV_BINARY(And)
OPDEV_BINARY(Div)
OPDEV_BINARY(FusedMulAdd)
OPDEV_BINARY(FusedMulAddRelu)
OPDEV_BINARY(Max)
OPDEV_BINARY(Min)
OPDEV_BINARY(Mul)
OPDEV_BINARY(Or)
OPDEV_BINARY(Sub)
OPDEV_BINARY(SubRelu)
OPDEV_BINARY_OF(MulAddDst, U, typename T, typename U)

OPDEV_WITH_SCALAR(Adds)
OPDEV_WITH_SCALAR(LeakyRelu)
OPDEV_WITH_SCALAR(Maxs)
OPDEV_WITH_SCALAR(Mins)
OPDEV_WITH_SCALAR(Muls)
OPDEV_WITH_SCALAR(ShiftLeft)
OPDEV_WITH_SCALAR(ShiftRight)
OPDEV_WITH_SCALAR_OF(Axpy, U, typename T, typename U)

OPDEV_OPERATION(Copy)
OPDEV_OPERATION(Duplicate)
OPDEV_OPERATION(RoundedShiftRight)

namespace AscendC {

using RoundMode = emu::Rounding;

template <typename T, bool setMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, emu::Scalar<T> value, emu::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,
                bool round, OPDEV_SITE) {
  emu::elementwise(site, round ? emu::operations::RoundedShiftRight : emu::operations::ShiftRight, mask.times(repeats, setMask), OPDEV_STRIDED(dst),
                   OPDEV_STRIDED(src), emu::scalar(value));
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, emu::Scalar<T> value, int64_t count, OPDEV_SITE) {
  emu::elementwise(site, emu::operations::Duplicate, emu::first(count), emu::operand(dst), emu::scalar(value));
}
template <typename T, bool setMask = true>
void Duplicate(const LocalTensor<T>& dst, emu::Scalar<T> value, emu::Mask mask, int64_t repeats, uint16_t blockStride, uint8_t repeatStride, OPDEV_SITE) {
  emu::elementwise(site, emu::operations::Duplicate, mask.times(repeats, setMask), emu::operand(dst, blockStride, repeatStride), emu::scalar(value));
}

struct CopyRepeatParams {
  uint16_t dstStride = 1, srcStride = 1, dstRepeatSize = 8, srcRepeatSize = 8;
};

template <typename T, bool setMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, emu::Mask mask, int64_t repeats, const CopyRepeatParams& strides, OPDEV_SITE) {
  emu::copy_repeats(site, emu::operations::Copy, mask.times(repeats, setMask), emu::operand(dst, strides.dstStride, strides.dstRepeatSize),
                    emu::operand(src, strides.srcStride, strides.srcRepeatSize));
}

template <typename To, typename From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, int64_t count, OPDEV_SITE) {
  emu::cast(site, mode, emu::first(count), emu::operand(dst), emu::operand(src));
}
template <typename To, typename From, bool setMask = true>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode, emu::Mask mask, int64_t repeats, const UnaryRepeatParams& strides,
          OPDEV_SITE) {
  emu::cast(site, mode, mask.times(repeats, setMask), OPDEV_STRIDED(dst), OPDEV_STRIDED(src));
}
inline void SetDeqScale(half scale) { emu::set_dequantise_scale(scale); }

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, emu::Scalar<T> first, int64_t count, OPDEV_SITE) {
  emu::progression(site, "CreateVecIndex", emu::first(count), emu::operand(dst), first, 1);
}
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, emu::Scalar<T> first, emu::Mask mask, int64_t repeats, uint16_t blockStride, uint8_t repeatStride, OPDEV_SITE) {
  emu::progression(site, "CreateVecIndex", mask.times(repeats), emu::operand(dst, blockStride, repeatStride), first, 1);
}
template <typename T>
void ArithProgression(const LocalTensor<T>& dst, emu::Scalar<T> first, emu::Scalar<T> step, int64_t count, OPDEV_SITE) {
  emu::progression(site, "ArithProgression", emu::first(count), emu::operand(dst), first, step);
}
template <typename T>
void Arange(const LocalTensor<T>& dst, emu::Scalar<T> first, emu::Scalar<T> step, int64_t count, OPDEV_SITE) {
  emu::progression(site, "Arange", emu::first(count), emu::operand(dst), first, step);
}

}  // namespace AscendC

#undef OPDEV_UNARY
#undef OPDEV_BINARY
#undef OPDEV_BINARY_OF
#undef OPDEV_WITH_SCALAR
#undef OPDEV_WITH_SCALAR_OF
