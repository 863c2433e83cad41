#include "codegen/mono/listing.h"

#include "frontend/ir/places.h"
#include "frontend/ir/printer.h"

namespace sprout::codegen {
namespace {

// The IR marks moves and drops; a retain is any other use that makes an owned value of a place.
class RetainFinder {
 public:
  RetainFinder(MonoProgram& mono, const ir::Body& body) : mono_(mono), body_(body) {}

  ir::Retains run() {
    visit(*body_.root, true);
    return std::move(retains_);
  }

 private:
  void visit(const ir::Expr& expr, bool isOwned) {
    if (isOwned && !mono_.isTrivial(expr.type) && isCopy(expr)) retains_.values.insert(&expr);
    if (const auto* match = expr.as<ir::Match>()) noteBindings(*match);
    std::size_t position = 0;
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      const bool isInView = expr.is<ir::Construct>() && views_.contains(&expr);
      const bool isSubject = expr.is<ir::Match>() && position == 0;
      if (isInView || isSubject) views_.insert(child);
      visit(*child, !isInView && !isSubject && owns(expr, *child, position));
      ++position;
    });
  }

  static bool isCopy(const ir::Expr& expr) {
    if (const auto* read = expr.as<ir::Read>()) return !read->moves;
    return expr.is<ir::Field>() || expr.is<ir::Index>() || expr.is<ir::ConstantUse>();
  }

  bool owns(const ir::Expr& parent, const ir::Expr& child, std::size_t position) {
    if (&child == changedPlace(parent)) return false;
    if (const auto* call = parent.as<ir::Call>()) return !mono_.borrowsArgument(*call, position);
    if (const auto* let = parent.as<ir::Let>()) return isOwner(let->local);
    if (const auto* assign = parent.as<ir::Assign>()) {
      return body_.locals[ir::localOf(*assign->place)].storage != ir::Storage::Borrowed;
    }
    return !ir::borrowsOperand(mono_.program, parent, position);
  }

  bool isOwner(ir::LocalId local) const {
    return body_.locals[local].storage == ir::Storage::Owned;
  }

  void noteBindings(const ir::Match& match) {
    for (const ir::Arm& arm : match.arms) {
      ir::forEachBinding(*arm.pattern, [&](ir::LocalId local) {
        if (isOwner(local) && !mono_.isTrivial(body_.locals[local].type)) {
          retains_.bindings.insert(local);
        }
      });
    }
  }

  MonoProgram& mono_;
  const ir::Body& body_;
  HashSet<const ir::Expr*> views_;
  ir::Retains retains_;
};

}  // namespace

std::string listFunctions(MonoProgram& mono) {
  std::string out;
  for (const MonoFunction* function : mono.reachable()) {
    ir::printFunction(mono.program, function->name, function->body, out,
                      RetainFinder(mono, function->body).run());
  }
  return out;
}

}  // namespace sprout::codegen
