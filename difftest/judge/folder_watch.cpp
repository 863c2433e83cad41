#include "difftest/judge/folder_watch.h"

#include <algorithm>
#include <filesystem>

#include <sys/stat.h>

namespace sprout::difftest {

// Files are stamped by the coarse clock, which lags behind the exact one.
FolderWatch::FolderWatch(const Case& subject) : subject_(subject) {
  clock_gettime(CLOCK_REALTIME_COARSE, &start_);
}

bool FolderWatch::hasChanged(const std::string& path) const {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) >=
             std::pair(start_.tv_sec, start_.tv_nsec);
}

// Sources and expected outputs are written by a campaign and by --bless.
bool FolderWatch::hasChangedFile(const Language& language) const {
  std::error_code unreadable;
  return std::ranges::any_of(
      std::filesystem::directory_iterator(subject_.folder, unreadable), [&](const auto& entry) {
        const std::string& path = entry.path().native();
        return !path.ends_with(language.extension) && !language.isCompanionFile(path) &&
               !isOurTemporaryFolder(path) && hasChanged(path);
      });
}

// Looking at every file of the folder is too slow to do for each case that passes.
bool FolderWatch::isSuspect(Attempts attempts, const Language& language) const {
  switch (attempts) {
    case Attempts::Passed: return hasChanged(subject_.folder) && hasChangedFile(language);
    case Attempts::FailedAlike: return hasChanged(subject_.folder) || hasChangedFile(language);
    case Attempts::Differed: return true;
  }
  __builtin_unreachable();
}

Words FolderWatch::filesWritten(const EngineSet& engineSet,
                                const std::vector<const Engine*>& engines,
                                Attempts attempts) const {
  if (subject_.ownsFolder || !isSuspect(attempts, engineSet.language)) return {};
  const CaseCopy copy(subject_);
  Case isolated = subject_;
  isolated.folder = copy.folder();
  const CaseCopy::Snapshot before = copy.snapshot();
  for (const Engine* engine : engines) {
    CaseRunner(isolated, engineSet.settings).run(*engine);
    if (Words written = copy.touchedSince(before); !written.empty()) return written;
  }
  return {};
}

}  // namespace sprout::difftest
