#pragma once

// A `.sprlib` file: an `ar` archive whose one member is a header and the metadata, as CBOR.
// docs/interop.md gives the format. Every release must open what earlier ones wrote.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sprout {

inline constexpr std::uint32_t kLibraryFormat = 2;

// Its message names the file and the cause.
class BadLibrary : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ExternLibrary {
  std::string name;  // By which the program knows it.
  std::string path;
};

struct LibraryContents {
  std::uint32_t format;
  std::string compilerVersion;
  std::string checksum;  // Also what tells one library from another.
  std::string_view metadata;
};

std::string packLibrary(std::string_view metadata);
// Throws BadLibrary unless every byte is as `packLibrary` wrote it.
LibraryContents unpackLibrary(std::string_view path, std::string_view bytes);

// The text of `--emit metadata`: the header and the metadata, as JSON.
std::string describeLibrary(std::string_view path, std::string_view bytes);

}  // namespace sprout
