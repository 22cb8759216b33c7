// What the vendor's compiler adds to C++: qualifiers, predefined macros, pipes and events.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <cfloat>
#include <climits>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "opdev/half.h"
#include "opdev/machine.h"

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#define __NPU_ARCH__ 2201
#define __DAV_C220_VEC__ 1
#endif

#define __aicore__
#define __global__
#define __host__
#define __vector__
#define __aiv__
#define __mix__(cube, vector)
#define __schedmode__(mode)
#define __gm__
#define __ubuf__
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define GM_ADDR __gm__ uint8_t*

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

// Every emulated core is a vector core.
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)

using float32_t = float;
using float16_t = half;

enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

// These take a pack so that any min or max of the kernel's own is the better match.
template <typename... Pair>
constexpr auto min(Pair... pair) {
  return [](auto a, auto b) { return b < a ? b : a; }(pair...);
}
template <typename... Pair>
constexpr auto max(Pair... pair) {
  return [](auto a, auto b) { return a < b ? b : a; }(pair...);
}

// The last parameter of every call that can fault.
#define OPDEV_SITE ::opdev::emulation::Site site = ::opdev::emulation::Site::here()

namespace AscendC {

namespace emu = ::opdev::emulation;

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

inline constexpr uint16_t ONE_BLK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_C0_SIZE = 32, DEFAULT_BLOCK_SIZE = 256;
inline constexpr int32_t MAX_REPEAT_TIMES = 255, ONE_BYTE_BIT_SIZE = 8, BLOCK_CUBE = 16;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0}, MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

struct int4b_t {
  int8_t storage;
};

template <typename A, typename B>
struct IsSameType : std::is_same<A, B> {};
template <bool condition, typename A, typename B>
struct Conditional : std::conditional<condition, A, B> {};
template <typename T, typename... Among>
constexpr bool SupportType() {
  return (std::is_same_v<T, Among> || ...);
}
template <typename T>
using PrimT = T;

namespace Std {
using ::max, ::min;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::false_type, std::true_type;
using std::is_floating_point, std::is_floating_point_v, std::is_integral, std::is_integral_v, std::is_same, std::is_same_v;
}  // namespace Std

}  // namespace AscendC

inline constexpr int32_t g_coreType = AscendC::AIV;
