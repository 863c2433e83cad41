#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "frontend/base/source/span.h"

namespace sprout {

enum class Diag : std::uint16_t {
#define SPROUT_ERROR(Name) Name,
#define SPROUT_WARNING(Name) Name,
#include "frontend/base/diagnostics/kinds.def"
};

enum class Severity : std::uint8_t { Error, Warning };

Severity severityOf(Diag kind);

struct Label {
  Span span;
  std::string text;
};

// Advice, with the edit that carries it out if `span` is set.
struct Suggestion {
  std::string text;
  Span span;
  std::string replacement;
};

// What is wrong and where, as data: every output format is rendered from this.
struct Diagnostic {
  Diag kind;
  Span span;  // Unset if it concerns no place in the source.
  std::string message;
  std::vector<Label> labels;  // A label on `span` itself stands beside the main marker.
  std::vector<std::string> notes;
  std::vector<Suggestion> suggestions;

  template <class... Arguments>
  Diagnostic& label(Span where, fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    labels.push_back({where, fmt::format(text, std::forward<Arguments>(arguments)...)});
    return *this;
  }
  template <class... Arguments>
  Diagnostic& note(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    notes.push_back(fmt::format(text, std::forward<Arguments>(arguments)...));
    return *this;
  }
  template <class... Arguments>
  Diagnostic& help(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    suggestions.push_back({fmt::format(text, std::forward<Arguments>(arguments)...)});
    return *this;
  }
  Diagnostic& suggest(std::string text, Span where, std::string replacement) {
    suggestions.push_back({std::move(text), where, std::move(replacement)});
    return *this;
  }
};

// Collects the diagnostics of one compilation.
class Diagnostics {
 public:
  template <class... Arguments>
  Diagnostic& report(Diag kind, Span span, fmt::format_string<Arguments...> message,
                     Arguments&&... arguments) {
    return add(kind, span, fmt::format(message, std::forward<Arguments>(arguments)...));
  }

  std::size_t errorCount() const { return errorCount_; }
  bool hasErrors() const { return errorCount_ != 0; }
  // A search for advice looks at the whole program, so only the first errors get one.
  bool isWorthAdvice() const { return errorCount_ <= 100; }
  // In the order of their positions, whichever phase found them.
  std::vector<const Diagnostic*> sorted() const;

 private:
  Diagnostic& add(Diag kind, Span span, std::string message);

  std::deque<Diagnostic> diagnostics_;
  std::size_t errorCount_ = 0;
};

}  // namespace sprout
