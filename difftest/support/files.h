#pragma once

// Paths are strings, and a failure is a Refusal that names the path and the cause.

#include <functional>
#include <string>
#include <string_view>

#include "difftest/support/process.h"
#include "difftest/support/text.h"
#include "frontend/base/support/file_descriptor.h"

namespace sprout::difftest {

// A file descriptor whose failure to open is a Refusal.
class Descriptor : public FileDescriptor {
 public:
  Descriptor() = default;
  // Takes the result of a system call, and refuses with `subject` and errno if that failed.
  Descriptor(int number, std::string_view subject);
};

std::string absolutePath(const std::string& path);
// Without `.`, `..` and a final slash, as far as the text alone tells.
std::string normalPath(const std::string& path);
std::string joinPath(const std::string& folder, const std::string& name);
std::string folderOf(const std::string& path);
std::string fileNameOf(const std::string& path);
std::string withoutExtension(const std::string& path);

bool exists(const std::string& path);
bool isFolder(const std::string& path);
// The sorted paths of what `folder` holds, hidden entries aside.
Words entriesOf(const std::string& folder);
// The absolute path of a program, looked up as a shell would; empty if there is none.
std::string findProgram(const std::string& name);
std::string pathOfThisProgram();

using ChunkReader = std::function<void(std::string_view)>;
void readInChunks(const std::string& path, const ChunkReader& consume);
std::string readFile(const std::string& path);
Output readOutput(const std::string& path);

// Replaces the file in one step, so that no reader and no crash ever sees half of it.
void writeFile(const std::string& path, std::string_view bytes);
void writeInChunks(const std::string& path, const std::function<void(const ChunkReader&)>& produce);
void writeOutput(const std::string& path, const Output& output);
// For outputs that come at the end of a long run: refuses now if they could not be written then.
void requireWritable(const std::string& path);

void makeFolders(const std::string& path);
void copyTree(const std::string& from, const std::string& to);
void removeTree(const std::string& path);
// Removes all but the `count` entries of a folder that were written last.
void keepNewest(const std::string& folder, std::size_t count);

// A new folder under $TMPDIR, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return joinPath(path_, name); }

 private:
  std::string path_;
};

}  // namespace sprout::difftest
