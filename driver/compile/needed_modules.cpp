#include "driver/compile/needed_modules.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "frontend/syntax/lex/scanning.h"

namespace sprout::driver {
namespace {

constexpr std::string_view kOnDemand = "// On demand";

// Takes the first word off the text. It is empty if there is none.
std::string_view takeWord(std::string_view& text) {
  const auto isInWord = [](char byte) { return syntax::isNameCharacter(byte); };
  const char* start = std::ranges::find_if(text, isInWord);
  text = {std::find_if_not(start, text.end(), isInWord), text.end()};
  return {start, text.begin()};
}

// Whether what follows `mod` may name a file, of whose words nothing is known yet.
bool mayBeModuleFile(std::string_view rest) {
  const char* start = rest.begin();
  const std::string_view name = takeWord(rest);
  const bool isPlain = name.begin() == start + 1 && !rest.empty() && rest[0] != '#';
  const std::size_t next = rest.find_first_not_of(" \t\r\n");
  return !isPlain || (next != std::string_view::npos && (rest[next] == ';' || rest[next] == '/'));
}

class ModuleChoice {
 public:
  explicit ModuleChoice(std::span<const StandardFile> library)
      : library_(library), isNeeded_(library.size()) {
    for (std::size_t module = 0; module < library.size(); ++module) {
      isNeeded_[module] = !library[module].text.starts_with(kOnDemand);
      if (!isNeeded_[module]) addNamesOf(module);
    }
    addName("mod", kEveryModule);
    addName("prelude", kEveryModule);
  }

  void noteWordsOf(std::string_view text) {
    for (std::string_view word; !(word = takeWord(text)).empty();) {
      for (const auto& [name, module] : names_[bucketOf(word)]) {
        if (name == word && (word != "mod" || mayBeModuleFile(text))) need(module);
      }
    }
  }

  std::vector<StandardFile> chosen() const {
    std::vector<StandardFile> files;
    for (std::size_t module = 0; module < library_.size(); ++module) {
      if (isNeeded_[module]) files.push_back(library_[module]);
    }
    return files;
  }

 private:
  static constexpr std::size_t kEveryModule = SIZE_MAX;
  static constexpr std::size_t kBuckets = 512;

  // Every word of a program comes here, so this does not read it whole.
  static std::size_t bucketOf(std::string_view word) {
    return (word.front() * 31U + word.back() * 7U + word.size() * 67) % kBuckets;
  }

  void addName(std::string_view name, std::size_t module) {
    names_[bucketOf(name)].emplace_back(name, module);
  }

  void addNamesOf(std::size_t module) {
    addName(library_[module].name, module);
    std::string_view text = library_[module].text.substr(kOnDemand.size());
    if (text.starts_with(':')) {
      text = text.substr(0, text.find('\n'));
      for (std::string_view word; !(word = takeWord(text)).empty();) addName(word, module);
      return;
    }
    for (const std::string_view keyword : {" fn ", "pub const ", "pub trait "}) {
      std::string_view rest = text;
      for (std::size_t at = 0; (at = rest.find(keyword)) != std::string_view::npos;) {
        rest.remove_prefix(at + keyword.size());
        addName(takeWord(rest), module);
      }
    }
  }

  void need(std::size_t module) {
    if (module == kEveryModule) {
      isNeeded_.assign(library_.size(), true);
    } else if (!isNeeded_[module]) {
      isNeeded_[module] = true;
      noteWordsOf(library_[module].text);
    }
  }

  std::span<const StandardFile> library_;
  std::vector<bool> isNeeded_;
  std::array<std::vector<std::pair<std::string_view, std::size_t>>, kBuckets> names_;
};

}  // namespace

std::vector<StandardFile> neededModules(std::span<const StandardFile> library,
                                        std::string_view root) {
  ModuleChoice choice(library);
  choice.noteWordsOf(root);
  return choice.chosen();
}

}  // namespace sprout::driver
