#pragma once

// The fuzzer for Sprout. Consecutive seeds take turns among several strategies, each of which has
// an oracle of its own. Native code takes most of the time, so only the strategies that compare
// engines pay for it; what the engines share is tested on the interpreter alone.

#include <memory>
#include <string>

#include "difftest/campaign/program_source.h"
#include "difftest/generate/generate.h"
#include "difftest/mutate/written_programs.h"

namespace sprout::difftest {

struct FuzzSettings {
  int lines = kDefaultProgramLines;
  Dialect dialect = Dialect::Standalone;
  WrittenPrograms written;
  // False if the engines under test are not those inside difftest: then every program goes through
  // the real commands.
  bool screens = true;
  bool usesFeedback = false;
  std::string inputFolder;  // Where feedback keeps its inputs, if anywhere.
};

std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings,
                                                const EngineSet& engineSet);

}  // namespace sprout::difftest
