// Local and global tensors.
#pragma once

#include "opdev/ascendc/language.h"

namespace opdev::emulation {

template <typename T>
consteval Type type_of() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Plain, half>) return Type::f16;
  if constexpr (std::is_same_v<Plain, bfloat16_t>) return Type::bf16;
  if constexpr (std::is_same_v<Plain, float>) return Type::f32;
  if constexpr (std::is_same_v<Plain, double>) return Type::f64;
  if constexpr (std::is_same_v<Plain, AscendC::int4b_t>) return Type::i4;
  if constexpr (std::is_integral_v<Plain>) return Type(2 * __builtin_ctz(sizeof(Plain)) + std::is_unsigned_v<Plain>);
  return Type::other;
}

// A scalar parameter takes its type from the tensors beside it.
template <typename T>
using Scalar = std::type_identity_t<T>;

}  // namespace opdev::emulation

namespace AscendC {

using TPosition = emu::Position;
using QuePosition = TPosition;
using TTagType = int32_t;
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

struct TBuffAddr {
  uint32_t dataLen = 0, bufferAddr = 0;
  uint8_t logicPos = 0;
};

template <typename T>
class LocalTensor {
 public:
  using PrimType = T;

  LocalTensor() = default;
  explicit LocalTensor(const emu::Local& local) : local(local) {}
  LocalTensor(TPosition position, uint32_t address, uint32_t count, OPDEV_SITE)
      : local(emu::fixed_tensor(site, position, address, uint64_t{count} * sizeof(T))) {}

  template <typename Expression, typename = decltype(&Expression::write_to)>
  void operator=(const Expression& expression) {
    expression.write_to(local);
  }

  T GetValue(uint32_t index, OPDEV_SITE) const {
    std::remove_cv_t<T> value;
    emu::get_value(site, local, index, &value, sizeof(T));
    return value;
  }
  template <typename Value>
  void SetValue(uint32_t index, Value value, OPDEV_SITE) const {
    const T element = static_cast<T>(value);
    emu::set_value(site, local, index, &element, sizeof(T));
  }
  T& operator()(uint32_t index, OPDEV_SITE) const { return *reinterpret_cast<T*>(emu::local_element(site, local, index, sizeof(T))); }

  LocalTensor operator[](uint32_t offset) const {
    LocalTensor rest = *this;
    const uint32_t skipped = offset * sizeof(T);
    rest.local.address += skipped;
    rest.local.bytes = skipped < local.bytes ? local.bytes - skipped : 0;
    return rest;
  }
  template <typename To>
  LocalTensor<To> ReinterpretCast() const {
    return LocalTensor<To>(local);
  }

  uint64_t GetPhyAddr(uint32_t offset = 0) const { return reinterpret_cast<uint64_t>(emu::physical_address(local)) + offset * sizeof(T); }
  uint32_t GetSize() const { return local.bytes / sizeof(T); }
  uint32_t GetLength() const { return local.bytes; }
  void SetSize(uint32_t count) { local.bytes = count * sizeof(T); }
  void SetBufferLen(uint32_t bytes) { local.bytes = bytes; }
  int32_t GetPosition() const { return int32_t(local.position); }
  void SetAddr(const TBuffAddr& at, OPDEV_SITE) { local = emu::fixed_tensor(site, TPosition(at.logicPos), at.bufferAddr, at.dataLen); }

  emu::Local local;
};

// It deals out a memory from its start, and knows nothing of the pipe.
template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
 public:
  template <TPosition position, typename T>
  LocalTensor<T> Alloc(uint32_t count, OPDEV_SITE) {
    return LocalTensor<T>(position, std::exchange(top_, top_ + count * sizeof(T)), count, site);
  }
  template <TPosition position, typename T, uint32_t count>
  LocalTensor<T> Alloc(OPDEV_SITE) {
    return Alloc<position, T>(count, site);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count, OPDEV_SITE) {
    using enum TPosition;
    constexpr TPosition usual[] = {GM, VECCALC, A1, A2, B2, CO1, C2, C2PIPE2GM};
    return Alloc<usual[int(memory)], T>(count, site);
  }
  template <typename T, uint32_t count>
  LocalTensor<T> Alloc(OPDEV_SITE) {
    return Alloc<T>(count, site);
  }
  uint32_t GetCurAddr() const { return top_; }

 private:
  uint32_t top_ = 0;
};

template <typename T>
class GlobalTensor {
 public:
  using PrimType = T;

  // The size only answers GetSize, as on the chip: accesses are checked against the allocation.
  void SetGlobalBuffer(T* buffer, uint64_t count = 0) {
    global.address = global.bound = (uint8_t*)buffer;
    count_ = count;
  }

  T GetValue(uint64_t index, OPDEV_SITE) const {
    std::remove_cv_t<T> value;
    emu::get_value(site, global, index, &value, sizeof(T));
    return value;
  }
  void SetValue(uint64_t index, T value, OPDEV_SITE) const { emu::set_value(site, global, index, &value, sizeof(T)); }
  T& operator()(uint64_t index) const { return *(T*)emu::refer_to((const void*)GetPhyAddr(index)); }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.global.address += offset * sizeof(T);
    rest.count_ = offset < count_ ? count_ - offset : 0;
    return rest;
  }
  template <typename To>
  GlobalTensor<To> ReinterpretCast() const {
    GlobalTensor<To> other;
    other.SetGlobalBuffer((To*)global.address, count_ * sizeof(T) / sizeof(To));
    return other;
  }

  T* GetPhyAddr(uint64_t offset = 0) const { return (T*)global.address + offset; }
  uint64_t GetSize() const { return count_; }
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    emu::set_cached(global, mode != CacheMode::CACHE_MODE_DISABLE);
  }

  emu::Global global;

 private:
  uint64_t count_ = 0;
};

}  // namespace AscendC
