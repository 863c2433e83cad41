#pragma once

// A diagnostic is data: a kind, a message and a place, with labels on other places, notes that
// explain and suggestions that say what to do. The check that finds a problem words it, and
// render/ turns the result into text or JSON.
//
// A suggestion carries edits only if applying all of them removes the error and brings no other
// error or lost write. Where that is not certain, it is advice in words alone.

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

// Replaces the text of `span`, which is empty for an insertion.
struct Edit {
  Span span;
  std::string text;

  static Edit before(Span where, std::string text) {
    return {{where.begin, where.begin}, std::move(text)};
  }
  static Edit after(Span where, std::string text) {
    return {{where.end, where.end}, std::move(text)};
  }
};

struct Suggestion {
  std::string text;
  std::vector<Edit> edits;  // All in one file, in order of position, and not overlapping.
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
  // The edits may come in any order.
  Diagnostic& suggest(std::string text, std::vector<Edit> edits);
  Diagnostic& suggest(std::string text, Span where, std::string replacement) {
    return suggest(std::move(text), {{where, std::move(replacement)}});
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

  // Warnings are dropped while this is off.
  void keepWarnings(bool keeps) { keepsWarnings_ = keeps; }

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
  bool keepsWarnings_ = true;
  Diagnostic dropped_{};
};

}  // namespace sprout
