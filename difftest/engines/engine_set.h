#pragma once

#include <optional>
#include <string>
#include <vector>

#include "difftest/engines/runner.h"

namespace sprout::difftest {

// What the command line says about the engines.
struct EngineChoice {
  std::string engines;  // Names between commas. Empty: those of `config`, else `defaultEngines`.
  std::string defaultEngines = "interp,O0,O2";
  std::string sprout;  // Empty: the one beside difftest.
  std::string config;
  std::optional<double> seconds;
  bool checkedHeap = false;
};

// The engines that each case runs on, and their language. The first engine is the reference.
struct EngineSet {
  Language language;
  std::vector<Engine> engines;
  std::optional<Engine> checker;  // If any of the engines is Sprout's.
  RunSettings settings;
  EngineChoice choice;

  Words engineNames() const;
  // The options that choose these engines again.
  Words asOptions() const;
  // The config, and every file that its commands name.
  Words inputFiles() const;
};

// Refuses an unknown engine, and one whose program is missing.
EngineSet loadEngines(const EngineChoice& choice);
// The language alone, which needs none of the programs.
Language loadLanguage(const EngineChoice& choice);

}  // namespace sprout::difftest
