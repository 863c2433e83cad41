#pragma once

#include "frontend/compiler.h"
#include "runtime/embed/embedded_files.h"

namespace sprout::difftest {

// For a program of one file, with the standard library that difftest carries.
inline CompilerOptions optionsForOneFile() {
  CompilerOptions options;
  for (const auto& [name, text] : runtime::standardModules()) {
    options.standardLibrary.push_back({name, text});
  }
  options.readFile = [](const std::string&) { return FileContents{.failure = "no such file"}; };
  return options;
}

}  // namespace sprout::difftest
