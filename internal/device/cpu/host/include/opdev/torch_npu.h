// The part of torch_npu's C++ interface that launches custom kernels. Its tensors are CPU tensors.
#pragma once

#include <ATen/ATen.h>

#include <functional>
#include <string>

#include "opdev/acl.h"

#define NPU_CHECK_ERROR(call, ...) TORCH_CHECK((call) == ACL_SUCCESS, #call " failed")
#define OPS_ERROR(code) ""

namespace c10_npu {

class NPUStream {
 public:
  aclrtStream stream(bool = true) const {
    static char handle;
    return &handle;
  }
  operator aclrtStream() const { return stream(); }
  c10::Stream unwrap() const { return c10::Stream(c10::Stream::DEFAULT, device()); }
  operator c10::Stream() const { return unwrap(); }
  c10::Device device() const { return c10::kCPU; }
  c10::DeviceIndex device_index() const { return 0; }
  c10::StreamId id() const { return 0; }
  void synchronize() const { aclrtSynchronizeDevice(); }
  bool operator==(const NPUStream&) const { return true; }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex = -1) { return {}; }
inline NPUStream getDefaultNPUStream(c10::DeviceIndex = -1) { return {}; }
inline aclError GetDevice(int32_t* device) { return aclrtGetDevice(device); }
inline aclError SetDevice(c10::DeviceIndex) { return ACL_SUCCESS; }
inline void set_device(c10::DeviceIndex) {}
inline c10::DeviceIndex current_device() { return 0; }
inline c10::DeviceIndex device_count() { return 1; }
inline bool npuSynchronizeDevice(bool = true) { return aclrtSynchronizeDevice() == ACL_SUCCESS; }

// With one device and one stream, a guard has nothing to switch.
struct NPUGuard {
  template <typename... Where>
  explicit NPUGuard(const Where&...) {}
  void set_device(c10::Device) {}
  void set_index(c10::DeviceIndex) {}
};
using OptionalNPUGuard = NPUGuard;
using NPUStreamGuard = NPUGuard;

namespace NPUCachingAllocator {
inline void recordStream(const c10::DataPtr&, NPUStream) {}
}  // namespace NPUCachingAllocator

}  // namespace c10_npu

namespace torch_npu::utils {
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined(); }
inline bool is_npu(const at::TensorOptions&) { return true; }
inline bool is_npu(const at::Device&) { return true; }
inline void torch_check_npu(const at::Tensor&) {}
inline c10::DeviceType get_npu_device_type() { return c10::kCPU; }
}  // namespace torch_npu::utils

namespace at_npu::native {

class OpCommand {
 public:
  using Handler = std::function<int()>;

  static void RunOpApi(const std::string& name, const Handler& handler, bool = false) {
    int code = handler();
    opdev::host::throw_if_faulted();
    TORCH_CHECK(code == 0, name, " returned the error code ", code);
  }

  static void RunOpApiV2(const std::string& name, const Handler& handler, bool = false) { RunOpApi(name, handler); }

  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }

  OpCommand& SetCustomHandler(Handler handler) {
    handler_ = std::move(handler);
    return *this;
  }

  void Run() {
    if (!handler_) opdev::host::unsupported("CANN's built-in operator %s", name_.c_str());
    RunOpApi(name_, handler_);
  }

 private:
  std::string name_;
  Handler handler_;
};

struct OpPreparation {
  static at::Tensor apply_tensor(const at::Tensor& like) { return apply_tensor(like, like.sizes()); }
  static at::Tensor apply_tensor(const at::Tensor& like, c10::IntArrayRef sizes) { return at::empty(sizes, like.options()); }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) { return apply_tensor(like); }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) { return apply_tensor(like, sizes); }
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) { return at::empty(sizes, options); }
};

using at::from_blob;

inline int64_t get_npu_format(const at::Tensor&) { return ACL_FORMAT_ND; }

inline at::Tensor allocate_workspace(uint64_t bytes, aclrtStream) { return at::empty({static_cast<int64_t>(bytes)}, at::kByte); }

}  // namespace at_npu::native
