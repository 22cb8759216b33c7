// The two phases of the example's aclnn function, computed on the host. The macros: WRONG; REFUSES (17 elements);
// COST=FACTOR; ABSENT (the library has no function); HAND_WRITTEN; OF_CANN (it is CANN's own, which is right).
#include <cstring>

#include "tensor.h"
// The header needs the types above.
#include "scale_add.h"

#ifndef COST
#define COST 1
#endif
#ifndef ABSENT

struct aclOpExecutor {
  const aclTensor *x, *residual, *y;
  float scale;
};

namespace {

constexpr int kFloat = 0, kHalf = 1;
constexpr uint64_t kWorkspace = 4096;

float load(const aclTensor* tensor, int64_t at) {
  if (tensor->dtype == kFloat) return static_cast<float*>(tensor->data)[at];
  if (tensor->dtype == kHalf) return static_cast<_Float16*>(tensor->data)[at];
  return __builtin_bit_cast(float, uint32_t{static_cast<uint16_t*>(tensor->data)[at]} << 16);
}

void store(const aclTensor* tensor, int64_t at, float value) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  if (tensor->dtype == kFloat) static_cast<float*>(tensor->data)[at] = value;
  else if (tensor->dtype == kHalf) static_cast<_Float16*>(tensor->data)[at] = value;
  else static_cast<uint16_t*>(tensor->data)[at] = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

}  // namespace

int aclnnScaleAddGetWorkspaceSize(const aclTensor* x, const aclTensor* residual, double scale,
#ifdef HAND_WRITTEN
                                  bool negate,
#endif
                                  const aclTensor* y, uint64_t* workspaceSize, aclOpExecutor** executor) {
#ifdef HAND_WRITTEN
  if (negate) scale = -scale;
#endif
#ifdef REFUSES
  if (x->elements == 17) return 161002;
#endif
#ifdef WRONG
  scale += 1;
#endif
  *workspaceSize = kWorkspace;
  *executor = new aclOpExecutor{x, residual, y, static_cast<float>(scale)};
  return 0;
}

int aclnnScaleAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, void* stream) {
  if (workspaceSize != kWorkspace) return 161002;
  memset(workspace, 0, workspaceSize);
  const auto [x, residual, y, scale] = *executor;
  delete executor;
  for (int64_t at = 0; at < x->elements; at++) store(y, at, load(x, at) * scale + (residual ? load(residual, at) : 0));
  // The stand-in's stream is a function that notes a launch.
  reinterpret_cast<void (*)(const char*, int64_t, double)>(stream)("ScaleAdd", x->elements, COST);
  return 0;
}

#endif
