#include "difftest/fuzz/law_panics.h"

#include "difftest/fuzz/warm_panel.h"
#include "difftest/generate/generate.h"
#include "difftest/reduce/document.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {

bool panickedInLaw(const std::string& source, const ProcessResult& run) {
  if (!run.exitedWith(kPanicStatus)) return false;
  // The first position is that of the run without arguments; any others are those of trials.
  const std::string complaints = run.err.all();
  const std::vector<std::string_view> pieces =
      split(complaints, fmt::format(" at {}:", kWarmFileName));
  if (pieces.size() < 2) return false;
  const auto line = parseNumber<std::uint32_t>(pieces[1].substr(0, pieces[1].find(':')));

  Document document(source, {});
  const auto lineOf = [&](SourceOffset offset) {
    return document.program().sources.position(offset).line;
  };
  bool isInLaw = false;
  document.forEach<syntax::Item, syntax::FunctionItem>(
      [&](const syntax::Item& item, const syntax::FunctionItem& function) {
        const std::string_view name = document.text(function.name);
        isInLaw |= name.starts_with(kLawPrefix) && !name.starts_with(kEdgeLawPrefix) &&
                   lineOf(item.span.begin) <= line && line <= lineOf(item.span.end - 1);
      });
  return isInLaw;
}

}  // namespace sprout::difftest
