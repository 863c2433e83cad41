#pragma once

// Paths are strings, and a failure is an error that names the path and the cause.

#include <functional>
#include <string>
#include <string_view>

#include "difftest/support/process.h"
#include "difftest/support/text.h"
#include "frontend/base/support/file_descriptor.h"
#include "host/files/temporary_folder.h"
#include "host/files/write.h"

namespace sprout::difftest {

// A file descriptor that is sure to be open.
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
// Whether it names a device, a pipe or an open descriptor, such as /dev/stdout.
bool isStream(const std::string& path);
// Whether it is a file that may be run.
bool isProgram(const std::string& path);
// The path as an operand of a command, which must not look like an option.
std::string asOperand(const std::string& path);
// The sorted paths of what `folder` holds, hidden entries aside.
Words entriesOf(const std::string& folder);
// The absolute path of a program, looked up as a shell would; empty if there is none.
std::string findProgram(const std::string& name);
std::string pathOfThisProgram();

using host::readFile;
using host::writeFile;
Output readOutput(const std::string& path);
void writeOutput(const std::string& path, const Output& output);
// For an output that comes at the end of a long run. It makes the output's folder, and fails now if
// the output could not be written then.
void prepareOutput(const std::string& path);

void makeFolders(const std::string& path);
void copyTree(const std::string& from, const std::string& to);
void removeTree(const std::string& path);

// Whether the path names a TemporaryFolder, of this process or of another.
bool isOurTemporaryFolder(const std::string& path);

// It lies under $TMPDIR.
class TemporaryFolder : public host::TemporaryFolder {
 public:
  TemporaryFolder();
};

}  // namespace sprout::difftest
