#pragma once

// The parser turns one file into a syntax tree (tree/tree.h), and always produces one: what it
// cannot read is reported and becomes an Error node. It can leave function bodies unparsed until
// they are needed, which is how the standard library costs so little at start-up.
//
// grammar.h lists the rules, and cursor.h explains the recovery from errors.

#include <string>

#include "frontend/base/diagnostics/diagnostic.h"
#include "frontend/base/source/source_map.h"
#include "frontend/base/support/arena.h"
#include "frontend/base/support/symbol.h"
#include "frontend/syntax/lex/lexer.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::syntax {

// Which items are left out of the tree.
enum class TestItems : std::uint8_t {
  Keep,
  DropHelpers,  // Those with `#[cfg(test)]`.
  DropAll,      // Those with `#[test]` too.
};

// What the parser reads and fills. A tree lives as long as the arena and the sources.
struct ParseContext {
  const SourceMap& sources;
  SymbolTable& symbols;
  Arena& arena;
  Diagnostics& diagnostics;
  TestItems testItems = TestItems::Keep;
};

// With the tokens and comments that `lex` gives for the same file, nothing of the text is lost.
struct ParsedFile {
  ItemList items;
  // Whole items may be missing (the file is not text, say), so a missing `main` is not reported.
  bool incomplete = false;
};

ParsedFile parseFile(const ParseContext& context, FileId file, Bodies bodies = Bodies::Parse);

// The body of a function that has one, parsed now if it was deferred.
const Body& parsedBody(const ParseContext& context, const FunctionItem& function);

}  // namespace sprout::syntax
