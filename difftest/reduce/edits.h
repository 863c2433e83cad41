#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/source/span.h"

namespace sprout::difftest {

struct Edit {
  Span span;
  std::string text;  // What stands there instead.
};

// Edits that only make sense together, such as dropping a parameter and its arguments.
using Cut = std::vector<Edit>;

// Edits to one text that do not overlap. The text starts at offset `start`, as in a SourceMap.
class EditSet {
 public:
  EditSet(std::string_view text, SourceOffset start) : text_(text), start_(start) {}

  // Whether an edit already replaces all of `span`.
  bool covers(Span span) const;
  // An edit takes the place of those inside it. False, and no change, if one is covered already or
  // would overlap another in part.
  bool add(const Cut& cut);

  std::string apply() const;
  // Where the byte at `position` in the edited text comes from; inside an edit, its whole span.
  Span origin(std::size_t position) const;

 private:
  std::string_view text_;
  SourceOffset start_;
  std::vector<Edit> edits_;  // In order.
};

}  // namespace sprout::difftest
