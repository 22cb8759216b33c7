// Turns code addresses into lines, with the addr2line that comes with the compiler's binutils.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fault.h"

namespace opdev::emulation {
namespace {

const link_map* module_of(const void* address) {
  Dl_info symbol;
  void* module = nullptr;
  return dladdr1(address, &symbol, &module, RTLD_DL_LINKMAP) ? static_cast<const link_map*>(module) : nullptr;
}

bool is_library_header(const char* file) { return file[0] == '/' && (strstr(file, "/include/opdev/") || strstr(file, "/include/c++/")); }

// Gives no place for code that is not the kernel's own.
Place look_up(const void* address) {
  Place place;
  const link_map* module = module_of(address);
  int ends[2];
  if (!module || module == module_of(&report) || pipe2(ends, O_CLOEXEC) != 0) return place;

  char offset[32], program[32];
  snprintf(offset, sizeof offset, "%#lx", reinterpret_cast<uintptr_t>(address) - module->l_addr);
  snprintf(program, sizeof program, "/proc/%d/exe", getpid());
  const char* arguments[] = {"addr2line", "-e", *module->l_name ? module->l_name : program, offset, nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, const_cast<char**>(arguments), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  const bool answered = read(ends[0], place.file, sizeof place.file - 1) > 0;
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);

  char* colon = answered ? strrchr(place.file, ':') : nullptr;
  if (!colon || (place.line = atoi(colon + 1)) == 0 || is_library_header(place.file)) return {};
  *colon = 0;
  return place;
}

}  // namespace

Place place_of(Site site) {
  if (!site.file) return {};
  if (site.line == 0) return look_up(site.file);
  Place place;
  snprintf(place.file, sizeof place.file, "%s", site.file);
  place.line = site.line;
  return place;
}

Place kernel_place(void* const* frames, int count) {
  for (int i = 0; i < count; i++) {
    // A frame holds the address after its call.
    const Place place = look_up(static_cast<const char*>(frames[i]) - 1);
    if (place.line != 0) return place;
  }
  return {};
}

Message where(Site site) {
  const Place place = place_of(site);
  const char* slash = strrchr(place.file, '/');
  return place.line ? say("%s:%s", slash ? slash + 1 : place.file, place.line) : say("an unknown line");
}

}  // namespace opdev::emulation
