#include "codegen/support/bisect.h"

#include <fmt/core.h>

namespace sprout::codegen {

bool Bisect::allows(std::string_view pass, std::string_view function) {
  if (!limit_) return true;
  const bool runs = ++steps_ <= *limit_;
  fmt::print(stderr, "BISECT: {}running pass ({}) {} on {}\n", runs ? "" : "NOT ", steps_, pass,
             function);
  return runs;
}

}  // namespace sprout::codegen
