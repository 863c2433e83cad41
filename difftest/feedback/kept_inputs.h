#pragma once

// The inputs that made the toolchain do something new. Each is a file named after its content, so
// workers, shards and later campaigns can share one folder, and two folders merge by copying.

#include <deque>
#include <optional>
#include <string>

#include "difftest/generate/generate.h"
#include "frontend/base/support/hash_map.h"

namespace sprout::difftest {

// The choices that give a generated program, or else the text of an edited one.
struct Input {
  Content content = Content::Everything;
  Choices choices;
  std::string text;
};

// Changes a few numbers, or draws, drops or repeats a section, or takes one from `other`.
Choices mutatedChoices(Choices choices, const Choices& other, Random& random);

class KeptInputs {
 public:
  // With no folder, nothing outlasts the process.
  explicit KeptInputs(std::string folder);

  bool empty() const { return inputs_.empty(); }
  void keep(Input input);
  // Mostly a recent one, since what is found late is rare.
  const Input& pick(Random& random) const;
  // One that another process has kept, and that this one has not yet seen.
  std::optional<Input> takeUnseen();
  // Adds one that `takeUnseen` gave, and that has been worth its run.
  void adopt(Input input) { inputs_.push_back(std::move(input)); }

 private:
  std::string folder_;
  std::deque<Input> inputs_;
  HashSet<std::string> knownPaths_;
  std::vector<std::string> unseenPaths_;
  int callsUntilLook_ = 0;
};

}  // namespace sprout::difftest
