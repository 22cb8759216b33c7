// The host of the test kernels: a function for Python to call, and a program that runs every kernel.
#include <cstring>

#include "opdev/launch.h"
#include "rig.h"

// Only the kernels that are about races or the Cube have all their events and barriers.
static bool heeds_pipes;

static const emu::Fault* first_hazard() {
  for (size_t i = 0; const emu::Fault* found = emu::finding(i); i++) {
    if (heeds_pipes || !strstr("pipe-race missing-barrier unordered-scalar", found->kind)) return found;
  }
  return nullptr;
}

// Returns "", or the fault, else the first hazard, as tab-separated kind, file, line, core, message and remedy.
extern "C" const char* run(const char* name, uint8_t* a, int64_t a_bytes, uint8_t* b, int64_t b_bytes, uint8_t* out, int64_t out_bytes, int64_t option,
                           double cpu_seconds) {
  const Kernel* kernel = Kernel::all;
  while (kernel && strcmp(kernel->name, name) != 0) kernel = kernel->next;
  if (!kernel) return "no such kernel";

  emu::declare(a, a_bytes, true, "a");
  emu::declare(b, b_bytes, true, "b");
  emu::declare(out, out_bytes, false, "out");
  const Arguments arguments = {a, b, out, a_bytes, b_bytes, out_bytes, option};
  const emu::Fault* fault = emu::launch({.chip = {kernel->family}, .block_dim = kernel->cores, .cpu_seconds = cpu_seconds, .cube_code = Kernel::cube_code},
                                        [&] { kernel->entry(arguments); });
  if (!fault) fault = emu::check_defined(out, out_bytes);
  if (!fault) fault = first_hazard();

  static char text[8192];
  text[0] = 0;
  if (fault) snprintf(text, sizeof text, "%s\t%s\t%u\t%d\t%s\t%s", fault->kind, fault->file, fault->line, fault->core, fault->message.json, fault->remedy.json);
  emu::forget_allocations();
  emu::forget_findings();
  return text;
}

extern "C" void count_work(bool is_wanted) { emu::count_work(is_wanted); }

// `a` is 1 to 256, `b` 1 to 250 (so it ends within a block), and `out` has 256 floats.
int main(int count, char** arguments) {
  heeds_pipes = count > 1 && (strstr(arguments[1], "races") || strstr(arguments[1], "cube"));
  for (const Kernel* kernel = Kernel::all; kernel; kernel = kernel->next) {
    float *a = new float[256], *b = new float[250], *out = new float[256];
    for (int i = 255; i >= 0; i--) a[i] = b[i % 250] = i + 1;
    printf("%s\t%s\n", kernel->name, run(kernel->name, (uint8_t*)a, 1024, (uint8_t*)b, 1000, (uint8_t*)out, 1024, 0, 0.3));
  }
}
