#pragma once

// A 128-bit hash that stands for content, and is the same in every run and on every machine.

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace sprout {

struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  auto operator<=>(const Digest&) const = default;
  std::size_t hash() const { return low; }
  std::string text() const;
};

Digest digestOf(std::string_view bytes);

// Makes the digest of a sequence of values.
class DigestBuilder {
 public:
  DigestBuilder& add(std::uint64_t number) {
    constexpr std::uint64_t kMore = 0x80;
    for (; number >= kMore; number /= kMore) bytes_ += static_cast<char>(number | kMore);
    bytes_ += static_cast<char>(number);
    return *this;
  }
  DigestBuilder& add(std::string_view text) {
    add(text.size()).bytes_ += text;
    return *this;
  }
  DigestBuilder& add(Digest digest) {
    bytes_.append(reinterpret_cast<const char*>(&digest), sizeof digest);
    return *this;
  }

  Digest finish() const { return digestOf(bytes_); }

 private:
  std::string bytes_;
};

}  // namespace sprout
