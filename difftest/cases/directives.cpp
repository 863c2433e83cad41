#include "difftest/cases/directives.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>

#include "difftest/support/error.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

// A comment taken apart as `NAME(ENGINES): VALUE`, whether or not it is a directive.
struct DirectiveLine {
  std::string name;
  Words engines;
  std::string_view value;
  bool hasColon = false;
  bool isWellFormed = false;  // It has the colon, and no stray character before that.
};

DirectiveLine parseDirectiveLine(std::string_view comment) {
  const auto takeWhile = [&](const auto& belongs) {
    const std::string_view taken(comment.begin(), std::ranges::find_if_not(comment, belongs));
    comment.remove_prefix(taken.size());
    return taken;
  };
  const auto skip = [&](std::string_view characters) {
    return takeWhile([&](char each) { return characters.find(each) != std::string::npos; }).size();
  };
  DirectiveLine line;
  line.name = takeWhile(
      [](unsigned char each) { return std::isalnum(each) != 0 || each == '-' || each == '_'; });
  std::size_t strays = skip(" \t");
  if (comment.starts_with('(')) {
    comment.remove_prefix(1);
    for (const auto engine :
         split(takeWhile([](char each) { return each != ')' && each != ':'; }), ","))
      line.engines.emplace_back(trimmed(engine));
    strays += (skip(")") == 1 ? 0 : 1) + skip(" \t");
  }
  // `://` and `::` belong to an address and to a path.
  line.hasColon =
      comment.starts_with(':') && !comment.starts_with("://") && !comment.starts_with("::");
  line.isWellFormed = line.hasColon && strays == 0;
  if (line.hasColon || comment.starts_with('=') || comment.starts_with(';'))
    comment.remove_prefix(1);
  line.value = trimmed(comment);
  return line;
}

bool appendWords(Words& words, std::string_view value) {
  const std::optional<Words> more = splitShellWords(value);
  if (more) words.insert(words.end(), more->begin(), more->end());
  return more.has_value();
}

bool isAssignment(const std::string& word) {
  return word.find('=') != std::string::npos && !word.starts_with('=');
}

bool addReasons(std::map<std::string, std::string>& reasons, const DirectiveLine& line) {
  for (const std::string& engine : line.engines) reasons[engine] = line.value;
  return !line.engines.empty() && !line.value.empty();
}

template <Words Case::* List>
bool appendTo(Case& target, const DirectiveLine& line) {
  return appendWords(target.*List, line.value);
}

struct Directive {
  std::string_view name;
  std::string_view wants;
  // Returns whether the value is what it wants.
  bool (*apply)(Case& target, const DirectiveLine& line);
  bool takesEngines = false;
};

constexpr std::array kDirectives = {
    Directive{"exit", "a status from 0 to 255",
              [](Case& target, const DirectiveLine& line) {
                const auto status = parseNumber<std::uint8_t>(line.value);
                target.statuses = {status.value_or(0)};
                return status.has_value();
              }},
    Directive{"args", "words whose quotes are closed", appendTo<&Case::arguments>},
    Directive{"flags", "words whose quotes are closed", appendTo<&Case::flags>},
    Directive{"library", "the root files of libraries", appendTo<&Case::libraries>},
    Directive{"clibrary", "the names of C files", appendTo<&Case::cLibraries>},
    Directive{"env", "words of the form NAME=VALUE",
              [](Case& target, const DirectiveLine& line) {
                return appendWords(target.environment, line.value) &&
                       std::ranges::all_of(target.environment, isAssignment);
              }},
    Directive{"timeout", "a positive number of seconds",
              [](Case& target, const DirectiveLine& line) {
                target.seconds = parseNumber<double>(line.value).value_or(0);
                return target.seconds > 0;
              }},
    Directive{"leaks", "the word `allowed`",
              [](Case& target, const DirectiveLine& line) {
                target.checkLeaks = false;
                return line.value == "allowed";
              }},
    Directive{"compare", ComparedParts::kChoices,
              [](Case& target, const DirectiveLine& line) {
                std::string names(line.value);
                std::ranges::replace(names, ',', ' ');
                const auto parts = ComparedParts::named(splitShellWords(names).value_or(Words()));
                target.compared = parts.value_or(ComparedParts());
                return parts.has_value();
              }},
    Directive{"xfail", "the reason for the failure",
              [](Case& target, const DirectiveLine& line) {
                if (!line.engines.empty()) return addReasons(target.knownEngineFailures, line);
                target.knownFailure = line.value;
                return !line.value.empty();
              },
              true},
    Directive{"skip", "an engine and a reason, as in `skip(O2): too slow`",
              [](Case& target, const DirectiveLine& line) {
                return addReasons(target.skippedEngines, line);
              },
              true},
};

const Directive* directiveFor(const DirectiveLine& line) {
  const auto* found = std::ranges::find(kDirectives, line.name, &Directive::name);
  return line.isWellFormed && found != kDirectives.end() ? found : nullptr;
}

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

bool endsSentence(std::string_view text) {
  return text.size() > 1 && std::string_view(".!?,:").find(text.back()) != std::string::npos;
}

// A line of wrapped prose has no full stop, but it seldom lacks all of these words.
bool readsAsProse(std::string_view text) {
  static const Words kCommonWords = {"an",   "and",  "are", "as",  "by",   "can",   "for",  "from",
                                     "has",  "have", "is",  "not", "of",   "that",  "the",  "to",
                                     "when", "with", "it",  "be",  "must", "which", "were", "but"};
  return endsSentence(text) || std::ranges::any_of(split(text, " "), [](std::string_view word) {
           return std::ranges::count(kCommonWords, word) != 0;
         });
}

// Whether the rest of the line is what someone who meant this directive would have written.
bool valueSuits(const Directive& directive, const DirectiveLine& line, const Language& language) {
  const auto isEngine = [&](std::string_view name) {
    return std::ranges::count(language.engineNames, name) != 0;
  };
  if (!line.engines.empty()) {
    // `skip(n) drops n items` is prose.
    const bool mayNameEngine = line.engines.front().size() > 1 && !readsAsProse(line.value);
    return directive.takesEngines &&
           (line.hasColon || mayNameEngine || isEngine(line.engines.front()));
  }
  // No sentence starts with this word, unless it is about the directive.
  if (directive.name == "xfail") return line.hasColon || !endsSentence(line.value);
  if (line.value.empty()) return line.name == directive.name;
  // `skip O2: too slow`
  if (directive.name == "skip") return isEngine(split(line.value, ":").front());
  if (directive.name == "flags" && !line.value.starts_with('-')) return false;
  if (directive.name.ends_with("library") && line.value.find('.') == std::string::npos)
    return false;
  Case unused;
  return directive.apply(unused, line) && !readsAsProse(line.value);
}

// The directive that the line would be, but for letter case, one slip, or a missing colon or value.
const Directive* nearMissOf(const DirectiveLine& line, const Language& language) {
  const std::string lowerCase = boost::to_lower_copy(line.name);
  for (const Directive& directive : kDirectives) {
    const bool isNear =
        lowerCase == directive.name || (line.hasColon && isSlipFor(line.name, directive.name));
    if (isNear && valueSuits(directive, line, language)) return &directive;
  }
  return nullptr;
}

void applyDirective(const Directive& directive, const DirectiveLine& line, Case& target,
                    const Language& language, const std::string& place) {
  if (!line.engines.empty() && !directive.takesEngines)
    refuse("{}: the directive `{}` is for every engine, and cannot name one", place, line.name);
  for (const std::string& engine : line.engines) {
    if (!language.engineNames.empty() && std::ranges::count(language.engineNames, engine) == 0) {
      refuse("{}: unknown engine `{}`; there are {}", place, engine,
             joined(language.engineNames, ", "));
    }
  }
  if (!directive.apply(target, line)) {
    refuse("{}: the directive `{}` takes {}, not `{}`", place, line.name, directive.wants,
           line.value);
  }
}

[[noreturn]] void refuseUnknownDirective(const std::string& name, const std::string& place) {
  Words names;
  for (const Directive& directive : kDirectives) names.emplace_back(directive.name);
  refuse("{}: unknown directive `{}`; there are {}. Start a comment with a capital letter", place,
         name, joined(names, ", "));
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
  return directiveFor(parseDirectiveLine(trimmed(comment))) != nullptr;
}

void readDirectives(Case& target, std::string_view source, const Language& language) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (source.starts_with(kByteOrderMark)) source.remove_prefix(kByteOrderMark.size());
  // Prose may wrap so that a line starts with `word:`, and the tools of other languages have such
  // comments of their own. There only a near miss is taken for a mistake.
  bool mayBeProse = !language.isSprout();
  unsigned number = 0;
  for (std::string_view text : linesOf(source)) {
    text = trimmed(text);
    if ((++number == 1 && text.starts_with("#!")) || text.empty()) continue;
    if (!text.starts_with(language.comment)) return;
    std::string_view comment = text.substr(language.comment.size());
    const bool hasLongOpener = comment.starts_with(language.comment.back());  // `///` or `##`
    DirectiveLine line = parseDirectiveLine(trimmed(comment.substr(hasLongOpener ? 1 : 0)));
    if (hasLongOpener) line.isWellFormed = false;

    const std::string place = fmt::format("{}:{}", target.sourcePath(), number);
    const bool looksLikeDirective =
        line.isWellFormed && line.engines.empty() && !line.name.empty() &&
        std::ranges::all_of(line.name, [](unsigned char each) { return std::islower(each) != 0; });
    if (const Directive* directive = directiveFor(line)) {
      applyDirective(*directive, line, target, language, place);
    } else if (const Directive* meant = nearMissOf(line, language)) {
      refuse("{}: `{}` is nearly a directive; did you mean `{}`? Write `{} {}:` and {}", place,
             text, meant->name, language.comment, meant->name, meant->wants);
    } else if (looksLikeDirective && !mayBeProse) {
      refuseUnknownDirective(line.name, place);
    } else {
      mayBeProse = true;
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
