// The older way of asking about the chip, beside PlatformAscendC.
#pragma once

#include <string>

#include "opdev/platform.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return platform_ascendc::PlatformAscendC(this).GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(const LocalMemType&, uint64_t& bytes) const;
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const { return GetPlatformRes(section, key, value); }
};

}  // namespace fe
