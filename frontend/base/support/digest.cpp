#include "frontend/base/support/digest.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sprout {

std::string Digest::text() const { return fmt::format("{:016x}{:016x}", high, low); }

Digest digestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

}  // namespace sprout
