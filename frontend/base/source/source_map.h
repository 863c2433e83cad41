#pragma once

// All the files of one compilation share one range of byte offsets, each file after the last. So a
// position is a single 32-bit number, which is all that tokens and nodes store. The map turns an
// offset back into a file, line and column, and only when a message needs them.
//
// The offsets from kFirstInlinedOffset up are in no file. Each stands for a position in inlined
// code, together with the call that it was inlined at, so that a backtrace can show both.

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/source/span.h"
#include "frontend/base/support/id.h"

namespace sprout {

using FileId = Id<struct FileTag>;

// The parser refuses a longer file, so nobody needs to read more than this and one byte.
inline constexpr std::size_t kMaxSourceBytes = std::size_t{256} << 20;

inline constexpr SourceOffset kFirstInlinedOffset = SourceOffset{1} << 31;

struct SourceFile {
  std::string path;       // As diagnostics and panics print it.
  std::string_view text;  // Exactly as stored, and followed by a NUL byte.
  SourceOffset start;     // The offset of text[0].
  std::string location;   // Where it was read from, if that is not `path`.

  const std::string& file() const { return location.empty() ? path : location; }
};

// Lines and columns count from 1; columns count characters.
struct Position {
  FileId file;
  std::uint32_t line;
  std::uint32_t column;
};

class SourceMap {
 public:
  FileId add(std::string path, std::string text, std::string location = {});
  // `text` must outlive the map and be followed by a NUL byte.
  FileId addStatic(std::string path, std::string_view text);

  std::size_t fileCount() const { return files_.size(); }
  const SourceFile& file(FileId id) const { return files_[id]; }
  IdRange<FileId> files() const { return files_.ids(); }
  FileId fileAt(SourceOffset offset) const;
  std::string_view text(Span span) const;
  Position position(SourceOffset offset) const;
  // The bytes of one line, without its line end.
  Span line(FileId file, std::uint32_t number) const;

  // The offset of code from `offset` once it is inlined at `call`.
  SourceOffset inlinedAt(SourceOffset offset, SourceOffset call) const;
  struct Frame {
    SourceOffset offset;  // In a file.
    SourceOffset call;    // Where its function is inlined, or 0.
  };
  Frame frameAt(SourceOffset offset) const;

 private:
  struct LineIndex {
    std::vector<SourceOffset> lineStarts;
    // The characters before each block of bytes, so that a column on a long line is cheap too.
    std::vector<std::uint32_t> charactersBeforeBlock;
  };

  SourceOffset writtenAt(SourceOffset offset) const;
  const LineIndex& lineIndex(FileId id) const;
  std::uint32_t charactersBefore(FileId id, SourceOffset offset) const;

  IdVector<FileId, SourceFile, std::deque<SourceFile>> files_;
  std::deque<std::string> ownedTexts_;
  mutable IdVector<FileId, LineIndex> lineIndexes_;
  mutable std::deque<Frame> inlined_;  // Here an offset may itself be inlined.
};

}  // namespace sprout
