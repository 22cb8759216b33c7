// CANN's platform API, answering for the configured chip.
#pragma once

#include <cstring>

#include "opdev/host.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// An Atlas A3 reports itself as ASCEND910B, as the real one does.
enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_55,
  ASCEND910_93,
  RESERVED_VERSION = 99999,
};

class PlatformAscendC {
 public:
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const { return chip_.cube_cores; }
  uint32_t GetCoreNumAiv() const { return split() ? chip_.vector_cores : chip_.cube_cores; }
  uint32_t GetCoreNumVector() const { return split() ? 0 : chip_.vector_cores; }
  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }  // what the emulation's GetUserWorkspace skips
  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }

  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    uint32_t ratio = vector_cores / cube_cores;
    return (slices + ratio - 1) / ratio;
  }

  void GetCoreMemSize(const CoreMemType& type, uint64_t& size) const {
    switch (type) {
      case CoreMemType::UB: size = chip_.ub - reserved_; break;
      case CoreMemType::L1: size = chip_.l1; break;
      case CoreMemType::L0_A: size = chip_.l0a; break;
      case CoreMemType::L0_B: size = chip_.l0b; break;
      case CoreMemType::L0_C: size = chip_.l0c; break;
      // The chip table has no size for L2, which shared helpers often ask for and seldom use: this is an Atlas A2's.
      case CoreMemType::L2: size = 192 << 20; break;
      default: opdev::host::unsupported("PlatformAscendC::GetCoreMemSize for this kind of memory");
    }
  }

  SocVersion GetSocVersion() const {
    if (is("310P")) return SocVersion::ASCEND310P;
    if (is("910A")) return SocVersion::ASCEND910;
    return is("950") ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }

 private:
  bool is(const char* family) const { return std::strcmp(chip_.family, family) == 0; }
  bool split() const { return !is("310P") && !is("910A"); }

  opdev::host::Chip chip_ = opdev::host::chip();
  uint64_t reserved_ = 0;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc
