#pragma once

#include <string>

#include "difftest/support/files.h"

namespace sprout::difftest {

// Runs commands in one repository, whichever one the environment of a git hook points at.
class Repository {
 public:
  explicit Repository(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  ProcessResult run(const Words& command) const;
  // What git prints, without the last line end. Refuses with git's own words if it fails.
  std::string git(const Words& arguments) const;
  // The full hash of the commit that a user's revision names.
  std::string resolve(const std::string& revision) const;
  // "1a2b3c4 Subject".
  std::string headline(const std::string& commit) const;

 private:
  std::string folder_;
};

}  // namespace sprout::difftest
