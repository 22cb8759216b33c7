// The fields of the tilings that high-level functions take, for the kernel's structs and the host's.
// They only plan scratch space, which the runtime does not need.
#pragma once

// clang-format off
#define OPDEV_SOFTMAX_TILING(X) \
  X(srcM) X(srcK) X(srcSize) X(outMaxM) X(outMaxK) X(outMaxSize) X(splitM) X(splitK) \
  X(splitSize) X(reduceM) X(reduceK) X(reduceSize) X(rangeM) X(tailM) X(tailSplitSize) X(tailReduceSize)
// clang-format on
