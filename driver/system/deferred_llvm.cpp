#include "driver/system/deferred_llvm.h"

#include <span>
#include <utility>

namespace sprout::driver {

using StaticConstructor = void (*)();

extern "C" [[gnu::weak]] const StaticConstructor sprout_deferred_begin[];
extern "C" [[gnu::weak]] const StaticConstructor sprout_deferred_end[];

void runDeferredConstructors() {
  static std::span<const StaticConstructor> pending(sprout_deferred_begin, sprout_deferred_end);
  for (const StaticConstructor construct : std::exchange(pending, {})) construct();
}

}  // namespace sprout::driver
