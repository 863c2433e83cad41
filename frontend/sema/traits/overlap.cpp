#include "frontend/sema/traits/overlap.h"

#include <algorithm>

namespace sprout::sema {
namespace {

// Merges equal parts into classes, so that shared parts are compared once.
class ImplUnifier {
 public:
  // A type, and whether its parameters are those of the second impl.
  using Term = std::pair<ir::TypeId, bool>;

  explicit ImplUnifier(const ir::TypeTable& types) : types_(types) {}

  bool unify(Term first, Term second) {
    first = representative(first);
    second = representative(second);
    if (first == second) return true;
    if (types_.kind(second.first) == ir::TypeKind::Parameter) std::swap(first, second);
    const ir::Type a = types_[first.first];
    const ir::Type b = types_[second.first];
    merged_[first] = second;
    if (a.kind == ir::TypeKind::Parameter) return true;
    return a.kind == b.kind && a.index == b.index &&
           std::ranges::equal(a.arguments, b.arguments, [&](ir::TypeId x, ir::TypeId y) {
             return unify({x, first.second}, {y, second.second});
           });
  }

  // False if a parameter would have to contain itself.
  bool isFinite(Term term) {
    term = representative(term);
    if (const auto [found, isNew] = finished_.try_emplace(term, false); !isNew) {
      return found->second;
    }
    const bool result = std::ranges::all_of(types_[term.first].arguments, [&](ir::TypeId part) {
      return isFinite({part, term.second});
    });
    finished_[term] = result;
    return result;
  }

 private:
  Term representative(Term term) {
    const auto found = merged_.find(term);
    if (found == merged_.end()) return term;
    return found.value() = representative(found->second);
  }

  const ir::TypeTable& types_;
  HashMap<Term, Term> merged_;
  HashMap<Term, bool> finished_;
};

}  // namespace

bool selfTypesUnify(const ir::TypeTable& types, ir::TypeId first, ir::TypeId second) {
  if (!types[first].hasParameter && !types[second].hasParameter) return first == second;
  ImplUnifier unifier(types);
  return unifier.unify({first, false}, {second, true}) && unifier.isFinite({first, false});
}

}  // namespace sprout::sema
