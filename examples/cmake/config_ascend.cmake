# Loads CANN's CMake support, which defines ascendc_library() and reads SOC_VERSION.
set(ASCEND_HOME_PATH $ENV{ASCEND_HOME_PATH} CACHE PATH "The CANN toolkit")
set(ASCEND_CANN_PACKAGE_PATH ${ASCEND_HOME_PATH})

find_file(ASCENDC_CMAKE ascendc.cmake
    PATHS ${ASCEND_HOME_PATH}/tools ${ASCEND_HOME_PATH}/compiler
    PATH_SUFFIXES tikcpp/ascendc_kernel_cmake
    NO_DEFAULT_PATH REQUIRED)
include(${ASCENDC_CMAKE})
