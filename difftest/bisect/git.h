#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "difftest/support/files.h"

namespace sprout::difftest {

// Runs commands in one repository, whichever one the environment of a git hook points at.
class Repository {
 public:
  explicit Repository(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }
  ProcessResult run(const Words& command) const;
  ProcessResult tryGit(const Words& arguments) const;
  // What git prints, without the last line end. Refuses with git's own words if it fails.
  std::string git(const Words& arguments) const;

  // The full hash of the commit that a user's revision names.
  std::optional<std::string> find(const std::string& revision) const;
  // "1a2b3c4 Subject".
  std::string headline(const std::string& commit) const;
  // The keys that match the pattern, with their values, in the configuration that `source` chooses.
  std::vector<std::pair<std::string, std::string>> settings(const Words& source,
                                                            const std::string& pattern) const;
  // The absolute path of the folder that holds its objects.
  std::string gitFolder() const;
  bool isShallow() const { return exists(joinPath(gitFolder(), "shallow")); }
  // Whether a shallow clone lacks the parents of this commit.
  bool isCutOffAt(const std::string& commit) const;

 private:
  std::string folder_;
};

}  // namespace sprout::difftest
