#pragma once

// Shrinks a program by editing its syntax tree, knowing its types, largest cuts first. Each
// candidate goes through the frontend in this process, which costs a millisecond and mends or
// rejects most bad ones, before the caller's far slower test sees it.

#include <functional>
#include <string>

#include "difftest/judge/judge.h"
#include "frontend/base/source/module_files.h"

namespace sprout::difftest {

// A property (generate/model/property_names.h) is the only witness of a fault that all engines
// share. Where they differ, or one crashes, it is code like any other.
enum class Properties : bool { Protected, Editable };

inline Properties propertiesFor(const Judgement& failure) {
  return failure.verdict == Verdict::Wrong ? Properties::Protected : Properties::Editable;
}

// Otherwise see external_reducer.h.
inline bool usesOwnReducer(const Language& language) {
  return language.isSprout() && language.reduce.empty();
}

struct ReduceOptions {
  // Sees only programs without errors, other than those that the original has.
  std::function<bool(const std::string& source)> stillFails;
  // Told of each smaller program that fails. Optional.
  std::function<void(const std::string& source)> onProgress;
  // For `mod name;`, by the path from the root file's folder. Optional.
  FileReader readModule;
  double seconds = 1e9;
  Properties properties = Properties::Protected;
};

// The smallest failing program found.
std::string reduceProgram(std::string source, const ReduceOptions& options);

}  // namespace sprout::difftest
