#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/base/support/file_descriptor.h"

namespace sprout::host {

// All that a process wrote to one stream. The start is kept in memory and the rest in a nameless
// file in $TMPDIR, so a gigabyte is compared byte for byte in a few megabytes. Copies share that
// file, so append only before copying.
class Output {
 public:
  static constexpr std::size_t kBytesInMemory = 1 << 20;

  Output() = default;
  explicit Output(std::string_view bytes) { append(bytes); }

  // Throws an Error if there is no room on the disk.
  void append(std::string_view bytes);

  std::uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  // The first kBytesInMemory, which is all of any ordinary output.
  const std::string& start() const { return start_; }
  std::string read(std::uint64_t offset, std::size_t count) const;
  std::string last(std::size_t count) const;
  std::string all() const { return read(0, size_); }
  void forEachChunk(const std::function<void(std::string_view)>& consume) const;

  bool operator==(const Output& other) const;

 private:
  std::string start_;
  std::shared_ptr<const FileDescriptor> rest_;
  std::uint64_t size_ = 0;
};

// The first byte at which two outputs differ. If one is a prefix of the other, that is its end.
struct Divergence {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  std::uint64_t lineOffset = 0;
};

std::optional<Divergence> findDivergence(const Output& left, const Output& right);

// $TMPDIR, or /tmp.
std::string temporaryRoot();

}  // namespace sprout::host
