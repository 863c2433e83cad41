#include "difftest/fuzz/property_panics.h"

#include "difftest/fuzz/fork_server.h"
#include "difftest/generate/model/property_names.h"
#include "frontend/syntax/parse/parser.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {

bool panickedInProperty(const std::string& source, const ProcessResult& run) {
  if (!run.exitedWith(kPanicStatus)) return false;
  // The first position is that of the run without arguments; any others are those of crossed
  // boundaries.
  const std::string complaints = run.err.all();
  const std::vector<std::string_view> pieces =
      split(complaints, fmt::format(" at {}:", kProgramFileName));
  if (pieces.size() < 2) return false;
  const auto line = parseNumber<std::uint32_t>(pieces[1].substr(0, pieces[1].find(':')));

  SourceMap sources;
  SymbolTable symbols;
  Arena arena;
  Diagnostics ignored;
  const auto lineOf = [&](SourceOffset offset) { return sources.position(offset).line; };
  bool isInProperty = false;
  const std::function<void(syntax::Node)> search = [&](syntax::Node node) {
    const Span span = syntax::spanOf(node);
    if (line < lineOf(span.begin) || lineOf(span.end - 1) < line) return;
    const auto* item = std::get_if<const syntax::Item*>(&node);
    if (const auto* function = item != nullptr ? (*item)->as<syntax::FunctionItem>() : nullptr) {
      const std::string_view name = symbols.text(function->name.symbol);
      isInProperty |= namesProperty(name) && !name.starts_with(kBoundaryPropertyPrefix);
    }
    syntax::forEachChild(node, search);
  };
  const FileId file = sources.add(kProgramFileName, source);
  for (const syntax::Item* item : syntax::parseFile({sources, symbols, arena, ignored}, file).items)
    search(item);
  return isInProperty;
}

}  // namespace sprout::difftest
