#include "host/files/guard.h"

#include <filesystem>
#include <sstream>

#include <sys/stat.h>
#include <unistd.h>

#include "host/error.h"
#include "host/files/read.h"

namespace sprout::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAdvice = "give the output another name";

// Writing to a terminal or a pipe destroys nothing, even if the command also reads from it.
bool isRegularFile(const std::string& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool isSproutScript(const std::string& path) {
  constexpr std::size_t kLongestInterpreterLine = 256;  // As in Linux.
  if (access(path.c_str(), R_OK) != 0) return false;
  const std::string start = readFile(path, kLongestInterpreterLine);
  if (!start.starts_with("#!")) return false;
  std::istringstream line(start.substr(2, start.find('\n') - 2));
  for (std::string word; line >> word;) {
    if (fs::path(word).filename() == "sprout") return true;
  }
  return false;
}

}  // namespace

bool isSameFile(const std::string& first, const std::string& second) {
  struct stat a{};
  struct stat b{};
  return stat(first.c_str(), &a) == 0 && stat(second.c_str(), &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

void refuseToOverwriteInput(const std::string& output, std::span<const std::string> inputs) {
  if (!isRegularFile(output)) return;
  for (const std::string& input : inputs) {
    if (!isSameFile(output, input)) continue;
    throw UsageError(fmt::format("the output `{}` would overwrite the input `{}`", output, input),
                     kAdvice);
  }
}

void refuseToOverwriteSource(const std::string& output, std::string_view extension) {
  if (!isRegularFile(output)) return;
  std::error_code deleted;
  if (output.ends_with(extension) || fs::canonical(output, deleted).native().ends_with(extension) ||
      isSproutScript(output)) {
    throw UsageError(fmt::format("the output `{}` would overwrite a source file", output), kAdvice);
  }
}

}  // namespace sprout::host
