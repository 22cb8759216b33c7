// The part of PyTorch that nearly every host uses. It is compiled once, and stands in for torch/extension.h
// and its kin unless a source needs more: those take several times as long to compile.
#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>
#include <torch/types.h>
#include <torch/version.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
