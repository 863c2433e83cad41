#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "difftest/report/report.h"
#include "difftest/support/process.h"

namespace sprout::difftest {

// All that a person needs about a case that did not pass, ending in the commands that repeat it.
std::string describeFailure(const CaseReport& failure);

// The command's stdout. On a terminal it keeps one line of progress below what has been printed.
// It may be used from many threads, and lets no control character of a program's through.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  void print(std::string_view text);
  void showProgress(std::string_view line);

 private:
  void replaceProgress(std::string_view text);

  std::mutex mutex_;
  bool isTerminal_;
  bool showsProgress_ = false;
  Stopwatch sinceProgress_;
};

}  // namespace sprout::difftest
