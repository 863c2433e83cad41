#include "difftest/support/files.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include "difftest/support/error.h"

namespace sprout::difftest {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseWithErrno(std::string_view subject) {
  refuse("{}: {}", subject, std::strerror(errno));
}

void requireSuccess(const std::error_code& error, const std::string& path) {
  if (error) refuse("{}: {}", path, error.message());
}

bool isProgram(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && !isFolder(path);
}

// Renaming over a link or a device, such as /dev/stdout, would replace it.
bool isReplaceable(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return !fs::exists(status) || fs::is_regular_file(status);
}

}  // namespace

Descriptor::Descriptor(int number, std::string_view subject) : FileDescriptor(number) {
  if (!isOpen()) refuseWithErrno(subject);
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

void readInChunks(const std::string& path, const ChunkReader& consume) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::array<char, 1 << 16> buffer;
  while (const ssize_t count = read(file.number(), buffer.data(), buffer.size())) {
    if (count < 0) refuseWithErrno(path);
    consume({buffer.data(), static_cast<std::size_t>(count)});
  }
}

std::string readFile(const std::string& path) {
  std::string bytes;
  readInChunks(path, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

Output readOutput(const std::string& path) {
  Output output;
  readInChunks(path, [&](std::string_view chunk) { output.append(chunk); });
  return output;
}

void writeOutput(const std::string& path, const Output& output) {
  writeInChunks(path, [&](const ChunkReader& write) { output.forEachChunk(write); });
}

void writeFile(const std::string& path, std::string_view bytes) {
  writeInChunks(path, [&](const ChunkReader& write) { write(bytes); });
}

void writeInChunks(const std::string& path,
                   const std::function<void(const ChunkReader&)>& produce) {
  const std::string draft =
      isReplaceable(path) ? joinPath(folderOf(path), fmt::format(".difftest-{}", gettid())) : path;
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), path);
  try {
    produce([&](std::string_view chunk) {
      if (!file.write(chunk)) refuseWithErrno(path);
    });
    if (draft != path && std::rename(draft.c_str(), path.c_str()) != 0) refuseWithErrno(path);
  } catch (...) {
    if (draft != path) unlink(draft.c_str());
    throw;
  }
}

void requireWritable(const std::string& path) {
  if (isFolder(path)) refuse("{}: {}", path, std::strerror(EISDIR));
  if (!isReplaceable(path)) return;
  makeFolders(folderOf(path));
  if (access(folderOf(path).c_str(), W_OK) != 0) refuseWithErrno(path);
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
  std::error_code error;
  fs::remove_all(path, error);
  requireSuccess(error, path);
}

void keepNewest(const std::string& folder, std::size_t count) {
  std::vector<std::pair<fs::file_time_type, std::string>> entries;
  std::error_code ignored;
  for (std::string& path : entriesOf(folder))
    entries.emplace_back(fs::last_write_time(path, ignored), path);
  std::ranges::sort(entries, std::greater());
  for (std::size_t i = count; i < entries.size(); ++i) removeTree(entries[i].second);
}

TemporaryFolder::TemporaryFolder()
    : path_(absolutePath(joinPath(host::temporaryRoot(), "difftest-XXXXXX"))) {
  if (mkdtemp(path_.data()) == nullptr) refuseWithErrno(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace sprout::difftest
