#include "difftest/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <unistd.h>

#include "difftest/support/error.h"
#include "host/files/guard.h"

namespace sprout::difftest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryPrefix = "difftest-";

void requireSuccess(const std::error_code& error, const std::string& path) {
  if (error) refuse("{}: {}", path, error.message());
}

}  // namespace

Descriptor::Descriptor(int number, std::string_view subject) : FileDescriptor(number) {
  if (!isOpen()) host::failWithErrno(subject);
}

std::string absolutePath(const std::string& path) {
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(folderOf(path)), error);
  requireSuccess(error, path);
  // The last part stays as it is: a program may act on the name of the link that it is run by.
  return normalPath(folder / fileNameOf(path));
}

std::string normalPath(const std::string& path) {
  const fs::path normal = fs::path(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string joinPath(const std::string& folder, const std::string& name) {
  return folder == "." ? name : (fs::path(folder) / name).string();
}

std::string folderOf(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder;
}

std::string fileNameOf(const std::string& path) { return fs::path(path).filename(); }

std::string withoutExtension(const std::string& path) { return fs::path(path).replace_extension(); }

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool isFolder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isStream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

bool isProgram(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && !isFolder(path);
}

std::string asOperand(const std::string& path) {
  return path.starts_with('-') ? "./" + path : path;
}

Words entriesOf(const std::string& folder) {
  Words paths;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) paths.push_back(joinPath(folder, name));
  }
  requireSuccess(error, folder);
  std::ranges::sort(paths);
  return paths;
}

std::string findProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return isProgram(name) ? absolutePath(name) : "";
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/bin:/usr/bin", ":")) {
    const std::string path = fs::path(folder) / name;
    if (isProgram(path)) return absolutePath(path);
  }
  return "";
}

std::string pathOfThisProgram() { return fs::read_symlink("/proc/self/exe"); }

Output readOutput(const std::string& path) {
  Output output;
  host::readInChunks(path, [&](std::string_view chunk) { output.append(chunk); });
  return output;
}

void writeOutput(const std::string& path, const Output& output) {
  host::writeInChunks(path, [&](const host::ChunkConsumer& write) { output.forEachChunk(write); });
}

void prepareOutput(const std::string& path) {
  if (isFolder(path)) refuse("{}: {}", path, std::strerror(EISDIR));
  makeFolders(folderOf(path));
  host::requireWritable(path);
}

void makeFolders(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  requireSuccess(error, path);
}

void copyTree(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::overwrite_existing, error);
  requireSuccess(error, from);
}

void removeTree(const std::string& path) {
  requireSuccess(host::removeEvenIfProtected(path), path);
}

bool isOurTemporaryFolder(const std::string& path) {
  const std::string name = fileNameOf(path);
  return name.starts_with(kTemporaryPrefix) &&
         name.size() == kTemporaryPrefix.size() + TemporaryFolder::kRandomPart.size() &&
         host::isSameFile(folderOf(path), host::temporaryRoot());
}

TemporaryFolder::TemporaryFolder()
    : host::TemporaryFolder(host::temporaryRoot(), kTemporaryPrefix) {}

}  // namespace sprout::difftest
