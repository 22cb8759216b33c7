// CANN's operator framework, as the host side of an OpDef operator sees it. A guard stands in for
// #pragma once because this file is precompiled.
#ifndef OPDEV_FRAMEWORK_H
#define OPDEV_FRAMEWORK_H

// Hosts count on getting these through the vendor's headers.
#include <math.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

// A kernel may share a header with its host, and gets nothing of the rest.
#ifndef __CCE_AICORE__

#include "opdev/framework/definition.h"
#include "opdev/framework/platform_info.h"
#include "opdev/framework/secure_copy.h"
#include "opdev/framework/system_log.h"
#include "opdev/framework/tiling_data.h"

namespace AscendC {}
using std::map, std::string, std::vector;

#endif
#endif
