#include <algorithm>

#include "frontend/ir/places.h"
#include "frontend/ir/queries.h"
#include "frontend/passes/optimise/aliases.h"
#include "frontend/passes/optimise/borrowing.h"
#include "frontend/passes/optimise/cells.h"
#include "frontend/passes/optimise/tails.h"

namespace sprout::ir {
namespace {

using Need = ParameterBorrowing::Need;

// Follows what one body does with its parameters and with the locals derived from them.
class ParameterNeeds {
 public:
  ParameterNeeds(const Program& program, Layouts& layouts, const Body& body,
                 const ParameterBorrowing::Resolver& resolve)
      : program_(program),
        layouts_(layouts),
        body_(body),
        resolve_(resolve),
        usage_(program, body),
        aliases_(layouts, body, usage_),
        origins_(body.locals.size()),
        needs_(body.parameters.size()),
        heldUntil_(body.parameters.size()) {}

  std::vector<Need> find() {
    for (std::uint32_t i = 0; i < needs_.size(); ++i) {
      const LocalId parameter = body_.parameters[i];
      needs_[i].isOwned = !mayBeBorrowed(layouts_, body_, i) || !aliases_.isStable(parameter);
      if (!needs_[i].isOwned) setOrigin(parameter, {.parameter = i, .isWhole = true});
    }
    for (const Alias& alias : aliases_.all()) follow(alias);
    visit(*body_.root, Use::Stored);
    for (const auto& [parameter, type] : takenApart_)
      needs_[parameter].isOwned |= built_.contains(type);
    for (std::size_t i = 0; i < needs_.size(); ++i) needs_[i].isOwned |= mayShareWithChanged(i);
    return std::move(needs_);
  }

  static bool mayBeBorrowed(Layouts& layouts, const Body& body, std::size_t position) {
    const Local& local = body.locals[body.parameters[position]];
    return local.storage != Storage::Lent && !layouts.of(local.type).isTrivial;
  }

 private:
  static constexpr std::uint32_t kNoParameter = UINT32_MAX;

  struct Origin {
    std::uint32_t parameter = kNoParameter;
    bool isWhole = false;
    bool isElement = false;  // Owning the array would not make this part unshared.

    bool matters() const { return parameter != kNoParameter && !isElement; }
  };

  // What becomes of a value.
  enum class Use : std::uint8_t {
    Read,
    Stored,  // Returned or put away, so that this function does not change it.
    Consumed,
  };

  void setOrigin(LocalId local, Origin origin) {
    origins_[local] = origin;
    heldUntil_[origin.parameter] = std::max(heldUntil_[origin.parameter], usage_[local].heldUntil);
  }

  Origin originOf(const Expr& place) const {
    const LocalId local = localOf(place);
    if (!local) return {};
    const Origin origin = origins_[local];
    return {origin.parameter, origin.isWhole && place.is<Read>(),
            origin.isElement || hasIndex(place)};
  }

  void follow(const Alias& alias) {
    Origin origin = originOf(*alias.place);
    if (origin.parameter == kNoParameter) return;
    origin.isWhole &= alias.isWholePlace;
    if (aliases_.isStable(alias.local)) return setOrigin(alias.local, origin);
    // Outside a loop, the array may well end here and leave its element unshared.
    needs_[origin.parameter].isOwned |= !origin.isElement || usage_[alias.local].loopDepth == 0;
  }

  void visit(const Expr& expr, Use use) {
    if (isPlace(expr)) {
      const Origin origin = originOf(expr);
      const bool isKept = use == Use::Consumed || (use == Use::Stored && origin.isWhole);
      if (isKept && origin.matters() && !layouts_.of(expr.type).isTrivial) {
        needs_[origin.parameter].isOwned = true;
      }
      forEachIndex(expr, [this](const Expr* index) { visit(*index, Use::Read); });
    } else {
      std::visit([&](const auto& node) { this->visitNode(expr, node, use); }, expr.node);
    }
  }

  // What a panic needs is not worth owning for.
  void visitBranch(const Expr& branch, Use use) {
    const auto* block = branch.as<Block>();
    const bool onlyPanics = endsInPanic(branch) && block->statements.size() == 1;
    if (!onlyPanics) visit(branch, use);
  }

  template <class Node>
    requires(!ControlNode<Node> || OneOf<Node, Labelled, Break, Return>)
  void visitNode(const Expr& expr, const Node& /*node*/, Use /*use*/) {
    const auto* intrinsic = expr.as<IntrinsicCall>();
    const bool stores = expr.is<Return>() || (intrinsic && intrinsic->intrinsic == Intrinsic::Push);
    std::size_t position = 0;
    forEachChild(expr, [&](const Expr* child) {
      const bool isRead = borrowsOperand(program_, expr, position++);
      visit(*child, isRead ? Use::Read : stores ? Use::Stored : Use::Consumed);
    });
  }

  void visitNode(const Expr& expr, const Construct& construct, Use use) {
    if (!construct.fields.empty()) built_.insert(expr.type);
    for (const Expr* field : construct.fields) visit(*field, std::max(use, Use::Stored));
  }

  void visitNode(const Expr& /*expr*/, const Block& block, Use use) {
    for (const Expr* statement : block.statements) visit(*statement, Use::Read);
    if (block.result != nullptr) visit(*block.result, use);
  }

  void visitNode(const Expr& /*expr*/, const Let& let, Use /*use*/) {
    visit(*let.value, isPlace(*let.value) ? Use::Read : Use::Consumed);
  }

  void visitNode(const Expr& /*expr*/, const Assign& assign, Use /*use*/) {
    const LocalId local = localOf(*assign.place);
    const bool isOwnLocal =
        assign.place->is<Read>() && body_.locals[local].storage != Storage::Lent;
    const bool movesCursor = isOwnLocal && aliases_.isStable(local);
    visit(*assign.value, movesCursor ? Use::Read : isOwnLocal ? Use::Consumed : Use::Stored);
    visit(*assign.place, Use::Read);
  }

  void visitNode(const Expr& /*expr*/, const If& choice, Use use) {
    visit(*choice.condition, Use::Read);
    visitBranch(*choice.then, use);
    visitBranch(*choice.otherwise, use);
  }

  void visitNode(const Expr& /*expr*/, const Match& match, Use use) {
    forEachView(match.subject, [this](const Expr* view) { visit(*view, Use::Read); });
    for (const Arm& arm : match.arms) {
      noteCells(*arm.pattern, *match.subject);
      if (arm.guard != nullptr) visit(*arm.guard, Use::Read);
      visitBranch(*arm.body, use);
    }
  }

  void noteCells(const Pattern& pattern, const Expr& subject) {
    const auto* variant = pattern.as<VariantPattern>();
    const auto* views = variant != nullptr ? subject.as<Construct>() : nullptr;
    if (variant != nullptr && !variant->fields.empty() && originOf(subject).matters() &&
        isBoxed(layouts_, pattern.type)) {
      takenApart_.emplace_back(originOf(subject).parameter, pattern.type);
    }
    std::size_t position = 0;
    forEachChild(pattern, [&](const Pattern* part) {
      noteCells(*part, views != nullptr ? *views->fields[position++] : subject);
    });
  }

  void visitNode(const Expr& /*expr*/, const Call& call, Use /*use*/) {
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const Expr& argument = *call.arguments[i];
      const bool isRuntime = program_.functions[call.function].kind == FunctionKind::Runtime;
      visit(argument, isRuntime || isPlace(argument) ? Use::Read : Use::Consumed);
      if (isRuntime || argument.is<Lend>() || layouts_.of(argument.type).isTrivial) continue;
      const Body* callee = resolve_(call);
      const Origin origin = originOf(argument);
      if (origin.matters() && callee == nullptr) {
        needs_[origin.parameter].isOwned = true;  // A callee that is not known owns its arguments.
      } else if (origin.matters()) {
        needs_[origin.parameter].dependencies.emplace_back(callee, i);
      }
      if (callee != &body_ || baseOf(argument).is<Text>()) continue;
      // Each level of a recursion would otherwise keep the value that it hands to the next.
      if (origin.parameter == kNoParameter) {
        needs_[i].isOwned = true;
      } else {
        needs_[i].dependencies.emplace_back(callee, origin.parameter);
      }
    }
  }

  // In `f(xs, &mut xs)`, ending the first argument early saves copying the array.
  bool mayShareWithChanged(std::size_t position) {
    const TypeId type = body_.locals[body_.parameters[position]].type;
    return !needs_[position].isOwned && std::ranges::any_of(body_.parameters, [&](LocalId other) {
      return other != body_.parameters[position] && holds(body_.locals[other].type, type, 2) &&
             usage_.changesBetween({.root = other}, heldUntil_[position], kEndOfBody);
    });
  }

  bool holds(TypeId outer, TypeId inner, int levels) {
    if (outer == inner || levels == 0) return outer == inner;
    const Type type = program_.types[outer];
    if (type.kind == TypeKind::Function || type.kind == TypeKind::Dyn) return false;
    const bool isStruct = type.kind == TypeKind::Data && !program_.data[type.data()].isEnum;
    return std::ranges::any_of(isStruct ? program_.fieldTypes(outer) : type.arguments,
                               [&](TypeId part) { return holds(part, inner, levels - 1); });
  }

  const Program& program_;
  Layouts& layouts_;
  const Body& body_;
  const ParameterBorrowing::Resolver& resolve_;
  Usage usage_;
  Aliases aliases_;
  IdVector<LocalId, Origin> origins_;
  std::vector<Need> needs_;
  std::vector<Time> heldUntil_;  // For each parameter, with all that is derived from it.
  std::vector<std::pair<std::uint32_t, TypeId>> takenApart_;
  HashSet<TypeId> built_;
};

}  // namespace

bool ParameterBorrowing::borrows(const Body& body, std::size_t position) {
  if (!ParameterNeeds::mayBeBorrowed(layouts_, body, position)) return false;
  std::vector<NeedId> searched;
  const bool isOwned = leadsToOwner(needOf(body, position), searched);
  // A search that was cut short has settled only the parameters on its way to the owner.
  for (const NeedId id : searched) progress_[id] = isOwned ? Progress::Unknown : Progress::Settled;
  return !isOwned;
}

void ParameterBorrowing::mark(const Body& body, Body& target) {
  for (std::size_t i = 0; i < body.parameters.size(); ++i) {
    if (borrows(body, i)) target.locals[target.parameters[i]].storage = Storage::Borrowed;
  }
}

ParameterBorrowing::NeedId ParameterBorrowing::needOf(const Body& body, std::size_t position) {
  if (!firstNeeds_.contains(&body)) {
    firstNeeds_.emplace(&body, needs_.size());
    for (Need& need : ParameterNeeds(program_, layouts_, body, resolve_).find()) {
      needs_.add(std::move(need));
      progress_.add(Progress::Unknown);
    }
  }
  return NeedId(firstNeeds_[&body].index + position);
}

bool ParameterBorrowing::leadsToOwner(NeedId id, std::vector<NeedId>& searched) {
  Need& need = needs_[id];
  if (need.isOwned || progress_[id] != Progress::Unknown) return need.isOwned;
  progress_[id] = Progress::Searched;
  searched.push_back(id);
  need.isOwned = std::ranges::any_of(need.dependencies, [&](const auto& dependency) {
    return leadsToOwner(needOf(*dependency.first, dependency.second), searched);
  });
  return need.isOwned;
}

}  // namespace sprout::ir
