// One call of an OpDef operator. The Python bridge drives it through C functions, in this order:
//   1. opdev_begin_node, then each port with its tensors, and each attribute;
//   2. opdev_tile, which gives the tiling key, and opdev_check_inference;
//   3. opdev_launch_node, with the kernel that was compiled for that key.
// A step that goes wrong leaves its fault with the host runtime.
#pragma once

#include "opdev/launch.h"
#include "registry.h"

namespace opdev::framework {

using emulation::Id, emulation::Message, emulation::say, emulation::Site;

struct Node : gert::ComputeNodeInfo {
  const ops::OpDef::Declared* definition = nullptr;
  const Implementation* implementation = nullptr;

  // The first error that the host logged, and where.
  std::string logged;
  Site logged_at{nullptr, 0};
  // Set while the tiling runs: the first input on the device whose address it took.
  bool is_tiling = false;
  const gert::Tensor* device_tensor = nullptr;

  // What the tiling has set, each with its line.
  template <typename T>
  struct Setting {
    T value{};
    Site site{nullptr, 0};
  };
  Setting<uint64_t> key;
  Setting<uint32_t> blocks;
  Setting<std::vector<size_t>> workspaces;
  bool clears_outputs = false;
  std::vector<uint8_t> tiling_data;
};

extern Node node;

// fail ends the call. A site that is in none of the operator's files gives way to the line that registers the tiling.
void fail(Site, const char* kind, Id<0> remedy, const Message&);
Site own_site(Site, Site otherwise);

// run_host runs one of the host's functions. It returns its status, or nothing if the call has a fault.
// Where the function logs no error but prints, that is taken for its log.
std::optional<uint32_t> run_host(const std::function<uint32_t()>&, Site registered);

// Pages is fresh memory that ends where a page that cannot be touched begins.
class Pages {
 public:
  explicit Pages(size_t bytes);
  ~Pages();
  Pages(const Pages&) = delete;

  uint8_t* data;

 private:
  void* mapped_;
  size_t mapped_bytes_;
};

}  // namespace opdev::framework
