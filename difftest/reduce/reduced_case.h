#pragma once

#include <string>

#include "difftest/reduce/failure_test.h"

namespace sprout::difftest {

// Where the result of `difftest reduce` is written: a file with its `.stdin`, a folder for a folder
// case, or a stream such as /dev/stdout.
class ReducedCase {
 public:
  // An empty `path` chooses NAME.reduced beside the case. Refuses one that would overwrite any of
  // the `inputs`.
  ReducedCase(const Case& original, const Language& language, std::string path,
              const Words& inputs);

  const std::string& path() const { return path_; }
  bool isStream() const { return isStream_; }

  // Writes the files that go with the source.
  void writeCompanions();
  void writeSource(const std::string& source) const;
  // Removes each file of a folder that the failure does not need.
  void pruneFolder(const FailureTest& test, const std::string& source) const;

 private:
  std::string sourcePath() const;

  const Case& original_;
  std::string path_;
  bool isStream_;
  bool isFolder_;
  Words copied_;  // From the top of the folder. Whatever else was there is left alone.
};

}  // namespace sprout::difftest
