// CANN's system log, on which a library may build log macros of its own. Only errors are kept, to explain a refusal.
#pragma once

#include <sys/syscall.h>

#include "opdev/site.h"

namespace opdev::framework {

void log_error(emulation::Site, const char* format, ...);

}  // namespace opdev::framework

#define OPDEV_LOG_ERROR(...) ::opdev::framework::log_error(::opdev::emulation::Site(__FILE__, __LINE__), __VA_ARGS__)

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#define DLOG_EVENT 16
#define DLOG_TYPE_DEBUG 0

// The module that operators log under.
enum { OP = 63 };

#define CheckLogLevel(module, level) ((level) == DLOG_ERROR)
#define AlogCheckDebugLevel CheckLogLevel
#define DlogRecord(module, level, ...) ((level) == DLOG_ERROR ? OPDEV_LOG_ERROR(__VA_ARGS__) : void())
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define REPORT_INNER_ERR_MSG(code, ...) OPDEV_LOG_ERROR(__VA_ARGS__)
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG
