#pragma once

// Completes a name at the prompt. The session lives in another process, so this asks the language
// server's engine about a program that has the entries so far as one function.

#include <string>
#include <vector>

#include "driver/cli/invocation.h"

namespace sprout::driver {

class EntryCompleter {
 public:
  explicit EntryCompleter(Invocation invocation) : invocation_(std::move(invocation)) {}

  void addEntry(const std::string& entry);
  // All that the last word of `typed` may become.
  Words complete(const std::string& typed) const;

 private:
  Invocation invocation_;
  std::string entries_;
};

}  // namespace sprout::driver
