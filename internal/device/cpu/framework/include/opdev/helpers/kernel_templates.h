// The tiling of CANN's templates for whole kernels, which run on an Ascend 950. A host for several chips
// holds pointers to these; one that uses them is unsupported, by the first name that is not here.
#pragma once

#include "opdev/framework.h"

namespace Ops::Base {

struct EleBaseTilingData {};
struct EleBaseTilingDataV2 {};

}  // namespace Ops::Base
