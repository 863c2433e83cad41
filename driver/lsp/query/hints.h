#pragma once

// What an editor shows beside the code as it is typed.

#include <optional>
#include <string>
#include <vector>

#include "driver/lsp/query/mentions.h"

namespace sprout::driver::lsp::query {

struct CallHelp {
  std::string signature;
  std::string documentation;
  std::vector<std::string> parameters;  // Those that stand between the brackets.
  std::size_t active = 0;
};

// For the innermost call whose brackets the cursor is in. They need not be closed yet.
std::optional<CallHelp> helpWithCall(Analysis& analysis, const Mentions& mentions, FileId file,
                                     SourceOffset cursor);

struct TypeHint {
  Span name;
  std::string type;
};

// For each variable that is declared in `range` with no type after its name.
std::vector<TypeHint> typeHints(Analysis& analysis, const Mentions& mentions, Span range);

// The impls of a trait or a type, or the functions that implement a trait's member.
std::vector<Span> implementationsOf(Analysis& analysis, const Entity& entity);

}  // namespace sprout::driver::lsp::query
