#include "difftest/cli/options.h"

#include "difftest/engines/builtin.h"

namespace sprout::difftest {

void addEngineOptions(Options& options, EngineChoice& choice) {
  Words names;
  for (const Engine& engine : sproutEngines("")) names.push_back(engine.name);
  options.value(
      "engines", "LIST", choice.engines,
      fmt::format("Any of {} and those of --config; the first is the reference (default: {})",
                  joined(names, ", "), choice.defaultEngines));
  options.value("config", "FILE", choice.config,
                "Engines for any language, which become the default");
  options.value("timeout", "S", choice.seconds,
                "Seconds for each engine (default: the case's own)");
  options.flag("checked-heap", choice.checkedHeap, "Make a use or release of a freed cell a crash");
}

void addEngineAndBinaryOptions(Options& options, EngineChoice& choice) {
  options.value("sprout", "PATH", choice.sprout,
                "The binary to test (default: the one beside difftest)");
  addEngineOptions(options, choice);
}

void addJobsOption(Options& options, unsigned& jobs) {
  jobs = availableCores();
  options.value("jobs,j", "N", jobs,
                "How many to run at once (default: the cores that we may use)");
}

}  // namespace sprout::difftest
