#include "frontend/base/diagnostics/diagnostic.h"

#include <algorithm>

namespace sprout {

Severity severityOf(Diag kind) {
  static constexpr Severity kSeverities[] = {
#define SPROUT_ERROR(Name) Severity::Error,
#define SPROUT_WARNING(Name) Severity::Warning,
#include "frontend/base/diagnostics/kinds.def"
  };
  return kSeverities[static_cast<std::size_t>(kind)];
}

Diagnostic& Diagnostic::suggest(std::string text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  suggestions.push_back({std::move(text), std::move(edits)});
  return *this;
}

Diagnostic& Diagnostics::add(Diag kind, Span span, std::string message) {
  const bool isError = severityOf(kind) == Severity::Error;
  if (!isError && !keepsWarnings_) return dropped_ = {kind};
  if (isError) ++errorCount_;
  return diagnostics_.emplace_back(Diagnostic{kind, span, std::move(message)});
}

std::vector<const Diagnostic*> Diagnostics::sorted() const {
  std::vector<const Diagnostic*> result;
  result.reserve(diagnostics_.size());
  for (const Diagnostic& diagnostic : diagnostics_) result.push_back(&diagnostic);
  std::ranges::stable_sort(result, {}, [](const Diagnostic* each) { return each->span.begin; });
  // Each name of a `use` group meets the same mistake in the path before it.
  const auto repeats = std::ranges::unique(result, [](const Diagnostic* a, const Diagnostic* b) {
    return a->span == b->span && a->message == b->message;
  });
  result.erase(repeats.begin(), repeats.end());
  return result;
}

}  // namespace sprout
