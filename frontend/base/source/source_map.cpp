#include "frontend/base/source/source_map.h"

#include <algorithm>

#include "frontend/base/source/utf8.h"
#include "frontend/base/support/internal_error.h"

namespace sprout {
namespace {

constexpr std::size_t kCountedBlockBytes = 128;

std::uint32_t countCharacters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), isContinuationByte);
}

}  // namespace

FileId SourceMap::add(std::string path, std::string text, std::string location) {
  const FileId id = addStatic(std::move(path), ownedTexts_.emplace_back(std::move(text)));
  files_[id].location = std::move(location);
  return id;
}

FileId SourceMap::addStatic(std::string path, std::string_view text) {
  std::size_t start = 1;
  if (files_.size() != 0) {
    // The gap of one byte gives the end of each file an offset of its own.
    const SourceFile& last = files_[FileId(files_.size() - 1)];
    start = last.start + last.text.size() + 1;
  }
  if (start + text.size() >= kFirstInlinedOffset) {
    internalError("the sources of one program exceed 2 GiB");
  }
  return files_.add({std::move(path), text, static_cast<SourceOffset>(start)});
}

SourceOffset SourceMap::inlinedAt(SourceOffset offset, SourceOffset call) const {
  inlined_.push_back({offset, call});
  return kFirstInlinedOffset + inlined_.size() - 1;
}

SourceMap::Frame SourceMap::frameAt(SourceOffset offset) const {
  if (offset < kFirstInlinedOffset) return {offset, 0};
  Frame& frame = inlined_[offset - kFirstInlinedOffset];
  if (frame.offset >= kFirstInlinedOffset) {
    const Frame inner = frameAt(frame.offset);
    frame = {inner.offset, inlinedAt(inner.call, frame.call)};
  }
  return frame;
}

SourceOffset SourceMap::writtenAt(SourceOffset offset) const {
  while (offset >= kFirstInlinedOffset) offset = inlined_[offset - kFirstInlinedOffset].offset;
  return offset;
}

FileId SourceMap::fileAt(SourceOffset offset) const {
  const auto after = std::ranges::upper_bound(files_, writtenAt(offset), {}, &SourceFile::start);
  return FileId(after - files_.begin() - 1);
}

std::string_view SourceMap::text(Span span) const {
  if (!span) return {};
  const SourceFile& source = file(fileAt(span.begin));
  return source.text.substr(writtenAt(span.begin) - source.start, span.end - span.begin);
}

Position SourceMap::position(SourceOffset offset) const {
  const FileId id = fileAt(offset);
  const std::vector<SourceOffset>& starts = lineIndex(id).lineStarts;
  offset = std::max(writtenAt(offset), starts.front());
  const std::uint32_t line = std::ranges::upper_bound(starts, offset) - starts.begin();
  return {id, line, charactersBefore(id, offset) - charactersBefore(id, starts[line - 1]) + 1};
}

Span SourceMap::line(FileId file, std::uint32_t number) const {
  const SourceFile& source = files_[file];
  const std::vector<SourceOffset>& starts = lineIndex(file).lineStarts;
  const SourceOffset fileEnd = source.start + source.text.size();
  Span span{starts[number - 1], number < starts.size() ? starts[number] - 1 : fileEnd};
  if (span.end > span.begin && source.text[span.end - 1 - source.start] == '\r') --span.end;
  return span;
}

const SourceMap::LineIndex& SourceMap::lineIndex(FileId id) const {
  LineIndex& index = lineIndexes_.grownTo(id);
  if (!index.lineStarts.empty()) return index;

  const auto& [path, text, start, location] = files_[id];
  index.lineStarts.push_back(start +
                             (text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  for (std::size_t end = text.find('\n'); end != std::string::npos;
       end = text.find('\n', end + 1)) {
    index.lineStarts.push_back(start + end + 1);
  }
  std::uint32_t characters = 0;
  for (std::size_t block = 0; block <= text.size(); block += kCountedBlockBytes) {
    index.charactersBeforeBlock.push_back(characters);
    characters += countCharacters(text.substr(block, kCountedBlockBytes));
  }
  return index;
}

std::uint32_t SourceMap::charactersBefore(FileId id, SourceOffset offset) const {
  const std::size_t bytes = offset - files_[id].start;
  const std::size_t rest = bytes % kCountedBlockBytes;
  return lineIndex(id).charactersBeforeBlock[bytes / kCountedBlockBytes] +
         countCharacters(files_[id].text.substr(bytes - rest, rest));
}

}  // namespace sprout
