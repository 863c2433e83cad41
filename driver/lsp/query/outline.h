#pragma once

#include <string>
#include <vector>

#include "driver/lsp/query/entity.h"

namespace sprout::driver::lsp::query {

struct OutlineEntry {
  std::string name;
  EntityKind kind;
  Span whole;
  Span nameSpan;
  std::vector<OutlineEntry> children;
};

// The items with their members, fields and variants, in the order written.
std::vector<OutlineEntry> outline(syntax::ItemList items, const SourceMap& sources);

}  // namespace sprout::driver::lsp::query
