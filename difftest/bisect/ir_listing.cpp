#include "difftest/bisect/ir_listing.h"

#include <map>

#include <fmt/core.h>

#include "difftest/support/line_diff.h"
#include "difftest/support/text.h"

namespace sprout::difftest {
namespace {

constexpr std::size_t kMostFunctionsShown = 3;

// The name in `fn NAME(…` or in `define … @NAME(…`, where LLVM may quote it.
std::string_view functionDefinedBy(std::string_view line) {
  if (line.starts_with("fn ")) return line.substr(3, line.find_first_of(" (", 3) - 3);
  if (!line.starts_with("define ")) return {};
  line.remove_prefix(line.find('@') + 1);
  return line.starts_with('"') ? line.substr(1, line.find('"', 1) - 1)
                               : line.substr(0, line.find('('));
}

struct Versions {
  std::string before;
  std::string after;
};

// A function goes on to its closing brace, or to the next function.
void collectFunctions(std::string_view listing, std::string Versions::* version,
                      std::map<std::string_view, Versions>& functions) {
  std::string* text = nullptr;
  for (const std::string_view line : linesOf(listing)) {
    if (const std::string_view name = functionDefinedBy(line); !name.empty())
      text = &(functions[name].*version);
    if (text != nullptr) text->append(line).push_back('\n');
    if (line == "}") text = nullptr;
  }
}

std::string showVersions(std::string_view name, const Versions& versions) {
  std::string before = fmt::format("\n{} before:\n", name);
  std::string after = fmt::format("\n{} after:\n", name);
  const auto tidy = [](const std::string& text) {
    return text.empty() ? "" : std::string(trimmed(text)) + "\n";
  };
  const std::string oldText = tidy(versions.before);
  const std::string newText = tidy(versions.after);
  for (const DiffLine& line : diffLines(oldText, newText)) {
    const bool kept = line.side == DiffLine::In::Both;
    if (line.side != DiffLine::In::Right) before.append(kept ? "  " : "- ").append(line.text);
    if (line.side != DiffLine::In::Left) after.append(kept ? "  " : "+ ").append(line.text);
  }
  return before + after;
}

}  // namespace

std::string OptimisationStep::function() const {
  const std::string_view name = split(subject, " in function ").back();
  return std::string(name.starts_with('(') ? name.substr(1, name.find_first_of(",)") - 1) : name);
}

std::optional<OptimisationStep> lastStepIn(std::string_view log) {
  constexpr std::string_view kOpener = "BISECT: running pass (";
  const std::size_t start = log.rfind(kOpener);
  if (start == std::string_view::npos) return std::nullopt;
  log.remove_prefix(start + kOpener.size());
  const std::string_view line = log.substr(0, log.find('\n'));
  const std::size_t close = line.find(") ");
  const std::size_t on = line.find(" on ", close);
  const auto number = parseNumber<unsigned>(line.substr(0, close));
  if (!number || on == std::string_view::npos) return std::nullopt;
  return OptimisationStep{*number, std::string(line.substr(close + 2, on - close - 2)),
                          std::string(line.substr(on + 4))};
}

std::string showChange(std::string_view before, std::string_view after,
                       const std::string& function) {
  std::map<std::string_view, Versions> functions;
  collectFunctions(before, &Versions::before, functions);
  collectFunctions(after, &Versions::after, functions);
  std::erase_if(functions,
                [](const auto& entry) { return entry.second.before == entry.second.after; });
  if (const auto named = functions.find(function); named != functions.end())
    return showVersions(function, named->second);

  std::string text;
  std::size_t shown = 0;
  for (const auto& [name, versions] : functions) {
    if (shown++ < kMostFunctionsShown) text += showVersions(name, versions);
  }
  if (shown > kMostFunctionsShown)
    text += fmt::format("\nand {} more changed\n", shown - kMostFunctionsShown);
  return text;
}

}  // namespace sprout::difftest
