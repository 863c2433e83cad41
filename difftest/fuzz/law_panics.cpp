#include "difftest/fuzz/law_panics.h"

#include "difftest/generate/generate.h"
#include "difftest/reduce/document.h"
#include "runtime/process/failure.h"

namespace sprout::difftest {

bool panickedInLaw(const std::string& source, const ProcessResult& run) {
  if (!run.exitedWith(runtime::kPanicStatus)) return false;
  // It ends in `:LINE:COLUMN`.
  const std::string ending = run.err.last(30);
  const std::vector<std::string_view> fields = split(ending, ":");
  const auto line = fields.size() > 2 ? parseNumber<std::uint32_t>(fields.end()[-2]) : std::nullopt;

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
