#pragma once

// A one-file case runs in its real folder, so what it writes there changes its next run. This finds
// out whether it does. A change in the folder is only a hint, because other cases run there at the
// same time. The proof is one more run in a copy of the folder.

#include <ctime>
#include <vector>

#include "difftest/engines/engine_set.h"

namespace sprout::difftest {

class FolderWatch {
 public:
  // Make it before the case runs.
  explicit FolderWatch(const Case& subject);

  // How the case's attempts went. The worse they did, the harder it is worth looking.
  enum class Attempts { Passed, FailedAlike, Differed };

  // The names of the files that the case writes.
  Words filesWritten(const EngineSet& engineSet, const std::vector<const Engine*>& engines,
                     Attempts attempts) const;

 private:
  bool isSuspect(Attempts attempts, const Language& language) const;
  bool hasChanged(const std::string& path) const;
  bool hasChangedFile(const Language& language) const;

  const Case& subject_;
  timespec start_{};
};

}  // namespace sprout::difftest
