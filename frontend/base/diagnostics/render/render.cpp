#include "frontend/base/diagnostics/render/render.h"

#include "frontend/base/diagnostics/render/formats.h"

namespace sprout {
namespace {

std::string renderShort(const Diagnostic& diagnostic, const SourceMap& sources, Palette palette) {
  return fmt::format("{}{}: {}\n",
                     diagnostic.span ? renderPlace(diagnostic.span, sources) + ": " : "",
                     palette.paint(inkOf(diagnostic.kind), severityWord(diagnostic.kind)),
                     printable(diagnostic.message));
}

}  // namespace

std::string renderPlace(Span span, const SourceMap& sources) {
  const auto [file, line, column] = sources.position(span.begin);
  return fmt::format("{}:{}:{}", printable(sources.file(file).path), line, column);
}

std::string renderDiagnostics(const Diagnostics& diagnostics, const SourceMap& sources,
                              const RenderOptions& options) {
  const Palette palette{options.color};
  std::string out;
  for (const Diagnostic* diagnostic : diagnostics.sorted()) {
    const bool isShown = options.warnings || severityOf(diagnostic->kind) == Severity::Error ||
                         (options.lostWrites && diagnostic->kind == Diag::UnseenChange);
    if (!isShown) continue;
    switch (options.format) {
      case ErrorFormat::Human:
        if (!out.empty()) out += '\n';
        out += renderHuman(*diagnostic, sources, palette);
        break;
      case ErrorFormat::Short: out += renderShort(*diagnostic, sources, palette); break;
      case ErrorFormat::Json: out += renderJson(*diagnostic, sources); break;
    }
  }
  return out;
}

std::string_view nameOf(Diag kind) {
  static constexpr std::string_view kNames[] = {
#define SPROUT_ERROR(Name) #Name,
#define SPROUT_WARNING(Name) #Name,
#include "frontend/base/diagnostics/kinds.def"
  };
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace sprout
