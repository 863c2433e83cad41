#include "difftest/judge/gist.h"

#include <algorithm>

#include "difftest/support/files.h"
#include "difftest/support/regex.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kLongestGist = 200;

std::string withSingleSpaces(std::string_view text) {
  static const Regex kBlanks(R"(\s+)");
  return std::string(trimmed(kBlanks.replaceAll(text, " ")).substr(0, kLongestGist));
}

}  // namespace

std::string gistOf(std::string_view message) {
  static const Regex kQuoted(R"(`[^`']*[`']|(?<!\w)'[^']*'|"[^"]*"|‘.*?’)");
  static const Regex kVaryingWord(R"((?<!\S)\S*?(\d|/\S|\w\.\w)\S*)");
  constexpr std::size_t kLongestLine = 2000;
  message = trimmed(message);
  const std::string_view line = message.substr(0, std::min(message.find('\n'), kLongestLine));
  return withSingleSpaces(kVaryingWord.replaceAll(kQuoted.replaceAll(line, ""), ""));
}

std::string gistOfFirstError(std::string_view output) {
  // The word may also be part of a file's name.
  static const Regex kError(R"((?i)(?<![\w/.-])(error(?![\w/-]|\.\w).*))");
  return gistOf(kError.firstCapture(output).value_or(std::string(output)));
}

std::string gistOfCapture(std::string_view capture, const std::string& file) {
  static const Regex kAddress(R"(0x[0-9a-fA-F]{6,})");
  Words kept;
  const std::string text = withSingleSpaces(kAddress.replaceAll(capture, "0x"));
  for (const std::string_view word : split(text, " ")) {
    const auto holds = [&](const std::string& part) {
      return !part.empty() && word.find(part) != std::string::npos;
    };
    if (!holds("/tmp/") && !holds(normalPath(host::temporaryRoot()) + "/") && !holds(file))
      kept.emplace_back(word);
  }
  return joined(kept, " ");
}

}  // namespace sprout::difftest
