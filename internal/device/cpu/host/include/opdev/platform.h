// CANN's platform API, answering for the configured chip.
#pragma once

#include <cstring>

#include "opdev/host.h"

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace fe {
class PlatFormInfos;
}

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
  ASCEND310,
  ASCEND610,
  ASCEND610Lite,
  ASCEND350,
  KIRINX90,
  KIRIN9030,
  MC62,
  RESERVED_VERSION = 99999,
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* = nullptr) {}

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

  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const { return CalcTschBlockDim(slices, cube_cores, vector_cores); }
  uint32_t GetVecRegLen() const { return 256; }

  void GetCoreMemSize(const CoreMemType& type, uint64_t& size) const { size = size_of(type); }

  // An Atlas A2 or A3 reports 256 bytes less of UB and of L1 than it has.
  uint64_t size_of(CoreMemType type) const {
    const bool keeps_some = GetSocVersion() == SocVersion::ASCEND910B && (type == CoreMemType::UB || type == CoreMemType::L1);
    return whole_size_of(type) - (keeps_some ? 256 : 0) - (type == CoreMemType::UB ? reserved_ : 0);
  }

  uint64_t whole_size_of(CoreMemType type) const {
    switch (type) {
      case CoreMemType::UB: return chip_.ub;
      case CoreMemType::L1: return chip_.l1;
      case CoreMemType::L0_A: return chip_.l0a;
      case CoreMemType::L0_B: return chip_.l0b;
      case CoreMemType::L0_C: return chip_.l0c;
      // The chip table has no size for L2, which shared helpers often ask for and seldom use: this is an Atlas A2's.
      case CoreMemType::L2: return 192 << 20;
      default: opdev::host::unsupported("PlatformAscendC::GetCoreMemSize for this kind of memory");
    }
  }

  NpuArch GetCurNpuArch() const { return is("310P") ? NpuArch::DAV_2002 : is("910A") ? NpuArch::DAV_1001 : is("950") ? NpuArch::DAV_3510 : NpuArch::DAV_2201; }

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
