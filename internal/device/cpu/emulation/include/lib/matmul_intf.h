// Vector kernels often include this and open its namespace without using anything in it.
#include "kernel_operator.h"

namespace matmul {}
