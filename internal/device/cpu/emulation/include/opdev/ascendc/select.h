// Compare, which gives one bit a lane, and Select, which chooses by such bits.
#pragma once

#include "opdev/ascendc/operands.h"

namespace AscendC {

using CMPMODE = emu::Comparison;
using SELMODE = emu::Selection;

template <typename T, typename Bits>
void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, int64_t count, OPDEV_SITE) {
  emu::compare(site, mode, emu::first(count), &dst.local, emu::operand(src0), emu::operand(src1));
}
template <typename T, typename Bits, bool setMask = true>
void Compare(const LocalTensor<Bits>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, emu::Mask mask, int64_t repeats,
             const BinaryRepeatParams& strides, OPDEV_SITE) {
  emu::compare(site, mode, mask.times(repeats, setMask), &dst.local, OPDEV_STRIDED(src0), OPDEV_STRIDED(src1));
}
template <typename T, bool setMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, emu::Mask mask, const BinaryRepeatParams& strides, OPDEV_SITE) {
  emu::compare(site, mode, mask.times(1, setMask), nullptr, OPDEV_STRIDED(src0), OPDEV_STRIDED(src1));
}

#define OPDEV_COMPARE_SCALAR(Name)                                                                                                        \
  template <typename T, typename Bits>                                                                                                    \
  void Name(const LocalTensor<Bits>& dst, const LocalTensor<T>& src, emu::Scalar<T> value, CMPMODE mode, int64_t count, OPDEV_SITE) {     \
    emu::compare(site, mode, emu::first(count), &dst.local, emu::operand(src), emu::scalar(value));                                       \
  }                                                                                                                                       \
  template <typename T, typename Bits, bool setMask = true>                                                                               \
  void Name(const LocalTensor<Bits>& dst, const LocalTensor<T>& src, emu::Scalar<T> value, CMPMODE mode, emu::Mask mask, int64_t repeats, \
            const UnaryRepeatParams& strides, OPDEV_SITE) {                                                                               \
    emu::compare(site, mode, mask.times(repeats, setMask), &dst.local, OPDEV_STRIDED(src), emu::scalar(value));                           \
  }
OPDEV_COMPARE_SCALAR(CompareScalar)
OPDEV_COMPARE_SCALAR(Compares)
#undef OPDEV_COMPARE_SCALAR

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, OPDEV_SITE) {
  emu::read_comparison_register(site, dst.local);
}
template <typename T>
void SetCmpMask(const LocalTensor<T>& src, OPDEV_SITE) {
  emu::write_comparison_register(site, src.local);
}

template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& choice, const LocalTensor<T>& src0, const LocalTensor<T>& src1, SELMODE mode, int64_t count,
            OPDEV_SITE) {
  emu::select(site, mode, emu::first(count), emu::operand(dst), &choice.local, emu::operand(src0), emu::operand(src1));
}
template <typename T, typename Bits, bool setMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& choice, const LocalTensor<T>& src0, const LocalTensor<T>& src1, SELMODE mode, emu::Mask mask,
            int64_t repeats, const BinaryRepeatParams& strides, OPDEV_SITE) {
  emu::select(site, mode, mask.times(repeats), OPDEV_STRIDED(dst), &choice.local, OPDEV_STRIDED(src0), OPDEV_STRIDED(src1));
}
template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& choice, const LocalTensor<T>& src0, emu::Scalar<T> value, SELMODE mode, int64_t count,
            OPDEV_SITE) {
  emu::select(site, mode, emu::first(count), emu::operand(dst), &choice.local, emu::operand(src0), emu::scalar(value));
}
template <typename T, typename Bits, bool setMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& choice, const LocalTensor<T>& src0, emu::Scalar<T> value, SELMODE mode, emu::Mask mask,
            int64_t repeats, const BinaryRepeatParams& strides, OPDEV_SITE) {
  emu::select(site, mode, mask.times(repeats), OPDEV_STRIDED(dst), &choice.local, OPDEV_STRIDED(src0), emu::scalar(value));
}

// In these two forms SetCmpMask has supplied what is missing: the bits or their address, or the scalar.
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeats, const BinaryRepeatParams& strides, OPDEV_SITE) {
  emu::select(site, mode, emu::Mask(0).times(repeats, false), OPDEV_STRIDED(dst), nullptr, OPDEV_STRIDED(src0), OPDEV_STRIDED(src1));
}
template <typename T, typename Bits>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& choice, const LocalTensor<T>& src0, int64_t repeats, const BinaryRepeatParams& strides,
            OPDEV_SITE) {
  emu::select(site, SELMODE::VSEL_TENSOR_SCALAR_MODE, emu::Mask(0).times(repeats, false), OPDEV_STRIDED(dst), &choice.local, OPDEV_STRIDED(src0), {});
}

}  // namespace AscendC
