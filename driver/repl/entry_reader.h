#pragma once

#include <memory>
#include <optional>
#include <string>

namespace sprout::driver {

// Reads stdin by entries, each of as many lines as it takes to close its brackets. On a terminal
// that is with prompts, editing and a history that lasts; Ctrl-C drops what has been typed.
class EntryReader {
 public:
  EntryReader();
  ~EntryReader();

  bool isInteractive() const { return editor_ != nullptr; }
  // Nothing at the end of the input.
  std::optional<std::string> read();

 private:
  class Editor;
  std::unique_ptr<Editor> editor_;
};

}  // namespace sprout::driver
