#include "difftest/cases/directives.h"

#include <algorithm>
#include <array>

#include "difftest/support/error.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

bool appendWords(Words& words, std::string_view value) {
  const std::optional<Words> more = splitShellWords(value);
  if (more) words.insert(words.end(), more->begin(), more->end());
  return more.has_value();
}

bool isAssignment(const std::string& word) {
  return word.find('=') != std::string::npos && !word.starts_with('=');
}

struct Directive {
  std::string_view name;
  std::string_view wants;
  bool (*apply)(Case& target, std::string_view value);
};

constexpr std::array kDirectives = {
    Directive{"exit", "a status from 0 to 255",
              [](Case& target, std::string_view value) {
                const auto status = parseNumber<std::uint8_t>(value);
                target.statuses = {status.value_or(0)};
                return status.has_value();
              }},
    Directive{
        "args", "words whose quotes are closed",
        [](Case& target, std::string_view value) { return appendWords(target.arguments, value); }},
    Directive{
        "flags", "words whose quotes are closed",
        [](Case& target, std::string_view value) { return appendWords(target.flags, value); }},
    Directive{
        "library", "the root files of libraries",
        [](Case& target, std::string_view value) { return appendWords(target.libraries, value); }},
    Directive{
        "clibrary", "the names of C files",
        [](Case& target, std::string_view value) { return appendWords(target.cLibraries, value); }},
    Directive{"env", "words of the form NAME=VALUE",
              [](Case& target, std::string_view value) {
                return appendWords(target.environment, value) &&
                       std::ranges::all_of(target.environment, isAssignment);
              }},
    Directive{"timeout", "a positive number of seconds",
              [](Case& target, std::string_view value) {
                target.seconds = parseNumber<double>(value).value_or(0);
                return target.seconds > 0;
              }},
    Directive{"leaks", "the word `allowed`",
              [](Case& target, std::string_view value) {
                target.checkLeaks = false;
                return value == "allowed";
              }},
    Directive{"xfail", "the reason for the failure",
              [](Case& target, std::string_view value) {
                target.knownFailure = value;
                return !value.empty();
              }},
};

// One letter added, dropped or changed, or two neighbours swapped.
bool isSlipFor(std::string_view typed, std::string_view meant) {
  const auto [typedRest, meantRest] = std::ranges::mismatch(typed, meant);
  const auto sameEnd = std::mismatch(typed.rbegin(), std::reverse_iterator(typedRest),
                                     meant.rbegin(), std::reverse_iterator(meantRest));
  typed = {typedRest, sameEnd.first.base()};
  meant = {meantRest, sameEnd.second.base()};
  return std::max(typed.size(), meant.size()) == 1 ||
         (typed.size() == 2 && std::ranges::is_permutation(typed, meant));
}

// In `// word: text`, the word if it is all lower-case letters.
std::string_view directiveNameIn(std::string_view comment) {
  const std::size_t end = comment.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (end == std::string_view::npos || comment[end] != ':') return {};
  const bool isAddressOrPath =
      comment.substr(end).starts_with("://") || comment.substr(end).starts_with("::");
  return isAddressOrPath ? "" : comment.substr(0, end);
}

// Prose may wrap so that a line starts with `word:`, and other languages' tools have such comments
// of their own. There only a near miss of a real directive is taken for a mistake.
void refuseIfMistake(std::string_view name, bool mayBeProse, const std::string& place) {
  Words names;
  for (const Directive& directive : kDirectives) {
    if (isSlipFor(name, directive.name)) {
      refuse("{}: unknown directive `{}`; did you mean `{}`?", place, name, directive.name);
    }
    names.emplace_back(directive.name);
  }
  if (!mayBeProse) {
    refuse("{}: unknown directive `{}`; there are {}. Start a comment with a capital letter", place,
           name, joined(names, ", "));
  }
}

std::optional<LineDiagnostic> parseMarker(std::string_view marker) {
  const std::size_t colon = marker.find(':');
  const std::string_view word = trimmed(marker.substr(0, colon));
  if (word != "error" && word != "warning") return std::nullopt;
  return LineDiagnostic{
      .kind = word == "error" ? DiagnosticLevel::Error : DiagnosticLevel::Warning,
      .text =
          std::string(colon == std::string_view::npos ? "" : trimmed(marker.substr(colon + 1)))};
}

}  // namespace

bool isDirective(std::string_view comment) {
  return std::ranges::find(kDirectives, directiveNameIn(trimmed(comment)), &Directive::name) !=
         kDirectives.end();
}

void readDirectives(Case& target, std::string_view source, const Language& language) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  bool mayBeProse = !language.isSprout();
  unsigned number = 0;
  for (std::string_view line : linesOf(source)) {
    line = trimmed(line);
    if ((++number == 1 && line.starts_with("#!")) || line.empty()) continue;
    if (!line.starts_with(language.comment)) return;
    const std::string_view comment = trimmed(line.substr(language.comment.size()));
    const std::string_view name = directiveNameIn(comment);
    if (name.empty()) {
      mayBeProse = true;
      continue;
    }
    const std::string place = fmt::format("{}:{}", target.sourcePath(), number);
    const std::string_view value = trimmed(comment.substr(name.size() + 1));
    const auto* directive = std::ranges::find(kDirectives, name, &Directive::name);
    if (directive == kDirectives.end()) {
      refuseIfMistake(name, mayBeProse, place);
    } else if (!directive->apply(target, value)) {
      refuse("{}: the directive `{}` takes {}, not `{}`", place, name, directive->wants, value);
    }
  }
}

void readMarkers(Case& target, const std::string& file, std::string_view source,
                 const Language& language) {
  const std::string opener = language.comment + "~";
  if (source.find(opener) == std::string_view::npos) return;
  unsigned number = 0;
  for (const std::string_view line : linesOf(source)) {
    ++number;
    const std::vector<std::string_view> parts = split(line, opener);
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (std::optional<LineDiagnostic> marker = parseMarker(parts[i])) {
        target.markers.push_back({marker->kind, file, number, marker->text});
      } else if (language.isSprout() && !parts[i].starts_with('~')) {
        refuse("{}:{}: a marker is `{} error` or `{} warning`, and may go on with `: TEXT`",
               joinPath(target.folder, file), number, opener, opener);
      }
    }
  }
}

}  // namespace sprout::difftest
