#pragma once

// Writes files so that nothing of the user's is lost.
//
// The bytes go to a draft with a random name beside the file, and the draft is then renamed over
// it. So a reader, a crash or a full disk finds the old contents or the new, and never half of
// them. The new file takes the owner and permissions of the old one, and a symbolic link is
// followed, not replaced.
//
// Whatever is not a file in a folder is simply written to: a device, a pipe, or a name for an open
// descriptor, such as /dev/stdout. Output sent there continues a log that the shell has opened.
//
// These functions may run on several threads at once. A failure is an Error that names the path
// and the cause.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "host/files/read.h"

namespace sprout::host {

enum class FileKind : std::uint8_t { Data, Executable };

// Writes an output. Other hard links to the file that it replaces keep the old contents.
void writeFile(const std::string& path, std::string_view bytes, FileKind kind = FileKind::Data);

using ChunkProducer = std::function<void(const ChunkConsumer& write)>;
// The same, for contents that may not fit in memory.
void writeInChunks(const std::string& path, const ChunkProducer& produce,
                   FileKind kind = FileKind::Data);

// Edits an existing file of the user's, which must be writable. Only its contents change. If a
// draft cannot stand in for it (it has hard links, extended attributes or an owner that we cannot
// set), it is written in place, and its old contents are put back should that fail.
void editFile(const std::string& path, std::string_view bytes);

// For an output that comes at the end of a long run: fails now if it could not be written then.
void requireWritable(const std::string& path);

}  // namespace sprout::host
