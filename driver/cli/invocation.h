#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/source/module_files.h"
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

struct CrateSource {
  Crate crate;
  std::optional<std::string> text;  // If unset, it is read from the crate's file.
};

// What the command line asks of a verb, and what a project's manifest adds to that.
struct Invocation {
  Words paths;  // As many as the verb takes.
  Words programArguments;
  std::vector<CrateSource> crates;  // Each after those that it uses. The last is the root.
  Words projectFiles;               // Its manifest and lock file, which no output may replace.
  RenderOptions style{.color = colorByDefault()};

  bool timings = false;
  bool usesCache = true;
  bool isLocked = false;
  bool keepsTestItems = false;
  std::optional<std::uint32_t> partSize;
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
  bool documentsStandardLibrary = false;

  double secondsPerTest = 60;
  std::optional<unsigned> jobs;
  std::uint64_t seed = 0;
  bool runsIgnored = false;
  std::optional<std::string> junitFile;
};

}  // namespace sprout::driver
