#include "host/process/output.h"

#include <algorithm>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "host/error.h"

namespace sprout::host {
namespace {

constexpr std::size_t kCopyBytes = 1 << 16;

[[noreturn]] void failToKeepOutput() {
  fail("cannot keep a long output in {}: {}", temporaryRoot(), std::strerror(errno));
}

// Having no name, the file never outlives the process.
FileDescriptor namelessFile() {
  std::string path = temporaryRoot() + "/sprout-XXXXXX";
  FileDescriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file.isOpen()) failToKeepOutput();
  unlink(path.c_str());
  return file;
}

}  // namespace

std::string temporaryRoot() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/tmp";
}

void Output::append(std::string_view bytes) {
  const std::string_view fitting = bytes.substr(0, kBytesInMemory - start_.size());
  start_ += fitting;
  if (fitting.size() < bytes.size()) {
    if (!rest_) rest_ = std::make_shared<const FileDescriptor>(namelessFile());
    if (!rest_->write(bytes.substr(fitting.size()))) failToKeepOutput();
  }
  size_ += bytes.size();
}

std::string Output::read(std::uint64_t offset, std::size_t count) const {
  if (offset >= size_) return {};
  count = std::min<std::uint64_t>(count, size_ - offset);
  std::string bytes = offset < start_.size() ? start_.substr(offset, count) : "";
  const std::size_t known = bytes.size();
  if (known == count) return bytes;
  bytes.resize(count);
  const ssize_t wanted = count - known;
  if (pread(rest_->number(), &bytes[known], wanted, offset + known - kBytesInMemory) != wanted)
    failWithErrno("cannot read back a program's output");
  return bytes;
}

std::string Output::last(std::size_t count) const {
  return read(size_ - std::min<std::uint64_t>(size_, count), count);
}

void Output::forEachChunk(const std::function<void(std::string_view)>& consume) const {
  for (std::uint64_t at = 0; at < size_; at += kCopyBytes) consume(read(at, kCopyBytes));
}

bool Output::operator==(const Output& other) const {
  if (size_ != other.size_ || start_ != other.start_) return false;
  for (std::uint64_t at = start_.size(); at < size_; at += kCopyBytes) {
    if (read(at, kCopyBytes) != other.read(at, kCopyBytes)) return false;
  }
  return true;
}

std::optional<Divergence> findDivergence(const Output& left, const Output& right) {
  if (left == right) return std::nullopt;
  Divergence found;
  while (true) {
    const std::string ours = left.read(found.offset, kCopyBytes);
    const std::string theirs = right.read(found.offset, kCopyBytes);
    const std::string_view shared(ours.begin(), std::ranges::mismatch(ours, theirs).in1);
    found.line += std::ranges::count(shared, '\n');
    if (const std::size_t end = shared.rfind('\n'); end != std::string_view::npos) {
      found.lineOffset = found.offset + end + 1;
    }
    found.offset += shared.size();
    if (shared.size() < kCopyBytes) return found;
  }
}

}  // namespace sprout::host
