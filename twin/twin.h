#pragma once

// A program's twin is the same program in Rust, so that rustc can check what both of our engines
// share: the frontend, the runtime and the standard library.
//
// The twin is therefore written from the syntax tree, not from the IR, and keeps the program's
// literals, names, operators and patterns for rustc to read. The checker's tables are used only to
// bridge what Rust does differently. What cannot be bridged is refused, never guessed.

#include <stdexcept>
#include <string>
#include <vector>

#include "frontend/passes/instances/checked_program.h"
#include "frontend/sema/check/typing.h"
#include "frontend/sema/resolve/observer.h"

namespace sprout::twin {

// Says why a program has no twin.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Keeps what the compiler finds out about a program. Give it to the compiler as its observer.
struct Recording : sema::Observer {
  void started(sema::Items& all) override { items = &all; }
  void parsed(FileId /*file*/, syntax::ItemList list) override { files.push_back(list); }
  void checked(const syntax::Body& body, const sema::Typing& typing) override {
    typings.emplace(&body, typing);
  }

  sema::Items* items = nullptr;
  std::vector<syntax::ItemList> files;  // The root, then each `mod name;`, depth first.
  HashMap<const syntax::Body*, sema::Typing> typings;
};

// One Rust file that needs nothing but `std`. Throws Unsupported.
std::string writeTwin(const Recording& recording, const CheckedProgram& checked);

}  // namespace sprout::twin
