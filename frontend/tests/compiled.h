#pragma once

#include <memory>
#include <string>
#include <vector>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/compiler.h"
#include "frontend/tests/test_file.h"
#include "runtime/embed/embedded_files.h"
#include "runtime/start/stack.h"

namespace sprout {

// A program taken as far through the frontend as `sprout check` takes it.
class Compiled {
 public:
  explicit Compiled(std::string text, std::string path = "test.spr",
                    FileReader readFile = readTestFile) {
    CompilerOptions options{.readFile = std::move(readFile)};
    for (const auto& [name, source] : runtime::standardModules()) {
      options.standardLibrary.push_back({name, source});
    }
    compiler = std::make_unique<Compiler>(std::move(options));
    std::exception_ptr failure;
    runtime::runOnLargeStack([&] {
      try {
        if (!compiler->check(std::move(path), std::move(text))) return;
        if (auto prepared = compiler->prepareMain()) checked.emplace(std::move(*prepared));
      } catch (...) {
        failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  const SourceMap& sources() const { return compiler->program().sources; }
  std::string errors() const { return render({.format = ErrorFormat::Short, .warnings = false}); }
  std::string render(const RenderOptions& options) const {
    return renderDiagnostics(compiler->diagnostics(), compiler->program().sources, options);
  }

  // The lines on which diagnostics of one kind stand, in order.
  std::vector<std::size_t> linesOf(Diag kind) const {
    std::vector<std::size_t> lines;
    for (const Diagnostic* diagnostic : compiler->diagnostics().sorted()) {
      if (diagnostic->kind != kind) continue;
      lines.push_back(compiler->program().sources.position(diagnostic->span.begin).line);
    }
    return lines;
  }

  std::unique_ptr<Compiler> compiler;
  std::optional<CheckedProgram> checked;  // Unless there were errors.
};

}  // namespace sprout
