cmake_minimum_required(VERSION 3.20)
project(opdev_opdef_examples)
find_package(ASC REQUIRED)

set(PACKAGE opdev_examples)
set(HOST_SRCS scale_add/op_host/scale_add_def.cpp scale_add/op_host/scale_add_infershape.cpp scale_add/op_host/scale_add_tiling.cpp)
list(TRANSFORM HOST_SRCS PREPEND ${PROJECT_SOURCE_DIR}/)

npu_op_package(${PACKAGE} TYPE RUN CONFIG INSTALL_PATH ${PROJECT_BINARY_DIR})

# CANN writes the aclnn function from the OpDef.
npu_op_code_gen(SRC ${HOST_SRCS} PACKAGE ${PACKAGE} OUT_DIR ${ASCEND_AUTOGEN_PATH})
file(GLOB ACLNN_SRCS ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)
npu_op_library(cust_opapi ACLNN ${ACLNN_SRCS})
npu_op_library(cust_optiling TILING ${HOST_SRCS})
npu_op_library(cust_op_proto GRAPH ${HOST_SRCS} ${ASCEND_AUTOGEN_PATH}/op_proto.cc)

npu_op_kernel_sources(kernels OP_TYPE ScaleAdd KERNEL_DIR . KERNEL_FILE scale_add.cpp)
npu_op_kernel_library(kernels SRC_BASE ${PROJECT_SOURCE_DIR}/scale_add/op_kernel TILING_LIBRARY cust_optiling)

npu_op_package_add(${PACKAGE} LIBRARY cust_opapi cust_optiling cust_op_proto kernels)
