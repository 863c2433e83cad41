#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace sprout::difftest {

// A PCRE2 pattern. It works on bytes, so that it also applies to output that is not UTF-8, and `^`
// and `$` match at every line.
class Regex {
 public:
  // Refuses a pattern that is not valid.
  explicit Regex(std::string pattern);

  // Nothing if it does not match. Otherwise the first group that took part, or "" if none did.
  std::optional<std::string> firstCapture(std::string_view text) const;
  // In the replacement, `$1` or `${1}` stands for a group that the pattern has. All else is text.
  std::string replaceAll(std::string_view text, std::string_view replacement) const;

 private:
  std::string escapedReplacement(std::string_view replacement) const;
  [[noreturn]] void failToMatch(int error) const;

  std::string pattern_;
  std::shared_ptr<pcre2_real_code_8> code_;
  unsigned groupCount_ = 0;
};

}  // namespace sprout::difftest
