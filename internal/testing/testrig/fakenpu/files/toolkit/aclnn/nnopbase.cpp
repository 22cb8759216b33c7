// The functions that make and free the description of a tensor.
#include <cstdlib>

#include "tensor.h"

extern "C" aclTensor* aclCreateTensor(const int64_t* sizes, uint64_t rank, int dtype, const int64_t* strides, int64_t offset, int format,
                                      const int64_t* stored, uint64_t stored_rank, void* data) {
  int64_t elements = 1, room = 1;
  for (uint64_t axis = rank; axis-- > 0; elements *= sizes[axis]) {
    if (sizes[axis] > 1 && strides[axis] != elements) abort();
  }
  for (uint64_t axis = 0; axis < stored_rank; axis++) room *= stored[axis];
  constexpr int nd = 2;
  if (format != nd || offset + elements > room) abort();
  return new aclTensor{elements, dtype, static_cast<char*>(data) + offset * (dtype == 0 ? 4 : 2)};
}

extern "C" int aclDestroyTensor(const aclTensor* tensor) {
  delete tensor;
  return 0;
}
