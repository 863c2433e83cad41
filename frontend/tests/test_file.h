#pragma once

#include <fstream>
#include <iterator>
#include <string>

#include "frontend/base/source/module_files.h"

namespace sprout {

inline FileContents readTestFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return {.failure = "it cannot be opened"};
  return {std::string(std::istreambuf_iterator<char>(file), {})};
}

}  // namespace sprout
