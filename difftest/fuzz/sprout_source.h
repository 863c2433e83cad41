#pragma once

#include <memory>
#include <string>
#include <vector>

#include "difftest/campaign/program_source.h"
#include "difftest/generate/generate.h"

namespace sprout::difftest {

struct FuzzSettings {
  int lines = kDefaultProgramLines;
  Dialect dialect = Dialect::Standalone;
  std::vector<std::string> casesToMutate;
  // False if the engines under test are not those inside difftest: then every program goes through
  // the real commands.
  bool screens = true;
};

// Generated and mutated Sprout programs, screened in a fork server.
std::unique_ptr<ProgramSource> makeSproutSource(const FuzzSettings& settings,
                                                const EngineSet& engineSet);

}  // namespace sprout::difftest
