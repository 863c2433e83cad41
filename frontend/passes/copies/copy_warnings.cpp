#include "frontend/passes/copies/copy_warnings.h"

#include <string_view>

#include "frontend/passes/copies/repeated_copies.h"

namespace sprout::ir {
namespace {

void adviseOnRoundTrip(const SourceMap& sources, const RepeatedCopy& found, Diagnostic& warning) {
  warning.label(found.write, "the original is kept until it is replaced here");
  const std::span<const PathStep> steps = found.original.steps;
  const PathStep last = steps.empty() ? PathStep() : steps.back();
  const auto owner = [&] { return sources.text(last.owner->span); };
  switch (last.kind) {
    case PathStep::Kind::CellContent:
      warning.help("change it in place with `{}.update(|value| …)`", owner());
      return;
    case PathStep::Kind::Entry:
      warning.help("change it in place with `{0}.update(key, start, |value| …)` or `&mut {0}[key]`",
                   owner());
      return;
    case PathStep::Kind::Element:
      warning.help("change it in place through `&mut {}[index]`", owner());
      return;
    case PathStep::Kind::Field:
      warning.note("a value moves only if every path replaces it, which a `?` or an error may not")
          .help("change it in place through `&mut {}`", sources.text(found.copy));
      return;
  }
}

}  // namespace

void warnOfRepeatedCopies(Program& program, Layouts& layouts, std::span<const FunctionId> functions,
                          FunctionId main, Diagnostics& diagnostics) {
  Unsharing unsharing(program);
  for (const FunctionId id : functions) {
    const bool runsOnce = id == main || program.functions[id].isTest;
    for (const RepeatedCopy& found :
         findRepeatedCopies(program, layouts, unsharing, id, runsOnce)) {
      const std::string_view original = program.sources.text(found.copy);
      if (found.shape == RepeatedCopy::Shape::RoundTrip) {
        adviseOnRoundTrip(program.sources, found,
                          diagnostics.report(Diag::RepeatedCopy, found.copy,
                                             "changing `{}` copies all of it each time", original));
        continue;
      }
      diagnostics
          .report(Diag::RepeatedCopy, found.write, "this change copies all of `{}` each time",
                  original)
          .label(found.copy, "its storage is shared from here")
          .label(found.laterUse, "the old value is still needed here")
          .help("read what you need before the change, or undo the change in place");
    }
  }
}

}  // namespace sprout::ir
