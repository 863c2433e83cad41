#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "difftest/support/files.h"

namespace sprout::difftest {

// All that a process wrote to one stream. The start is kept in memory and the rest in a nameless
// file, so a gigabyte is compared byte for byte in a few megabytes. Copies share that file: append
// only before copying.
class Output {
 public:
  static constexpr std::size_t kBytesInMemory = 1 << 20;

  Output() = default;
  explicit Output(std::string_view bytes) { append(bytes); }
  static Output ofFile(const std::string& path);

  // False if there is no room on the disk.
  bool append(std::string_view bytes);

  std::uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  // The first kBytesInMemory, which is all of any ordinary output.
  const std::string& start() const { return start_; }
  std::string read(std::uint64_t offset, std::size_t count) const;
  std::string last(std::size_t count) const;
  std::string all() const { return read(0, size_); }
  void saveAs(const std::string& path) const;

  bool operator==(const Output& other) const;

 private:
  std::string start_;
  std::shared_ptr<const Descriptor> rest_;
  std::uint64_t size_ = 0;
};

// Where two outputs part. If one is a prefix of the other, that is the shorter one's end.
struct Divergence {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
  std::uint64_t lineOffset = 0;
};

std::optional<Divergence> findDivergence(const Output& left, const Output& right);

}  // namespace sprout::difftest
