#pragma once

#include <string>

#include "difftest/cli/options.h"
#include "difftest/report/console.h"
#include "difftest/report/report.h"

namespace sprout::difftest {

// The --json, --junit and --html of a verb that ends in a report.
class ReportFiles {
 public:
  void addOptions(Options& options);
  // Call it before the work, which a mistyped path must not waste.
  void requireWritable() const;
  // Writes the files, prints the last line, and returns the exit status.
  int conclude(const Report& report, Console& console) const;

 private:
  std::string json_;
  std::string junit_;
  std::string html_;
};

}  // namespace sprout::difftest
