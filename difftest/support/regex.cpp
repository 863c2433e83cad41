#include "difftest/support/regex.h"

#include <array>
#include <charconv>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

PCRE2_SPTR pcreBytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string pcreMessage(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

}  // namespace

Regex::Regex(std::string pattern) : pattern_(std::move(pattern)) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_ = {pcre2_compile(pcreBytes(pattern_), pattern_.size(), PCRE2_MULTILINE, &error, &offset,
                         nullptr),
           pcre2_code_free};
  if (!code_) refuse("`{}` is not a regular expression: {}", pattern_, pcreMessage(error));
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &groupCount_);
}

std::optional<std::string> Regex::firstCapture(std::string_view text) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const int groups =
      pcre2_match(code_.get(), pcreBytes(text), text.size(), 0, 0, match.get(), nullptr);
  if (groups == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (groups < 0) failToMatch(groups);
  const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(match.get());
  for (int group = 1; group < groups; ++group) {
    const PCRE2_SIZE start = bounds[2 * group];
    if (start != PCRE2_UNSET) return std::string(text.substr(start, bounds[2 * group + 1] - start));
  }
  return "";
}

std::string Regex::replaceAll(std::string_view text, std::string_view replacement) const {
  constexpr std::uint32_t kOptions =
      PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
  const std::string escaped = escapedReplacement(replacement);
  std::string result(text.size() + escaped.size() + 1, '\0');
  while (true) {
    PCRE2_SIZE size = result.size();
    const int status = pcre2_substitute(code_.get(), pcreBytes(text), text.size(), 0, kOptions,
                                        nullptr, nullptr, pcreBytes(escaped), escaped.size(),
                                        reinterpret_cast<PCRE2_UCHAR*>(result.data()), &size);
    // Without enough room, it gives the size that it needs.
    const bool needsRoom = status == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET;
    if (status < 0 && !needsRoom) failToMatch(status);
    result.resize(size);
    if (!needsRoom) return result;
  }
}

// PCRE2 would take the common placeholder `$DIR` for the name of a group.
std::string Regex::escapedReplacement(std::string_view replacement) const {
  std::string escaped;
  while (!replacement.empty()) {
    escaped += replacement.front();
    replacement.remove_prefix(1);
    if (escaped.back() != '$') continue;
    const std::string_view digits = replacement.substr(replacement.starts_with('{') ? 1 : 0);
    unsigned group = groupCount_ + 1;
    std::from_chars(digits.data(), digits.data() + digits.size(), group);
    if (group > groupCount_) escaped += '$';
  }
  return escaped;
}

void Regex::failToMatch(int error) const {
  refuse("cannot apply the regular expression `{}`: {}", pattern_, pcreMessage(error));
}

}  // namespace sprout::difftest
