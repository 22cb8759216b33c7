// Kernels include this by name. What is emulated of it is in the one header.
#include "kernel_operator.h"
