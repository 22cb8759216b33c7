// The questions about the chip that CANN's own operator libraries share.
#pragma once

#include "opdev/helpers/log.h"

namespace Ops::Base {

#define OPDEV_ANSWER(Question, answer)                                          \
  template <typename Context>                                                   \
  uint32_t Question(Context*) {                                                 \
    [[maybe_unused]] const platform_ascendc::PlatformAscendC platform(nullptr); \
    return answer;                                                              \
  }
OPDEV_ANSWER(GetAivCoreNum, platform.GetCoreNumAiv())
OPDEV_ANSWER(GetAicCoreNum, platform.GetCoreNumAic())
OPDEV_ANSWER(GetWorkspaceSize, platform.GetLibApiWorkSpaceSize())
OPDEV_ANSWER(GetUbSize, platform.size_of(platform_ascendc::CoreMemType::UB))
OPDEV_ANSWER(GetUbBlockSize, 32)
OPDEV_ANSWER(GetVRegSize, 256)
OPDEV_ANSWER(GetCacheLineSize, 256)
OPDEV_ANSWER(GetSectorCacheLineSize, 128)
OPDEV_ANSWER(GetSimtMaxThreadNum, 2048)
OPDEV_ANSWER(GetSimtMaxDCacheSize, 128 << 10)
OPDEV_ANSWER(GetNddmaDcacheSize, 8 << 10)
#undef OPDEV_ANSWER

}  // namespace Ops::Base
