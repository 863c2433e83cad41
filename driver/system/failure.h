#pragma once

#include <functional>
#include <memory>

#include "frontend/base/diagnostics/render/render.h"
#include "host/error.h"
#include "runtime/abi/abi.h"

namespace sprout::driver {

inline constexpr int kSuccess = 0;
inline constexpr int kBadInput = 1;
inline constexpr int kBadUsage = 2;
inline constexpr int kCannotJudge = 2;  // The machine has kept `sprout test` from a verdict.

// A place in a file that is no source, such as a manifest.
struct FilePlace {
  std::shared_ptr<const SourceMap> file;
  Span span;
};

class ErrorInFile : public host::Error {
 public:
  ErrorInFile(FilePlace place, const std::string& message, std::string help = "")
      : Error(message, std::move(help)), place(std::move(place)) {}

  FilePlace place;
};

// Prints the error as a diagnostic, and returns its exit status.
int reportError(const host::Error& error, const RenderOptions& style);

// On one line, with its place if it has one.
std::string describeError(const host::Error& error);

// The status that `work` returns, or that of what it throws, which is printed.
int runReportingFailures(const RenderOptions& style, const std::function<int()>& work);

}  // namespace sprout::driver
