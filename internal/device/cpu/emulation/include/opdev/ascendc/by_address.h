// The vendor's inner functions, which take addresses and not tensors. Some shipped kernels call them.
#pragma once

#include "opdev/ascendc/copy.h"
#include "opdev/ascendc/rearrange.h"

namespace opdev::emulation {

template <typename T>
AscendC::LocalTensor<T> local_at(T* address) {
  return AscendC::LocalTensor<T>(whole_ub(reinterpret_cast<uint64_t>(address)));
}

template <typename T>
AscendC::GlobalTensor<T> global_at(T* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

}  // namespace opdev::emulation

namespace AscendC {

template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& blocks, OPDEV_SITE) {
  DataCopy(emu::local_at(dst), emu::global_at(src), blocks, site);
}

template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& blocks, OPDEV_SITE) {
  DataCopy(emu::global_at(dst), emu::local_at(src), blocks, site);
}

template <typename T, typename Rows, typename Padding>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Rows& rows, const Padding& padding, OPDEV_SITE) {
  DataCopyPad(emu::local_at(dst), emu::global_at(src), rows, padding, site);
}

template <typename T, typename Rows>
void DataCopyPadUB2GMImpl(T* dst, T* src, const Rows& rows, OPDEV_SITE) {
  DataCopyPad(emu::global_at(dst), emu::local_at(src), rows, site);
}

template <typename T>
void TransDataTo5HDImpl(T* dst[16], T* src[16], const TransDataTo5HDParams& how, OPDEV_SITE) {
  TransDataTo5HD<T>(reinterpret_cast<uint64_t*>(dst), reinterpret_cast<uint64_t*>(src), how, site);
}

// It only tells the vendor's debugging build of an allocation.
template <typename T>
void OOMCheckAddrRange(T*, uint64_t) {}

}  // namespace AscendC
