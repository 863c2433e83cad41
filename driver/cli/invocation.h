#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/sema/library/library_file.h"
#include "frontend/sema/lower/tracing.h"

namespace sprout::driver {

using Words = std::vector<std::string>;

// What `build --emit` prints.
enum class Stage : std::uint8_t {
  Ast,
  Ir,
  Instances,
  Layout,
  Mono,
  Cfg,
  Llvm,
  Asm,
  Obj,
  Metadata,
  Rust
};

// Whether stderr is a terminal and the user has not asked for no colour.
bool colorByDefault();

// What the command line asks of a verb.
struct Invocation {
  Words paths;  // As many as the verb takes.
  Words programArguments;
  RenderOptions style{.color = colorByDefault()};

  bool timings = false;
  std::optional<std::uint32_t> depthLimit;
  unsigned optimisationLevel = 2;
  std::optional<std::uint32_t> bisectLimit;
  bool describesSource = false;
  std::string targetCpu;
  bool sharesGenerics = false;
  bool makesLibrary = false;
  std::vector<ExternLibrary> libraries;
  Words primitiveFiles;
  Words sharedLibraries;
  Words libraryFolders;
  sema::Tracing tracing = sema::Tracing::Off;

  bool interpret = false;
  bool plain = false;
  bool countsCopies = false;
  std::optional<std::string> output;
  std::optional<Stage> emit;
  bool checkOnly = false;
  double secondsPerTest = 60;
};

}  // namespace sprout::driver
