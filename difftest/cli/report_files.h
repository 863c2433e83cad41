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
  // Call it before the work, which a mistyped path must not waste. It refuses a report that could
  // not be written, or that would replace something that these engines or cases read.
  void prepare(const EngineSet& engineSet, const Words& cases, Words otherInputs = {}) const;
  // Writes the files, prints the summary, and returns the exit status.
  int conclude(const Report& report, Console& console) const;

 private:
  std::string json_;
  std::string junit_;
  std::string html_;
};

}  // namespace sprout::difftest
