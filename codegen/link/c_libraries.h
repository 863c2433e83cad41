#pragma once

// Decides which library gives a program each C function, and which libraries it loads. `check`, the
// interpreter and the linker all ask here, so they cannot disagree.
//
// The rules are those of `cc` with `--as-needed`:
// - The libraries are those of `-l`, in order, and then the maths and C libraries. The first one
//   that defines a symbol gives it, to the program and to the other libraries alike.
// - A library is loaded only if the program or another loaded library takes a symbol from it.
// - A library's own dependencies are searched last. The program cannot call into them.
// - Whatever a loaded library refers to must be defined somewhere.
//
// Static libraries may be named, as `-l pthread` does, but taking a symbol from one is refused:
// the interpreter has no way to load it. Every refusal is a BuildError.

#include <deque>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "codegen/link/library_file.h"
#include "codegen/link/library_search.h"
#include "codegen/link/link_plan.h"

namespace sprout::codegen {

class CLibraries {
 public:
  // Takes the values of `-l` and `-L`. With no `-l`, it reads nothing until it is asked to.
  CLibraries(std::span<const std::string> names, std::span<const std::string> folders);

  // Notes that the program calls this function, and returns its library. Null if none has it.
  const LibraryFile* use(const std::string& function);
  // For a program whose calls are not known in advance.
  void useAll();

  // For the functions used so far.
  LinkPlan plan();
  // The paths of all the files read so far.
  std::vector<std::string> filesRead() const;

 private:
  using Libraries = std::vector<const LibraryFile*>;
  struct SearchOrder;

  const LibraryFile& read(const std::string& path);
  void addByName(const std::string& name, int depth);
  void addFile(const std::string& path, int depth);
  const LibraryFile& fileThatLoads(const LibraryFile& linked);
  void addStandardLibraries();

  void useForLaterLibraries();
  SearchOrder searchOrder();
  bool useForUndefinedSymbol(const Libraries& loaded);

  Folders folders_;
  std::deque<LibraryFile> files_;
  Libraries named_;  // In order, with linker scripts replaced by what they name.
  bool hasStandardLibraries_ = false;
  std::set<const LibraryFile*> used_;
};

}  // namespace sprout::codegen
