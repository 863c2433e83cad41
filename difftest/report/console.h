#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "difftest/report/report.h"

namespace sprout::difftest {

// All that a person needs about a case that did not pass, ending in the commands that repeat it.
// None of a program's control characters is left in it.
std::string describeFailure(const CaseReport& failure, bool inColour = false);

// The command's stdout. On a terminal it uses colour, and keeps one line of progress below what has
// been printed. It may be used from many threads, and lets no control character of a program's
// through.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  void print(std::string_view text);
  // Prints a failure in full, and of any other case only its note.
  void printCase(const CaseReport& result);
  void showProgress(std::string_view line);

 private:
  void replaceProgress(const std::string& text, bool isProgress);

  std::mutex mutex_;
  bool isTerminal_;
  bool usesColour_;
  bool showsProgress_ = false;
  Stopwatch sinceProgress_;
};

}  // namespace sprout::difftest
