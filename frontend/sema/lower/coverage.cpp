#include "frontend/sema/lower/coverage.h"

#include <vector>

#include "frontend/sema/analysis/exhaustiveness.h"
#include "frontend/sema/lower/pattern_lowering.h"

namespace sprout::sema {
namespace {

void reportTooComplex(Diagnostics& diagnostics, const CoverageCheck& check) {
  diagnostics
      .report(Diag::CoverageStepLimit, check.span,
              "finding what {} covers takes more than the limit of {} million steps",
              check.match != nullptr ? "this `match`" : "this pattern", kCoverageSteps / 1'000'000)
      .help("test fewer parts at once: nest one `match` in another, or move tests into guards");
}

void reportCoverage(Diagnostics& diagnostics, const CoverageCheck& check,
                    const Coverage& coverage) {
  if (check.match == nullptr) {
    if (!coverage.missing) return;
    diagnostics
        .report(Diag::RefutablePattern, check.span,
                "this pattern must always match, but `{}` is not covered", *coverage.missing)
        .help("use `match`, `if let`, or `let … else {{ … }};`");
    return;
  }
  if (coverage.missing) {
    diagnostics
        .report(Diag::NonExhaustiveMatch, check.span,
                "this `match` is not exhaustive: `{}` is not covered", *coverage.missing)
        .help("add an arm for it, or end with `_ => …`");
  }
  for (const std::size_t arm : coverage.unreachable) {
    diagnostics
        .report(Diag::UnreachableArm, check.match->arms[arm].pattern->span, "unreachable arm")
        .note("the arms before it take every value that it matches");
  }
}

}  // namespace

void checkCoverage(Items& items, const Typing& typing, const ConstantLookup& constantValue) {
  const ir::Program& program = items.program;
  PatternLowering patterns(items, typing, constantValue, [](VariableId) { return ir::LocalId(); });
  ir::Expr someGuard{ir::kBool};
  std::vector<ir::Arm> arms;
  for (const CoverageCheck& check : typing.coverageChecks) {
    const ir::TypeId type =
        (check.match != nullptr ? typing[*check.match->subject] : typing[*check.pattern]).type;
    const ir::Type shape = program.types[type];
    if (shape.hasError || shape.hasVariable) continue;
    if (shape.kind == ir::TypeKind::Data && items.incompleteData.contains(shape.data())) continue;

    const std::size_t faults = patterns.faultCount();
    arms.clear();
    if (check.match == nullptr) {
      arms.push_back({patterns.lower(*check.pattern)});
    } else {
      for (const syntax::MatchArm& arm : check.match->arms) {
        arms.push_back({patterns.lower(*arm.pattern), arm.guard != nullptr ? &someGuard : nullptr});
      }
    }
    if (patterns.faultCount() != faults) continue;
    if (std::optional<Coverage> coverage = analyseCoverage(program, type, arms)) {
      // A literal that does not fit has wrapped round, and may seem to hide another arm.
      if (!typing.isSound) coverage->unreachable.clear();
      reportCoverage(items.diagnostics, check, *coverage);
    } else {
      reportTooComplex(items.diagnostics, check);
    }
  }
}

}  // namespace sprout::sema
