#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sprout::codegen {

// Numbers the optimisation steps of one build, Sprout's and LLVM's alike, for `--opt-bisect-limit`.
class Bisect {
 public:
  explicit Bisect(std::optional<std::uint32_t> limit) : limit_(limit) {}

  bool isLimited() const { return limit_.has_value(); }
  // Whether the next step runs. With a limit, also says so on stderr, in LLVM's words.
  bool allows(std::string_view pass, std::string_view function);

 private:
  std::optional<std::uint32_t> limit_;
  std::uint64_t steps_ = 0;
};

}  // namespace sprout::codegen
