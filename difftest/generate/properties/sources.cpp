#include "difftest/generate/properties/sources.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "difftest/support/text.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::string_view kSourceFiles[] = {
#include "property_sources.def"
};
constexpr std::string_view kCallsLine = "// Calls: ";

std::vector<std::string_view> namesIn(std::string_view code) {
  const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> names;
  for (const auto* start = code.begin();
       (start = std::find_if(start, code.end(), isInName)) != code.end();
       start += names.back().size())
    names.emplace_back(start, std::find_if_not(start, code.end(), isInName));
  return names;
}

std::string_view nameOfItem(std::string_view item) {
  std::vector<std::string_view> names = namesIn(item.substr(0, item.find('\n')));
  std::erase_if(names, [](std::string_view name) { return name.size() == 1; });
  return names.front() == "use" || names.front() == "impl" ? names.back() : names[1];
}

struct Sources {
  Sources() {
    for (const std::string_view file : kSourceFiles) {
      int calls = 0;
      for (const std::string_view paragraph : split(file, "\n\n")) {
        if (paragraph.starts_with(kCallsLine))
          calls = parseNumber<int>(paragraph.substr(kCallsLine.size())).value();
        Words lines;
        for (const std::string_view line : linesOf(paragraph)) {
          if (!trimmed(line).starts_with("//")) lines.emplace_back(trimmed(line));
        }
        if (lines.empty()) continue;
        (calls > 0 ? properties : helpers)
            .push_back({std::string(nameOfItem(lines.front())), joined(lines, "\n"), calls});
      }
    }
  }

  std::vector<SourceItem> properties;
  std::vector<SourceItem> helpers;
};

const Sources& sources() {
  static const Sources kSources;
  return kSources;
}

void noteHelpersNamedIn(std::string_view code, std::set<std::string_view>& named) {
  for (const std::string_view name : namesIn(code)) {
    if (!named.insert(name).second) continue;
    for (const SourceItem& helper : sources().helpers) {
      if (helper.name == name) noteHelpersNamedIn(helper.text, named);
    }
  }
}

}  // namespace

const std::vector<SourceItem>& generalProperties() { return sources().properties; }

bool hasHelper(std::string_view name) {
  return std::ranges::count(sources().helpers, name, &SourceItem::name) > 0;
}

Code withHelpers(const Code& program) {
  std::set<std::string_view> named;
  noteHelpersNamedIn(program, named);
  Code helpers;
  for (const SourceItem& helper : sources().helpers) {
    if (named.contains(helper.name)) helpers += cat({helper.text, "\n\n"});
  }
  return helpers + program;
}

}  // namespace sprout::difftest::generate
