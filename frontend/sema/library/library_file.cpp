#include "frontend/sema/library/library_file.h"

#include <algorithm>
#include <charconv>

#include <ar.h>
#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sprout {
namespace {

constexpr std::string_view kMember = "metadata/";
constexpr std::string_view kMagic = "SPROUTLIB\n";
constexpr std::size_t kMemberStart = SARMAG + sizeof(ar_hdr);

// With no time, owner or mode to vary, the same member always gives the same archive.
std::string archiveOf(std::string_view member) {
  return fmt::format("{}{:<16}{:<12}{:<6}{:<6}{:<8}{:<10}{}{}{}", ARMAG, kMember, 0, 0, 0, 644,
                     member.size(), ARFMAG, member, member.size() % 2 != 0 ? "\n" : "");
}

std::string checksumOf(std::uint32_t format, std::string_view compilerVersion,
                       std::string_view metadata) {
  const XXH64_hash_t seed = XXH64(compilerVersion.data(), compilerVersion.size(), format - 1);
  return fmt::format("{:016x}", XXH64(metadata.data(), metadata.size(), seed));
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

template <class Number>
Number leadingNumber(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

}  // namespace

std::string packLibrary(std::string_view metadata) {
  return archiveOf(fmt::format("{}{}\n{}\n{}\n{}", kMagic, kLibraryFormat, SPROUT_VERSION,
                               checksumOf(kLibraryFormat, SPROUT_VERSION, metadata), metadata));
}

LibraryContents unpackLibrary(std::string_view path, std::string_view bytes) {
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) throw BadLibrary(fmt::format("the library {} {}", path, cause));
  };
  const auto beginsLike = [](std::string_view text, std::string_view start) {
    return text.starts_with(start.substr(0, text.size()));
  };
  require(beginsLike(bytes, ARMAG), "is not an `ar` archive, so it is no Sprout library");
  require(bytes.size() >= SARMAG, "is truncated");
  require(beginsLike(bytes.substr(SARMAG), kMember), "is an archive of something else than Sprout");
  require(bytes.size() >= kMemberStart, "is truncated");
  const auto size = leadingNumber<std::size_t>(
      bytes.substr(SARMAG + offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size)));
  std::string_view member = bytes.substr(kMemberStart, size);
  require(beginsLike(member, kMagic), "is an archive of something else than Sprout");
  require(member.size() == size && bytes.size() >= kMemberStart + size + size % 2, "is truncated");
  const bool isWhole = bytes == archiveOf(member);

  takeLine(member);
  const std::string_view format = takeLine(member);
  LibraryContents contents{leadingNumber<std::uint32_t>(format), std::string(takeLine(member)),
                           std::string(takeLine(member)), member};
  require(contents.format <= kLibraryFormat,
          fmt::format("has format {}, which is newer than this version of Sprout reads ({})",
                      contents.format, kLibraryFormat));
  require(isWhole && contents.format != 0 && format == std::to_string(contents.format),
          "is damaged: its header is wrong");
  require(
      contents.checksum == checksumOf(contents.format, contents.compilerVersion, contents.metadata),
      "is damaged: its checksum is wrong");
  return contents;
}

}  // namespace sprout
