#pragma once

// For tests that go no further than syntax.

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/syntax/parse/parser.h"
#include "frontend/syntax/printer.h"
#include "frontend/tests/test_file.h"

namespace sprout::syntax {

struct Parsed {
  explicit Parsed(std::string text, Bodies bodies = Bodies::Parse)
      : id(sources.add("a.spr", std::move(text))), file(parseFile(context, id, bodies)) {}

  std::string tree() const { return printTree(file.items, symbols); }
  std::string errors() const {
    return renderDiagnostics(diagnostics, sources,
                             {.format = ErrorFormat::Short, .warnings = false});
  }

  SourceMap sources;
  SymbolTable symbols;
  Arena arena;
  Diagnostics diagnostics;
  ParseContext context{sources, symbols, arena, diagnostics};
  FileId id;
  ParsedFile file;
};

struct SampleSource {
  std::string path;
  std::string text;
};

// Every file of the corpus and the standard library that has no syntax error.
inline const std::vector<SampleSource>& validSources() {
  static const std::vector<SampleSource> kSources = [] {
    std::vector<SampleSource> all;
    for (const char* folder : {SPROUT_SOURCE_DIR "/corpus", SPROUT_SOURCE_DIR "/runtime/std"}) {
      for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() != ".spr") continue;
        const std::string text = readTestFile(entry.path()).text.value();
        if (!Parsed(text).diagnostics.hasErrors()) all.push_back({entry.path(), text});
      }
    }
    std::ranges::sort(all, {}, &SampleSource::path);
    return all;
  }();
  return kSources;
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  while (count-- != 0) result += text;
  return result;
}

}  // namespace sprout::syntax
