#include "difftest/feedback/kept_inputs.h"

#include <algorithm>

#include "difftest/report/report.h"
#include "difftest/support/files.h"

namespace sprout::difftest {
namespace {

constexpr std::string_view kTextSuffix = ".text";
constexpr std::string_view kChoicesSuffix = ".choices";
constexpr int kCallsBetweenLooks = 100;

// The first line has the kind of content, and each other line a section.
std::string textOf(const Input& input) {
  std::string text = std::to_string(static_cast<int>(input.content));
  for (const ChoiceSection& section : input.choices) {
    text += '\n';
    for (const std::uint64_t choice : section) text += std::to_string(choice) + ' ';
  }
  return text + '\n';
}

// Any numbers give a program, so a file that is damaged or from another release does no harm.
Input parseChoices(std::string_view text) {
  Input input;
  for (const std::string_view line : linesOf(text)) {
    ChoiceSection& section = input.choices.emplace_back();
    for (const std::string_view word : split(trimmed(line), " ")) {
      if (!word.empty()) section.push_back(parseNumber<std::uint64_t>(word).value_or(0));
    }
  }
  if (input.choices.empty()) return input;
  for (const Content content : {Content::Properties, Content::OneScenario}) {
    if (input.choices.front() == ChoiceSection{static_cast<std::uint64_t>(content)})
      input.content = content;
  }
  input.choices.erase(input.choices.begin());
  return input;
}

}  // namespace

Choices mutatedChoices(Choices choices, const Choices& other, Random& random) {
  for (int count = random.between(1, 4); count > 0 && !choices.empty(); --count) {
    const auto at = choices.begin() + static_cast<std::ptrdiff_t>(random.below(choices.size()));
    const std::size_t position = random.below(at->size() + 1);
    switch (random.between(0, 7)) {
      case 0: at->resize(position); break;
      case 1: choices.erase(at); break;
      case 2: choices.insert(at, ChoiceSection(*at)); break;
      case 3:
        if (!other.empty()) *at = random.pick(other);
        break;
      default:
        if (position < at->size()) (*at)[position] = random.next();
    }
  }
  return choices;
}

KeptInputs::KeptInputs(std::string folder) : folder_(std::move(folder)) {
  if (!folder_.empty()) makeFolders(folder_);
}

void KeptInputs::keep(Input input) {
  if (!folder_.empty()) {
    const bool isText = !input.text.empty();
    const std::string bytes = isText ? input.text : textOf(input);
    const std::string path =
        joinPath(folder_, fingerprint({bytes}).append(isText ? kTextSuffix : kChoicesSuffix));
    if (knownPaths_.insert(path).second) writeFile(path, bytes);
  }
  adopt(std::move(input));
}

const Input& KeptInputs::pick(Random& random) const {
  const std::size_t first = random.below(inputs_.size());
  return inputs_[std::max(first, random.below(inputs_.size()))];
}

std::optional<Input> KeptInputs::takeUnseen() {
  if (!folder_.empty() && --callsUntilLook_ < 0) {
    callsUntilLook_ = kCallsBetweenLooks;
    for (const std::string& path : entriesOf(folder_)) {
      const bool isInput = path.ends_with(kTextSuffix) || path.ends_with(kChoicesSuffix);
      if (isInput && knownPaths_.insert(path).second) unseenPaths_.push_back(path);
    }
  }
  if (unseenPaths_.empty()) return std::nullopt;
  const std::string path = std::move(unseenPaths_.back());
  unseenPaths_.pop_back();
  return path.ends_with(kTextSuffix) ? Input{.text = readFile(path)} : parseChoices(readFile(path));
}

}  // namespace sprout::difftest
