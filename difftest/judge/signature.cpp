#include "difftest/judge/signature.h"

#include <algorithm>

#include "difftest/support/regex.h"
#include "difftest/support/text.h"

namespace sprout::difftest {
namespace {

// The signature itself, and then its outlines, each with less detail than the one before.
Words outlinesOf(const std::string& signature) {
  static const Regex kMessage(R"(^(wrong: status \d+|\w+: (?:rejected|accepted) by .*?):.*)");
  static const Regex kStatus(R"(^(wrong: status|mismatch: .* in status),? \d.*)");
  static const Regex kCrashNumber(R"((\G(?!^)|^crash: .*?: )(\D*)\d+)");
  const std::string withoutMessage = kMessage.replaceAll(signature, "$1");
  return {signature, withoutMessage, kStatus.replaceAll(withoutMessage, "$1"),
          kCrashNumber.replaceAll(signature, "$1$2#")};
}

}  // namespace

std::optional<std::string> commonSignature(const std::string& left, const std::string& right) {
  if (left == right) return left;
  const Words outlines = outlinesOf(left);
  const auto common = std::ranges::find_first_of(outlines, outlinesOf(right));
  return common == outlines.end() ? std::nullopt : std::optional(*common);
}

bool fitsSignature(const std::string& found, const std::string& wanted) {
  return commonSignature(found, wanted) == wanted;
}

}  // namespace sprout::difftest
