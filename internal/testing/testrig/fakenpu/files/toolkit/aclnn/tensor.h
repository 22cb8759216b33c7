// What the stand-in for libnnopbase.so keeps of a tensor.
#pragma once

#include <cstdint>

struct aclTensor {
  int64_t elements;
  int dtype;
  void* data;
};
