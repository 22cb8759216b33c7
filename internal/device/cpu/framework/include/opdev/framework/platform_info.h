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

// PlatformInfo is what an inference asks for, which has no context to get the chip from.
struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt, vector_core_cnt;
  } soc_info;
};

struct OptionalInfo {
  std::string soc_version;
};

struct PlatformInfoManager {
  static PlatformInfoManager& Instance();
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo&, OptionalInfo&) const;
};

}  // namespace fe
