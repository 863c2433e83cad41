#include "host/files/read.h"

#include <algorithm>
#include <array>
#include <span>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "frontend/base/support/file_descriptor.h"

namespace sprout::host {
namespace {

class InputFile {
 public:
  explicit InputFile(const std::string& path)
      : InputFile(path, open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}
  InputFile(const std::string& path, int descriptor) : path_(path), file_(descriptor) {
    if (!file_.isOpen() || fstat(file_.number(), &status_) != 0)
      throw ReadError(path, std::strerror(errno));
    if (S_ISDIR(status_.st_mode)) throw ReadError(path, "it is a folder (a directory), not a file");
  }

  // Only a hint: a pipe has no size, and a file may grow.
  std::size_t size() const { return status_.st_size; }

  // Returns the number of bytes read, which is 0 at the end.
  std::size_t readInto(std::span<char> buffer) const {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file_.number(), buffer.data(), buffer.size()));
    if (count < 0) throw ReadError(path_, std::strerror(errno));
    return count;
  }

 private:
  const std::string& path_;
  FileDescriptor file_;
  struct stat status_{};
};

constexpr std::size_t kChunkBytes = 1 << 16;

std::string readAll(const InputFile& file, std::size_t limit) {
  // The spare byte lets the read that finds the end do so without growing the buffer.
  std::string bytes(std::min(file.size() + 1, limit), '\0');
  std::size_t size = 0;
  while (size < limit) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size + kChunkBytes, limit));
    const std::size_t count = file.readInto(std::span(bytes).subspan(size));
    if (count == 0) break;
    size += count;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

ReadError::ReadError(const std::string& path, std::string cause)
    : Error(fmt::format("cannot read `{}`: {}", path, cause)), cause_(std::move(cause)) {}

std::string readFile(const std::string& path, std::size_t limit) {
  return readAll(InputFile(path), limit);
}

// It may be a socket, which has no name to open.
std::string readStdin(std::size_t limit) {
  const std::string name = "<stdin>";
  return readAll(InputFile(name, dup(STDIN_FILENO)), limit);
}

void readInChunks(const std::string& path, const ChunkConsumer& consume) {
  const InputFile file(path);
  std::array<char, kChunkBytes> buffer;
  while (const std::size_t count = file.readInto(buffer)) consume({buffer.data(), count});
}

}  // namespace sprout::host
