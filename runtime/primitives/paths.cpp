#include "runtime/primitives/paths.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/primitives/c_text.h"
#include "runtime/primitives/descriptors.h"
#include "runtime/process/output.h"
#include "runtime/process/turns.h"

namespace sprout::runtime {
namespace {

std::int64_t errorUnless(bool succeeded) { return succeeded ? 0 : errno; }

// `use` gets the path for C, and gives an error.
template <class Use>
std::int64_t withPath(const Text* path, Use use) {
  awaitTurn();
  const CText name(path);
  return name.isValid() ? use(name.get()) : EINVAL;
}

template <class Use>
std::int64_t withOpenFile(const Text* path, int flags, Use use, mode_t mode = 0666) {
  return withPath(path, [&](const char* name) -> std::int64_t {
    const int descriptor = open(name, flags | O_CLOEXEC, mode);
    if (descriptor < 0) return errno;
    const std::int64_t error = use(descriptor);
    return close(descriptor) != 0 && error == 0 ? errno : error;
  });
}

char letterOfMode(mode_t mode) { return S_ISDIR(mode) ? 'd' : S_ISREG(mode) ? 'f' : '?'; }

// The target is emptied only once it is known to be another file.
std::int64_t copyContents(int source, const struct stat& original, int target, bool* isOfSource) {
  struct stat copy{};
  if (fstat(target, &copy) != 0) return errno;
  if (copy.st_dev == original.st_dev && copy.st_ino == original.st_ino) return 0;
  if (S_ISREG(copy.st_mode) && ftruncate(target, 0) != 0) return errno;
  char buffer[64 * 1024];
  for (;;) {
    const ssize_t count = readSome(source, buffer, sizeof buffer);
    *isOfSource = count < 0;
    if (count <= 0) return errorUnless(count == 0);
    if (!writeFully(target, {buffer, static_cast<std::size_t>(count)})) return errno;
  }
}

// `nftw` passes its callback no context.
Text* unremovedPath = nullptr;

int removeEntry(const char* path, const struct stat* status, int kind, FTW* position) {
  const bool isFileAtRoot = position->level == 0 && kind == FTW_F;
  if (!isFileAtRoot &&
      (kind != FTW_NS && S_ISDIR(status->st_mode) ? rmdir(path) : unlink(path)) == 0)
    return 0;
  const int error = isFileAtRoot ? ENOTDIR : errno;
  unremovedPath = makeText(path);
  return error;
}

}  // namespace

Text* sprout_describe_error(std::int64_t error) { return makeText(std::strerror(error)); }

Text* sprout_read_file(const Text* path, std::int64_t* error) {
  Text* bytes = emptyArray();
  *error = withOpenFile(path, O_RDONLY,
                        [&](int file) { return errorUnless(appendRestOf(file, bytes)); });
  return bytes;
}

std::int64_t sprout_write_file(const Text* path, const Text* bytes) {
  return withOpenFile(path, O_WRONLY | O_CREAT | O_TRUNC,
                      [&](int file) { return errorUnless(writeFully(file, view(bytes))); });
}

bool sprout_file_exists(const Text* path) {
  return withPath(path, [](const char* name) { return errorUnless(access(name, F_OK) == 0); }) == 0;
}

std::uint32_t sprout_inspect_path(const Text* path, std::int64_t* length, double* modified,
                                  std::int64_t* error) {
  struct stat status{};
  *error = withPath(path, [&](const char* name) { return errorUnless(stat(name, &status) == 0); });
  *length = status.st_size;
  *modified = static_cast<double>(status.st_mtim.tv_sec) +
              static_cast<double>(status.st_mtim.tv_nsec) / 1e9;
  return letterOfMode(status.st_mode);
}

Array* sprout_list_folder(const Text* path, std::int64_t* error) {
  Array* entries = emptyArray();
  *error = withPath(path, [&](const char* name) -> std::int64_t {
    DIR* folder = opendir(name);
    if (folder == nullptr) return errno;
    for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder)) != nullptr;) {
      const std::string_view entryName = entry->d_name;
      if (entryName == "." || entryName == "..") continue;
      Text* text = makeText(entryName);
      push(text, letterOfMode(DTTOIF(entry->d_type)));
      push(entries, text);
    }
    const int cause = errno;
    closedir(folder);
    return cause;
  });
  return entries;
}

bool sprout_is_link(const Text* path) {
  struct stat status{};
  withPath(path, [&](const char* name) { return errorUnless(lstat(name, &status) == 0); });
  return S_ISLNK(status.st_mode);
}

Text* sprout_working_folder(std::int64_t* error) {
  awaitTurn();
  char* path = getcwd(nullptr, 0);
  *error = errorUnless(path != nullptr);
  Text* text = makeText(path != nullptr ? path : "");
  std::free(path);
  return text;
}

std::int64_t sprout_make_folder(const Text* path) {
  return withPath(path, [](const char* name) { return errorUnless(mkdir(name, 0777) == 0); });
}

Text* sprout_make_unique_folder(const Text* path, std::int64_t* error) {
  awaitTurn();
  Text* name = makeText(view(path));
  push(name, '\0');
  *error = errorUnless(mkdtemp(elementsOf<char>(name)) != nullptr);
  --name->length;
  return name;
}

std::int64_t sprout_unlink_file(const Text* path) {
  return withPath(path, [](const char* name) { return errorUnless(unlink(name) == 0); });
}

Text* sprout_remove_tree(const Text* path, std::int64_t* error) {
  constexpr int kMaxOpenFolders = 32;
  *error = withPath(path, [](const char* name) {
    const int result = nftw(name, removeEntry, kMaxOpenFolders, FTW_DEPTH | FTW_PHYS);
    return result < 0 ? errno : result;
  });
  return unremovedPath != nullptr ? std::exchange(unremovedPath, nullptr) : makeText(view(path));
}

std::int64_t sprout_rename_path(const Text* from, const Text* to) {
  return withPath(from, [&](const char* oldName) {
    return withPath(
        to, [&](const char* newName) { return errorUnless(std::rename(oldName, newName) == 0); });
  });
}

std::int64_t sprout_copy_file(const Text* from, const Text* to, bool* isOfSource) {
  *isOfSource = true;
  return withOpenFile(from, O_RDONLY, [&](int source) -> std::int64_t {
    struct stat original{};
    if (fstat(source, &original) != 0) return errno;
    if (S_ISDIR(original.st_mode)) return EISDIR;
    *isOfSource = false;
    const auto copy = [&](int target) {
      return copyContents(source, original, target, isOfSource);
    };
    return withOpenFile(to, O_WRONLY | O_CREAT, copy, original.st_mode & 0777);
  });
}

}  // namespace sprout::runtime
