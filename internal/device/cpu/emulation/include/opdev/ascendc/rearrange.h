// Instructions that move elements about: broadcast, gather and transpose.
#pragma once

#include "opdev/ascendc/maths.h"

namespace AscendC {

struct BrcbRepeatParams {
  uint16_t dstBlkStride = 1, dstRepStride = 8;
};

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, const BrcbRepeatParams& strides, OPDEV_SITE) {
  emu::broadcast_blocks(site, repeats, OPDEV_STRIDED(dst), src.local);
}

#define OPDEV_BROADCAST(Name)                                                                                                                     \
  template <typename T, int32_t rank, int32_t axis, bool reuseSource = false>                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[], const uint32_t srcShape[], const emu::Scratch& = {}, \
            OPDEV_SITE) {                                                                                                                         \
    emu::broadcast(site, emu::operand(dst), src.local, dstShape, srcShape, rank);                                                                 \
  }
OPDEV_BROADCAST(Broadcast)
OPDEV_BROADCAST(BroadCast)
#undef OPDEV_BROADCAST

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base, int64_t count, OPDEV_SITE) {
  emu::gather(site, emu::first(count), emu::operand(dst), src.local, offsets.local, base);
}
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base, emu::Mask mask, int64_t repeats,
            uint16_t dstRepStride, OPDEV_SITE) {
  emu::gather(site, mask.times(repeats), emu::operand(dst, 1, dstRepStride), src.local, offsets.local, base);
}

struct GatherRepeatParams {
  uint8_t dstBlkStride = 1;
  uint16_t dstRepStride = 8;
};

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, int64_t repeats, const GatherRepeatParams& strides,
             OPDEV_SITE) {
  emu::gather_blocks(site, repeats, OPDEV_STRIDED(dst), src.local, offsets.local);
}

struct GatherMaskParams {
  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0, src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

template <typename T, typename Bits>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<Bits>& pattern, bool counted, uint32_t count,
                const GatherMaskParams& strides, uint64_t& kept, OPDEV_SITE) {
  kept = emu::gather_mask(site, strides.repeatTimes, counted ? count : 256 / sizeof(T), dst.local,
                          emu::operand(src, strides.src0BlockStride, strides.src0RepeatStride), emu::operand(pattern, 1, strides.src1RepeatStride));
}
template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counted, uint32_t count, const GatherMaskParams& strides,
                uint64_t& kept, OPDEV_SITE) {
  kept = emu::gather_mask(site, strides.repeatTimes, counted ? count : 256 / sizeof(T), dst.local,
                          emu::operand(src, strides.src0BlockStride, strides.src0RepeatStride), emu::scalar(pattern));
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, OPDEV_SITE) {
  emu::transpose(site, emu::operand(dst), src.local);
}

struct TransDataTo5HDParams {
  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

template <typename T>
void TransDataTo5HD(const uint64_t dst[16], const uint64_t src[16], const TransDataTo5HDParams& how, OPDEV_SITE) {
  emu::transpose_blocks(site, emu::type_of<T>(), {dst, src, how.dstHighHalf, how.srcHighHalf, how.repeatTimes, how.dstRepStride, how.srcRepStride});
}
template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16], const TransDataTo5HDParams& how, OPDEV_SITE) {
  uint64_t to[16], from[16];
  for (int i = 0; i < 16; i++) to[i] = dst[i].GetPhyAddr(), from[i] = src[i].GetPhyAddr();
  TransDataTo5HD<T>(to, from, how, site);
}
template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src, const TransDataTo5HDParams& how, OPDEV_SITE) {
  uint64_t to[16], from[16];
  for (int i = 0; i < 16; i++) to[i] = dst.GetValue(i, site), from[i] = src.GetValue(i, site);
  TransDataTo5HD<T>(to, from, how, site);
}

}  // namespace AscendC
