#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sprout::driver {

// Empty if the text does not end in a name.
std::string_view lastWordOf(std::string_view text);

// Reads stdin by entries, each of as many lines as it takes to close its brackets. On a terminal
// that is with prompts, editing and a history that lasts; Ctrl-C drops what has been typed.
class EntryReader {
 public:
  // Gives the words that may replace the last one of an entry, for the Tab key.
  using Completer = std::function<std::vector<std::string>(const std::string& typed)>;

  explicit EntryReader(Completer complete);
  ~EntryReader();

  bool isInteractive() const { return editor_ != nullptr; }
  // Nothing at the end of the input.
  std::optional<std::string> read();

 private:
  class Editor;
  std::unique_ptr<Editor> editor_;
};

}  // namespace sprout::driver
