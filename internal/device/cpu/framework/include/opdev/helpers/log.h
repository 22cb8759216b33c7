// The log macros and checks that CANN's own operator libraries share.
#pragma once

#include "opdev/framework.h"

namespace Ops::Base {

template <typename Text>
const char* GetSafeStr(const Text& text) {
  if constexpr (std::is_same_v<Text, std::string>) {
    return text.c_str();
  } else {
    return text ? text : "nil";
  }
}

template <typename Subject>
std::string GetOpInfo(const Subject& subject) {
  if constexpr (std::is_convertible_v<Subject, std::string>) {
    return subject;
  } else {
    return subject ? subject->GetNodeName() : "nil";
  }
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::GetFormatName(format); }
std::string ToString(const gert::Shape&);
std::string ToString(const std::vector<const gert::Shape*>&);

enum ViewErrorCode { INVALID_INFER_SHAPE = 14001, INVALID_INPUT_SHAPE = 35000, OTHER_ERROR = 35003, CUBE_INNER_ERROR = 69999, VECTOR_INNER_ERROR = 89999 };

}  // namespace Ops::Base

namespace opdev::framework {

// log_invalid logs an argument that is refused: what is wrong with it, then each detail that the host gives.
template <typename... Details>
void log_invalid(emulation::Site site, const char* what, const Details&... details) {
  std::ostringstream line;
  ((line << ": " << details), ...);
  log_error(site, "invalid %s%s", what, line.str().c_str());
}

template <typename... Values>
void unused(const Values&...);

}  // namespace opdev::framework

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

constexpr int32_t OP_MODULE_ID = OP;

// The arguments of a line that is not logged must still compile.
#define OP_LOGD(...) static_cast<void>(sizeof(decltype(::opdev::framework::unused(__VA_ARGS__))*))
#define OP_LOGI OP_LOGD
#define OP_LOGW OP_LOGD
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGD
#define D_OP_LOGW OP_LOGD
#define OP_LOGE(subject, ...) (OP_LOGD(subject), OPDEV_LOG_ERROR(__VA_ARGS__))
#define D_OP_LOGE(subject, ...) OPDEV_LOG_ERROR(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT D_OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT D_OP_LOGE

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) OP_CHECK_IF((pointer) == nullptr, OPDEV_LOG_ERROR("%s is null", #pointer), return ge::GRAPH_FAILED)

#define OPDEV_INVALID(what, subject, ...) ::opdev::framework::log_invalid(::opdev::emulation::Site(__FILE__, __LINE__), what, __VA_ARGS__)
#define OPDEV_UNEXPECTED(what, subject, name, found, expected) OPDEV_INVALID(what, subject, name, found, std::string("expected ") + (expected))
#define OP_LOGE_FOR_INVALID_DTYPE(...) OPDEV_UNEXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) OPDEV_UNEXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) OPDEV_UNEXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) OPDEV_UNEXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) OPDEV_UNEXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) OPDEV_UNEXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) OPDEV_UNEXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) OPDEV_UNEXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) OPDEV_INVALID("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(...) OPDEV_INVALID("setting", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(...) OPDEV_INVALID("argument", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(...) OPDEV_INVALID("setting", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) OPDEV_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) OPDEV_INVALID("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) OPDEV_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) OPDEV_INVALID("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) OPDEV_INVALID("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) OPDEV_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) OPDEV_INVALID("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) OPDEV_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) OPDEV_INVALID("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) OPDEV_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) OPDEV_INVALID("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) OPDEV_INVALID("numbers of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) OPDEV_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) OPDEV_INVALID("values", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) OPDEV_INVALID("attribute", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) OPDEV_INVALID("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(...) OPDEV_INVALID("input", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) OPDEV_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) OPDEV_INVALID("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) OPDEV_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) OPDEV_INVALID("size", __VA_ARGS__)
