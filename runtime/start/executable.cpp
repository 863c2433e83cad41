// The engine of a native executable, which answers the runtime's questions from two tables.

#include <algorithm>

#include <execinfo.h>

#include "runtime/start/start.h"

// The linker puts this after the executable's code.
extern "C" const char etext[];

namespace sprout::runtime {
namespace {

struct Tables {
  const Position* positions;
  const FunctionName* functions;
};

Position locateInTable(void* tables, Site site) {
  return static_cast<const Tables*>(tables)->positions[site];
}

const char* nameOfCodeAt(const void* address, const FunctionName* functions) {
  if (address >= etext) return nullptr;
  FunctionName nearest{};
  for (; functions->address != nullptr; ++functions) {
    if (nearest.address < functions->address && functions->address < address) nearest = *functions;
  }
  return nearest.name;
}

// Calls leave no record of their own, so this goes by the return addresses on the stack.
std::size_t listNativeCalls(void* tables, std::span<const char*> names) {
  static void* addresses[4096];
  const int depth = backtrace(addresses, std::min(std::size(addresses), names.size()));
  std::size_t count = 0;
  for (const void* address : std::span(addresses, depth)) {
    const char* name = nameOfCodeAt(address, static_cast<const Tables*>(tables)->functions);
    if (name != nullptr) names[count++] = name;
  }
  return count;
}

}  // namespace

std::uint64_t sprout_has_avx2 = 0;

int sprout_start(int argc, const char* const* argv, std::int64_t (*enter)(void*),
                 const Position* positions, const FunctionName* functions) {
  sprout_has_avx2 = __builtin_cpu_supports("avx2");
  Tables tables{positions, functions};
  return runProgram({enter, locateInTable, listNativeCalls, &tables},
                    std::span(argv, argc).subspan(argc > 0 ? 1 : 0));
}

}  // namespace sprout::runtime
