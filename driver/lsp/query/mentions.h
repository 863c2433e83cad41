#pragma once

// Every name in a program with what it stands for: the index behind hover, go to definition,
// references and rename.

#include <string>
#include <variant>
#include <vector>

#include "driver/lsp/query/entity.h"

namespace sprout::driver::lsp::query {

struct Mention {
  Span span;
  Entity entity;
  Span definition;
  // In `Point { x }` one name mentions a field and then a variable. Both have the start of that
  // shorthand here.
  SourceOffset shorthand = 0;
};

class Mentions {
 public:
  explicit Mentions(Analysis& analysis);

  // Null if the cursor touches no known name. Of a shorthand, the variable.
  const Mention* at(SourceOffset offset) const;
  // In order of position, the definition included.
  std::vector<const Mention*> of(Span definition) const;
  const std::vector<Mention>& all() const { return mentions_; }

 private:
  std::vector<Mention> mentions_;
};

// A name without its `r#`.
inline std::string_view bareName(std::string_view written) {
  return written.substr(written.starts_with("r#") ? 2 : 0);
}

struct Refusal {
  std::string reason;
};

// Refuses if, in the edited program, any name would stand for something else or be an error.
std::variant<std::vector<Edit>, Refusal> rename(const Analysis& analysis, const Mentions& mentions,
                                                const Mention& chosen, const std::string& newName);

}  // namespace sprout::driver::lsp::query
