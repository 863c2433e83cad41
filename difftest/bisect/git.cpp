#include "difftest/bisect/git.h"

#include "difftest/support/error.h"

namespace sprout::difftest {

// The command is not in the terminal's foreground, so asking for a password would stop it for good.
ProcessResult Repository::run(const Words& command) const {
  return runProcess({command,
                     folder_,
                     {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                      "GIT_OBJECT_DIRECTORY", "GIT_TERMINAL_PROMPT=0"}},
                    {.askToEnd = true});
}

ProcessResult Repository::tryGit(const Words& arguments) const {
  Words command = {"git"};
  for (const char* setting : {"core.hooksPath=/dev/null", "core.quotePath=false",
                              "log.showSignature=false", "submodule.recurse=false"}) {
    extend(command, {"-c", setting});
  }
  extend(command, arguments);
  return run(command);
}

std::string Repository::git(const Words& arguments) const {
  const ProcessResult result = tryGit(arguments);
  if (!result.succeeded()) {
    refuse("in {}, `git {}` {}\n{}", folder_, shellQuoted(arguments), describeEnding(result),
           trimmed(result.err.start()));
  }
  return std::string(trimmed(result.out.all()));
}

std::optional<std::string> Repository::find(const std::string& revision) const {
  const ProcessResult result =
      tryGit({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
  if (!result.succeeded()) return std::nullopt;
  return std::string(trimmed(result.out.start()));
}

std::string Repository::headline(const std::string& commit) const {
  return git({"show", "--no-patch", "--format=%h %s", commit});
}

std::vector<std::pair<std::string, std::string>> Repository::settings(
    const Words& source, const std::string& pattern) const {
  Words arguments = {"config", "--null"};
  extend(arguments, source);
  extend(arguments, {"--get-regexp", pattern});
  const std::string listing = tryGit(arguments).out.all();
  std::vector<std::pair<std::string, std::string>> found;
  for (const std::string_view entry : split(listing, {"\0", 1})) {
    const std::size_t keyEnd = entry.find('\n');
    if (keyEnd != std::string::npos)
      found.emplace_back(entry.substr(0, keyEnd), entry.substr(keyEnd + 1));
  }
  return found;
}

std::string Repository::gitFolder() const {
  return git({"rev-parse", "--path-format=absolute", "--git-common-dir"});
}

bool Repository::isCutOffAt(const std::string& commit) const {
  const std::string list = joinPath(gitFolder(), "shallow");
  return exists(list) && readFile(list).find(commit) != std::string::npos;
}

}  // namespace sprout::difftest
