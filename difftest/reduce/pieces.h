#pragma once

// A program as nested pieces, each of which can be removed by itself: an item, statement or arm is
// dropped, an expression becomes a constant of its type, and a pattern becomes `_`.
//
// Removing one piece often breaks others, which used it. Those are then removed in their turn, as
// the checker's errors point them out, so no kind of cut has to know all that depends on it.

#include <vector>

#include "difftest/reduce/document.h"
#include "difftest/reduce/edits.h"

namespace sprout::difftest {

class Pieces {
 public:
  explicit Pieces(Document& document);

  // The removals that shorten the text, outermost first: one list for each depth of nesting.
  std::vector<std::vector<Cut>> removalsByDepth() const;

  // The edit that does away with the innermost piece around an error, among those still there.
  Cut repair(Diag kind, Span error, const EditSet& edits) const;

 private:
  struct Piece {
    Edit removal;
    std::size_t depth = 0;
  };

  void add(Span span, std::string replacement = "") {
    pieces_.push_back({{span, std::move(replacement)}});
  }
  void addParts(const syntax::Type& type);
  void addParts(const syntax::Pattern& pattern);
  void addParts(const syntax::Expr& expr);
  void addParts(const syntax::Stmt& statement);
  void addParts(const syntax::Item& item);
  void addNamedFields(const syntax::Fields& fields);
  Cut catchAll(Span subject, const EditSet& edits) const;

  Document& document_;
  std::vector<Piece> pieces_;  // In order, each before those inside it.
};

}  // namespace sprout::difftest
