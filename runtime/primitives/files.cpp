#include "runtime/primitives/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "runtime/primitives/c_text.h"
#include "runtime/process/output.h"
#include "runtime/process/report.h"
#include "runtime/process/turns.h"
#include "runtime/start/start.h"

namespace sprout::runtime {
namespace {

constexpr std::size_t kFileBufferSize = std::size_t{64} << 10;

struct OpenFile {
  std::FILE* stream;
  char* path;
  OpenFile* next;
  OpenFile** link;  // What points to it in the list.
  char* line = nullptr;
  std::size_t lineCapacity = 0;
  char buffer[kFileBufferSize];
};

OpenFile* openFiles = nullptr;

OpenFile& fileOf(std::uint64_t handle) {
  awaitTurn();
  return *reinterpret_cast<OpenFile*>(handle);
}

std::FILE* openStream(const char* path, char mode) {
  const char flags[] = {mode, 'e', '\0'};
  std::FILE* stream = std::fopen(path, flags);
  if (stream == nullptr || fileno(stream) > STDERR_FILENO) return stream;
  // It has taken the place of a closed standard stream, and would get what the program prints.
  const int moved = fcntl(fileno(stream), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::FILE* other = moved >= 0 ? fdopen(moved, flags) : nullptr;
  std::fclose(stream);
  return other;
}

// A stream goes on after an error or the end, as a descriptor would.
std::int64_t takeError(const OpenFile& file) {
  const int error = ferror_unlocked(file.stream) != 0 ? errno : 0;
  clearerr_unlocked(file.stream);
  return error;
}

// Gives the error. With `reports`, it also tells of that on stderr.
int closeFile(OpenFile& file, bool reports) {
  *file.link = file.next;
  if (file.next != nullptr) file.next->link = file.link;
  const int error = withoutPipeSignal([&] { return std::fclose(file.stream); }) == 0 ? 0 : errno;
  if (error != 0 && reports) report({"fatal: ", file.path, ": ", std::strerror(error)});
  std::free(file.path);
  std::free(file.line);
  std::free(&file);
  return error;
}

bool closeAllFiles() {
  bool isSaved = true;
  while (openFiles != nullptr) isSaved &= closeFile(*openFiles, /*reports=*/true) == 0;
  return isSaved;
}

}  // namespace

std::uint64_t sprout_open_file(const Text* path, std::uint32_t mode, std::int64_t* error) {
  awaitTurn();
  const CText name(path);
  std::FILE* stream = name.isValid() ? openStream(name.get(), static_cast<char>(mode)) : nullptr;
  *error = stream != nullptr ? 0 : name.isValid() ? errno : EINVAL;
  if (stream == nullptr) return 0;
  auto* file = new (orOutOfMemory(std::malloc(sizeof(OpenFile)))) OpenFile;
  file->stream = stream;
  file->path = static_cast<char*>(orOutOfMemory(strdup(name.get())));
  file->link = &openFiles;
  file->next = std::exchange(openFiles, file);
  if (file->next != nullptr) file->next->link = &file->next;
  std::setvbuf(stream, file->buffer, _IOFBF, sizeof file->buffer);
  closeOpenFiles = closeAllFiles;
  return reinterpret_cast<std::uint64_t>(file);
}

Text* sprout_path_of_file(std::uint64_t handle) { return makeText(fileOf(handle).path); }

Text* sprout_read_file_line(std::uint64_t handle, std::int64_t* error) {
  OpenFile& file = fileOf(handle);
  errno = 0;
  const ssize_t length = getline(&file.line, &file.lineCapacity, file.stream);
  if (length < 0 && errno == ENOMEM) sprout_out_of_memory();
  std::string_view line(file.line, std::max<ssize_t>(length, 0));
  const bool isEnded = line.ends_with('\n');
  *error = isEnded ? 0 : takeError(file);
  if (length < 0 && *error == 0) *error = -1;
  if (isEnded) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  return makeText(line);
}

Text* sprout_read_file_bytes(std::uint64_t handle, std::int64_t count, std::int64_t* error) {
  const OpenFile& file = fileOf(handle);
  Text* bytes = emptyArray();
  // The count may be far more than the file has, so the room grows with what has come.
  while (bytes->length < count) {
    const std::size_t wanted =
        std::min<std::size_t>(count - bytes->length, bytes->length + kFileBufferSize);
    const std::size_t got = fread_unlocked(roomFor<char>(bytes, wanted), 1, wanted, file.stream);
    bytes->length += got;
    if (got < wanted) break;
  }
  *error = takeError(file);
  return bytes;
}

std::int64_t sprout_write_file_bytes(std::uint64_t handle, const Text* bytes) {
  const OpenFile& file = fileOf(handle);
  withoutPipeSignal(
      [&] { return fwrite_unlocked(bytes->elements, 1, bytes->length, file.stream); });
  return takeError(file);
}

std::int64_t sprout_flush_file(std::uint64_t handle) {
  const OpenFile& file = fileOf(handle);
  withoutPipeSignal([&] { return fflush_unlocked(file.stream); });
  return takeError(file);
}

std::int64_t sprout_close_file(std::uint64_t handle) {
  return closeFile(fileOf(handle), /*reports=*/false);
}

void sprout_drop_file(std::uint64_t* handle) {
  if (closeFile(fileOf(*handle), /*reports=*/true) != 0) exitProgram(kFatalStatus);
}

}  // namespace sprout::runtime
