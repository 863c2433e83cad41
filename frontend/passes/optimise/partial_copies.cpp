#include "frontend/passes/optimise/partial_copies.h"

#include <map>
#include <optional>

#include "frontend/ir/builder.h"
#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/normal_body.h"
#include "frontend/passes/normalise.h"
#include "frontend/passes/optimise/delayed_reads.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::ir {
namespace {

// The parts of a value that are read.
struct UsedParts {
  bool isWhole = false;
  std::map<std::uint32_t, UsedParts> fields;

  void add(const UsedParts& other) {
    isWhole |= other.isWhole;
    for (const auto& [index, parts] : other.fields) fields[index].add(parts);
  }
};

// Finds the used parts of each local of a body, looking into the closures that capture them.
class PartFinder {
 public:
  explicit PartFinder(Program& program) : program_(program) {}

  const IdVector<LocalId, UsedParts>& of(FunctionId closure) {
    if (const auto found = closures_.find(closure); found != closures_.end()) return found->second;
    auto parts = of(normalBody(program_, closure));
    return closures_[closure] = std::move(parts);
  }

  IdVector<LocalId, UsedParts> of(const Body& body) {
    IdVector<LocalId, UsedParts> parts(body.locals.size());
    visit(*body.root, parts);
    return parts;
  }

  const UsedParts& ofCapture(const Closure& closure, std::size_t position) {
    return of(closure.function)[normalBody(program_, closure.function).captures[position]];
  }

 private:
  void visit(const Expr& expr, IdVector<LocalId, UsedParts>& parts) {
    const auto visitChild = [&](const Expr* child) { visit(*child, parts); };
    if (isPlace(expr)) {
      const FieldPath path(expr);
      UsedParts* part = &parts[path.local()];
      for (const std::uint32_t field : path.fields()) part = &part->fields[field];
      part->isWhole = true;
      return forEachIndex(expr, visitChild);
    }
    const auto* closure = expr.as<Closure>();
    if (closure == nullptr) return forEachChild(expr, visitChild);
    for (std::size_t i = 0; i < closure->captures.size(); ++i) {
      const auto* read = closure->captures[i]->as<Read>();
      read != nullptr ? parts[read->local].add(ofCapture(*closure, i))
                      : visitChild(closure->captures[i]);
    }
  }

  Program& program_;
  std::map<FunctionId, IdVector<LocalId, UsedParts>> closures_;
};

class CopyNarrower {
 public:
  CopyNarrower(Program& program, Layouts& layouts, Body& body)
      : program_(program),
        layouts_(layouts),
        body_(body),
        builder_(program, body),
        finder_(program) {}

  // Whether anything was changed.
  bool run() {
    visit(*body_.root, false);
    for (const auto& [value, parts] : copies_) narrow(*value, *parts);
    return !copies_.empty();
  }

 private:
  void visit(Expr& expr, bool isArgument) {
    if (auto* let = expr.as<Let>()) visitLet(*let);
    if (const auto* closure = expr.as<Closure>()) visitClosure(*closure, isArgument);
    forEachChild(expr, [&](Expr* child) { visit(*child, expr.is<Call>()); });
  }

  void visitLet(Let& let) {
    if (!isPlace(*let.value) || !hasFieldsToLeaveOut(let.value->type)) return;
    const LocalUsage copy = usage()[let.local];
    if (copy.isChanged ||
        !usage().changesBetween(usage().regionOf(*let.value), copy.definedAt, copy.lastUsedAt))
      return;
    if (!localParts_) localParts_ = finder_.of(body_);
    consider(let.value, (*localParts_)[let.local]);
  }

  // A closure that is only an argument seldom outlasts the call, so it matters only if this
  // function changes the variable. Leaving it whole lets the inliner see through it.
  void visitClosure(const Closure& closure, bool isArgument) {
    for (std::size_t i = 0; i < closure.captures.size(); ++i) {
      Expr*& capture = closure.captures[i];
      if (!capture->is<Read>() || !hasFieldsToLeaveOut(capture->type)) continue;
      if (isArgument && !usage().changesBetween(usage().regionOf(*capture), 0, kEndOfBody))
        continue;
      consider(capture, finder_.ofCapture(closure, i));
    }
  }

  void consider(Expr*& value, const UsedParts& parts) {
    if (leavesOut(value->type, parts)) copies_.emplace_back(&value, &parts);
  }

  bool hasFieldsToLeaveOut(TypeId type) {
    const Layout& layout = layouts_.of(type);
    return layout.representation == Representation::Record && !layout.isTrivial &&
           layout.variants.front().fields.size() > 1;
  }

  // Whether a copy that holds only these parts holds fewer references than a whole one.
  bool leavesOut(TypeId type, const UsedParts& parts) {
    const Layout& layout = layouts_.of(type);
    if (parts.isWhole || layout.isTrivial) return false;
    if (parts.fields.empty()) return true;
    if (layout.representation != Representation::Record) return false;
    const TypeList fields = program_.fieldTypes(type);
    for (std::uint32_t i = 0; i < fields.size(); ++i) {
      if (leavesOut(fields[i], partsOfField(parts, i))) return true;
    }
    return false;
  }

  static const UsedParts& partsOfField(const UsedParts& parts, std::uint32_t index) {
    static const UsedParts kNone;
    const auto found = parts.fields.find(index);
    return found != parts.fields.end() ? found->second : kNone;
  }

  // A whole copy is made first, so that the indices of a place are evaluated once. It ends at once.
  void narrow(Expr*& value, const UsedParts& parts) {
    builder_.span = value->span;
    const LocalId whole = value->is<Read>() ? localOf(*value) : builder_.temporary(value->type);
    Expr* partial = partialCopy([&] { return builder_.read(whole); }, parts);
    value = value->is<Read>() ? partial : builder_.block({builder_.let(whole, value)}, partial);
  }

  Expr* partialCopy(const std::function<Expr*()>& makePlace, const UsedParts& parts) {
    Expr* place = makePlace();
    if (!leavesOut(place->type, parts)) return place;
    if (parts.fields.empty()) return builder_.vacant(place->type);
    SmallVector<Expr*> fields;
    for (std::uint32_t i = 0; i < program_.fieldTypes(place->type).size(); ++i) {
      fields.add(
          partialCopy([&] { return builder_.field(makePlace(), i); }, partsOfField(parts, i)));
    }
    return builder_.construct(place->type, 0, fields);
  }

  Usage& usage() { return usage_ ? *usage_ : usage_.emplace(program_, body_); }

  Program& program_;
  Layouts& layouts_;
  Body& body_;
  Builder builder_;
  PartFinder finder_;
  std::optional<Usage> usage_;
  std::optional<IdVector<LocalId, UsedParts>> localParts_;
  std::vector<std::pair<Expr**, const UsedParts*>> copies_;
};

}  // namespace

void narrowCopies(Program& program, Layouts& layouts, Body& body) {
  delayReads(program, layouts, body, [&](const Call& call, std::size_t /*position*/) {
    return program.functions[call.function].kind == FunctionKind::Runtime;
  });
  if (CopyNarrower(program, layouts, body).run()) normalise(program, body);
}

}  // namespace sprout::ir
