#include "node.h"

#include <sys/mman.h>

namespace opdev::framework {
namespace {

constexpr size_t kLongestLog = 600;

// Printed holds what the process prints for as long as it exists, and then passes it on.
class Printed {
 public:
  Printed() {
    std::fflush(nullptr);
    dup2(file_, STDOUT_FILENO);
    dup2(file_, STDERR_FILENO);
  }

  std::string finish() {
    std::fflush(nullptr);
    dup2(stdout_, STDOUT_FILENO);
    dup2(stderr_, STDERR_FILENO);
    std::string text(lseek(file_, 0, SEEK_END), 0);
    text.resize(std::max<ssize_t>(0, pread(file_, text.data(), text.size(), 0)));
    for (const int descriptor : {file_, stdout_, stderr_}) close(descriptor);
    std::fputs(text.c_str(), stderr);
    return text;
  }

 private:
  int file_ = memfd_create("host", MFD_CLOEXEC), stdout_ = dup(STDOUT_FILENO), stderr_ = dup(STDERR_FILENO);
};

// telling_line returns the first line that speaks of an error, else the last.
std::string telling_line(const std::string& text) {
  std::istringstream lines(text);
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (strcasestr(line.c_str(), "error")) return line;
    if (!line.empty()) last = line;
  }
  return last;
}

}  // namespace

Node node;

// The operator's files are compiled under their paths in the repository.
Site own_site(Site site, Site otherwise) { return site.file && site.file[0] != '/' ? site : otherwise; }

void fail(Site site, const char* kind, Id<0> remedy, const Message& said) {
  host::keep(emulation::fault_at(own_site(site, node.implementation->tiling.site), kind, remedy, said));
}

void log_error(Site site, const char* format, ...) {
  if (!node.logged.empty()) return;
  char line[kLongestLog];
  va_list values;
  va_start(values, format);
  std::vsnprintf(line, sizeof line, format, values);
  va_end(values);
  node.logged = telling_line(line);
  node.logged_at = site;
}

std::optional<uint32_t> run_host(const std::function<uint32_t()>& function, Site registered) {
  node.logged.clear();
  node.logged_at = registered;
  uint32_t status = 0;
  auto call = [&] {
    try {
      status = function();
    } catch (const std::exception& thrown) {
      fail(registered, "crash", "check the arguments and return an error, since nothing above the host catches an exception",
           say("the host code threw an exception: %s", thrown.what()));
    }
  };
  Printed printed;
  const bool sound = host::guard([](void* held) { (*static_cast<decltype(call)*>(held))(); }, &call);
  const std::string text = printed.finish();
  if (node.logged.empty()) node.logged = telling_line(text).substr(0, kLongestLog);
  node.logged_at = own_site(node.logged_at, registered);
  return sound ? std::optional(status) : std::nullopt;
}

Pages::Pages(size_t bytes) {
  const size_t page = getpagesize(), usable = (bytes + page - 1) / page * page;
  mapped_bytes_ = usable + 2 * page;
  mapped_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  uint8_t* const first = static_cast<uint8_t*>(mapped_) + page;
  data = mapped_ != MAP_FAILED && mprotect(first, usable, PROT_READ | PROT_WRITE) == 0 ? first + usable - bytes : nullptr;
}

Pages::~Pages() { munmap(mapped_, mapped_bytes_); }

}  // namespace opdev::framework

using opdev::framework::node;

const void* gert::Tensor::GetAddr() const {
  static void* const device = mmap(nullptr, size_t{1} << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (host_values || !node.is_tiling) return host_values;
  if (!node.device_tensor) node.device_tensor = this;
  return device;
}

extern "C" {

void opdev_begin_node(const char* type) {
  node = {};
  node.type = type;
  node.definition = &opdev::framework::registry().definitions.at(type);
  node.implementation = &opdev::framework::implementation_of(type);
}

void opdev_add_port(bool output) {
  opdev::framework::Side& side = output ? node.outputs : node.inputs;
  side.ports.push_back({side.tensors.size(), 0});
}

// A tensor belongs to the latest port. `host_values` is null unless the host may read them.
void opdev_add_tensor(bool output, int32_t dtype, int32_t format, const int64_t* sizes, size_t rank, const void* host_values) {
  opdev::framework::Side& side = output ? node.outputs : node.inputs;
  side.ports.back().count++;
  gert::Tensor& tensor = side.tensors.emplace_back();
  tensor.dtype = static_cast<ge::DataType>(dtype);
  tensor.format = static_cast<ge::Format>(format);
  tensor.host_values = host_values;
  for (size_t axis = 0; axis < rank; axis++) tensor.shape.MutableOriginShape().AppendDim(sizes[axis]);
  tensor.shape.MutableStorageShape() = tensor.GetOriginShape();
}

// `value` is laid out as RuntimeAttrs gives it, and must last until the launch.
void opdev_add_attr(const void* value) { node.attrs.values.push_back(value); }
}
