#include "difftest/bisect/git.h"

#include "difftest/support/error.h"

namespace sprout::difftest {

ProcessResult Repository::run(const Words& command) const {
  return runProcess(
      {command,
       folder_,
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}},
      {.askToEnd = true});
}

std::string Repository::git(const Words& arguments) const {
  Words command = {"git",
                   "-c",
                   "core.hooksPath=/dev/null",
                   "-c",
                   "core.quotePath=false",
                   "-c",
                   "log.showSignature=false"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const ProcessResult result = run(command);
  if (!result.succeeded()) {
    refuse("in {}, `git {}` {}\n{}", folder_, shellQuoted(arguments), describeEnding(result),
           trimmed(result.err.start()));
  }
  return std::string(trimmed(result.out.all()));
}

std::string Repository::resolve(const std::string& revision) const {
  const ProcessResult result =
      run({"git", "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!result.succeeded()) refuse("`{}` names no commit in {}", revision, folder_);
  return std::string(trimmed(result.out.start()));
}

std::string Repository::headline(const std::string& commit) const {
  return git({"show", "--no-patch", "--format=%h %s", commit});
}

}  // namespace sprout::difftest
