#include "codegen/passes/part_views.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/ir/places.h"

namespace sprout::codegen {
namespace {

// A set of the values that may be views. The first bits stand for parameters, and the others for
// the nodes that take a part.
using Views = std::uint64_t;

constexpr std::size_t kMaxViewParameters = 16;
constexpr std::size_t kMaxViews = 64;
// How many calls deep a view is followed.
constexpr int kMaxCallDepth = 12;

bool takesPart(const ir::Program& program, const ir::Expr& expr) {
  if (const auto* call = expr.as<ir::Call>())
    return call->function == program.known(ir::KnownFunction::SliceText);
  const auto* intrinsic = expr.as<ir::IntrinsicCall>();
  return intrinsic != nullptr && intrinsic->intrinsic == ir::Intrinsic::CopyRange;
}

// Where a value lies, with borrowed and lent locals replaced by what they stand for.
struct Home {
  ir::LocalId root;  // Unset for a literal or constant.
  std::vector<std::uint32_t> fields;
  bool isExact = true;  // If not, the value lies somewhere inside those fields.

  bool overlaps(const Home& other) const {
    const auto [mine, theirs] = std::ranges::mismatch(fields, other.fields);
    return root == other.root && (mine == fields.end() || theirs == other.fields.end());
  }
};

// Follows a body in the order of evaluation. Each `visit` gives the views that the value may hold.
class ViewFlow {
 public:
  ViewFlow(MonoProgram& mono, ViewFinder& finder, const MonoFunction& function)
      : mono_(mono), finder_(finder), function_(function), held_(function.body.locals.size()) {
    const std::vector<ir::LocalId>& parameters = function.body.parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), kMaxViewParameters); ++i) {
      held_[parameters[i]] = Views{1} << i;
    }
    forEachNode(*function.body.root, [this](const ir::Expr& expr) {
      const auto* assign = expr.as<ir::Assign>();
      const ir::LocalId local = assign != nullptr ? ir::localOf(*assign->place) : ir::LocalId();
      if (local && storageOf(local) == ir::Storage::Borrowed) homes_[local] = std::nullopt;
    });
    refuse(visit(*function.body.root));
  }

  ViewUse use() const { return {refused_ | ~Views{0} << kMaxViewParameters, late_, movesParts_}; }

  HashMap<const ir::Expr*, PartView> views() const {
    HashMap<const ir::Expr*, PartView> found;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if ((refused_ & bitOf(i)) == 0) found[parts_[i].expr] = {(late_ & bitOf(i)) != 0};
    }
    return found;
  }

 private:
  struct TakenPart {
    const ir::Expr* expr;
    Home source;
    Views within;  // The views that its source may be, and theirs.
  };

  // What may have happened since each view was made, on the way to one point.
  struct Past {
    Views sourceChanged = 0;
    Views partsMoved = 0;

    void join(const Past& other) {
      sourceChanged |= other.sourceChanged;
      partsMoved |= other.partsMoved;
    }
  };

  struct Exit {
    Past past;
    Views value = 0;
  };

  static Views bitOf(std::size_t part) { return Views{1} << (kMaxViewParameters + part); }

  ir::Storage storageOf(ir::LocalId local) const { return function_.body.locals[local].storage; }

  Views withSources(Views views) const {
    for (Views rest = views >> kMaxViewParameters; rest != 0; rest &= rest - 1) {
      views |= parts_[std::countr_zero(rest)].within;
    }
    return views;
  }

  void refuse(Views views) { refused_ |= views; }

  void read(Views views) {
    views = withSources(views);
    read_ |= views;
    refuse(views & past_.sourceChanged);
    late_ |= views & past_.partsMoved;
  }

  void moveParts() {
    past_.partsMoved = ~Views{0};
    movesParts_ = true;
  }

  // Gives nothing if the place starts at a local that stands for several.
  std::optional<Home> homeOf(const ir::Expr& place) const {
    const ir::FieldPath path(place);
    const auto known = homes_.find(path.local());
    std::optional<Home> home = known != homes_.end() ? known->second : Home{path.local()};
    if (!home || !home->isExact) return home;
    home->fields.insert(home->fields.end(), path.fields().begin(), path.fields().end());
    home->isExact = path.isExact();
    return home;
  }

  void change(const std::optional<Home>& home) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (!home || home->overlaps(parts_[i].source)) past_.sourceChanged |= bitOf(i);
    }
  }

  void drop(ir::LocalList locals) {
    for (const ir::LocalId local : locals) change(Home{local});
    if (!locals.empty()) moveParts();
  }

  void reach(const ir::Expr& place) {
    ir::forEachIndex(place, [this](const ir::Expr* index) { visit(*index); });
    refuse(held_[ir::localOf(place)]);
    change(homeOf(place));
    if (ir::hasIndex(place) || !mono_.isTrivial(place.type)) moveParts();
  }

  // Whether the operand is used where it lies, so that nothing is dropped after it.
  static bool staysInPlace(const ir::Expr& operand) {
    const ir::Expr& base = ir::baseOf(operand);
    const auto* local = base.as<ir::Read>();
    return local != nullptr ? !local->moves : base.is<ir::Text>() || base.is<ir::ConstantUse>();
  }

  Views visit(const ir::Expr& expr) {
    const Views views =
        std::visit([&](const auto& node) { return this->visitNode(expr, node); }, expr.node);
    return mono_.isTrivial(expr.type) ? 0 : views;
  }

  // Gives the views in each child. The Lends among them are reached last.
  SmallVector<Views> visitOperands(const ir::Expr& expr) {
    SmallVector<Views> operands;
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      operands.add(child->is<ir::Lend>() ? 0 : visit(*child));
    });
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      if (child->is<ir::Lend>()) visit(*child);
    });
    for (const Views views : operands) read(views);
    return operands;
  }

  void dropTemporaries(const ir::Expr& expr) {
    ir::forEachChild(expr, [&](const ir::Expr* child) {
      if (!mono_.isTrivial(child->type) && !staysInPlace(*child)) moveParts();
    });
  }

  Views takePart(const ir::Expr& expr, const ir::Expr& source) {
    const Views within = withSources(visitOperands(expr)[0]);
    dropTemporaries(expr);
    const std::optional<Home> home = staysInPlace(source) ? homeOf(source) : std::nullopt;
    if (!home || kMaxViewParameters + parts_.size() == kMaxViews) return 0;
    const Views view = bitOf(parts_.size());
    parts_.push_back({&expr, *home, within});
    past_.sourceChanged &= ~view;
    past_.partsMoved &= ~view;
    return view;
  }

  // A node that has no overload of its own may keep its operands and run any code.
  template <ir::OperationNode Node>
  Views visitNode(const ir::Expr& expr, const Node& /*node*/) {
    for (const Views views : visitOperands(expr)) refuse(views);
    if constexpr (!ir::OneOf<Node, ir::Scalar, ir::Text, ir::ConstantUse, ir::ArrayLiteral,
                             ir::Closure, ir::Unary, ir::Binary, ir::Cast>) {
      moveParts();
    }
    return 0;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Read& node) {
    read(held_[node.local]);
    if (node.moves) change(Home{node.local});
    return held_[node.local];
  }

  Views visitNode(const ir::Expr& expr, const ir::Field& /*node*/) {
    const Views views = visitOperands(expr)[0];
    dropTemporaries(expr);
    return views;
  }

  Views visitNode(const ir::Expr& expr, const ir::Index& /*node*/) {
    visitOperands(expr);
    dropTemporaries(expr);
    return 0;
  }

  Views visitNode(const ir::Expr& expr, const ir::Construct& /*node*/) {
    Views all = 0;
    for (const Views views : visitOperands(expr)) all |= views;
    if (mono_.layouts.of(expr.type).representation == ir::Representation::Boxed) refuse(all);
    return all;
  }

  Views visitNode(const ir::Expr& expr, const ir::IntrinsicCall& call) {
    if (takesPart(mono_.program, expr)) return takePart(expr, *call.arguments[0]);
    const SmallVector<Views> operands = visitOperands(expr);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!ir::describe(call.intrinsic).borrows(i)) refuse(operands[i]);
    }
    dropTemporaries(expr);
    return 0;
  }

  Views visitNode(const ir::Expr& expr, const ir::Call& call) {
    if (takesPart(mono_.program, expr)) return takePart(expr, *call.arguments[0]);
    const SmallVector<Views> operands = visitOperands(expr);
    const ViewUse callee = useBy(expr, call);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (i >= kMaxViewParameters || (callee.kept >> i & 1) != 0) {
        refuse(operands[i]);
      } else if ((callee.readLate >> i & 1) != 0) {
        late_ |= withSources(operands[i]);
      }
    }
    if (callee.movesParts) moveParts();
    dropTemporaries(expr);
    return 0;
  }

  // The runtime keeps an argument only by returning it. A tail call reuses this frame.
  ViewUse useBy(const ir::Expr& expr, const ir::Call& call) {
    if (mono_.isRuntime(call)) return {mono_.isTrivial(expr.type) ? 0 : UINT64_MAX, 0, false};
    const MonoFunction* callee = mono_.callee(call);
    if (callee == nullptr || function_.tailCalls.contains(&expr)) return {};
    return finder_.useBy(mono_, *callee);
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Drop& node) {
    drop(node.locals);
    return 0;
  }

  // Nothing that has happened on a path matters once it has ended.
  Views visitNode(const ir::Expr& /*expr*/, const ir::Unreachable& /*node*/) {
    past_ = {};
    return 0;
  }

  template <ir::ReachNode Node>
  Views visitNode(const ir::Expr& /*expr*/, const Node& node) {
    reach(*node.place);
    return 0;
  }

  template <ir::StoreNode Node>
  Views visitNode(const ir::Expr& /*expr*/, const Node& node) {
    refuse(visit(*node.value));
    reach(*node.place);
    return 0;
  }

  // What one iteration leaves behind, the next one meets, and so do the jumps out of that.
  template <ir::LoopNode Node>
  Views visitNode(const ir::Expr& /*expr*/, const Node& loop) {
    ir::forEachBound(loop, [this](const ir::Expr* bound) { visit(*bound); });
    const Views madeBefore = (bitOf(0) - 1) | ((Views{1} << parts_.size()) - 1)
                                                  << kMaxViewParameters;
    const Views readBefore = std::exchange(read_, 0);
    const Past entry = past_;
    visitStatement(*loop.body);
    read(read_ & madeBefore);
    read_ |= readBefore;
    for (auto& [label, exit] : exits_) exit.past.join(past_);
    past_.join(entry);
    return 0;
  }

  void visitStatement(const ir::Expr& statement) {
    visit(statement);
    if (!mono_.isTrivial(statement.type)) moveParts();
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Block& block) {
    for (const ir::Expr* statement : block.statements) visitStatement(*statement);
    return block.result != nullptr ? visit(*block.result) : 0;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Let& let) {
    held_[let.local] = visit(*let.value);
    if (storageOf(let.local) != ir::Storage::Owned)
      homes_.emplace(let.local, homeOfView(*let.value));
    return 0;
  }

  std::optional<Home> homeOfView(const ir::Expr& view) const {
    if (const auto* lend = view.as<ir::Lend>()) return homeOf(*lend->place);
    return staysInPlace(view) ? homeOf(view) : std::nullopt;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::If& choice) {
    visit(*choice.condition);
    const Past start = past_;
    const Views views = visit(*choice.then);
    const Past afterThen = std::exchange(past_, start);
    const Views others = visit(*choice.otherwise);
    past_.join(afterThen);
    return views | others;
  }

  void bind(const ir::Pattern& pattern, Views views, const std::optional<Home>& home) {
    if (const auto* binding = pattern.as<ir::BindingPattern>()) {
      held_[binding->local] |= views;
      if (storageOf(binding->local) != ir::Storage::Owned) homes_.emplace(binding->local, home);
    }
    // No element is a view, and neither is a `rest @ ..`.
    if (pattern.as<ir::ArrayPattern>() != nullptr) views = 0;
    ir::forEachChild(pattern, [&](const ir::Pattern* part) { bind(*part, views, home); });
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Match& match) {
    const Views subject = visit(*match.subject);
    std::optional<Home> home = homeOfView(*match.subject);
    if (home) home->isExact = false;
    Exit end;
    for (const ir::Arm& arm : match.arms) {
      bind(*arm.pattern, subject, home);
      if (arm.guard != nullptr) visitGuard(*arm.guard);
      read(subject);
      const Past tested = past_;
      drop(arm.dying);
      end.value |= visit(*arm.body);
      end.past.join(std::exchange(past_, tested));
    }
    past_ = end.past;
    return end.value;
  }

  // A guard may run again, for another way to match.
  void visitGuard(const ir::Expr& guard) {
    const Views readBefore = std::exchange(read_, 0);
    const std::size_t firstPart = parts_.size();
    const Past entry = past_;
    visit(guard);
    past_.join(entry);
    Views madeInside = 0;
    for (std::size_t i = firstPart; i < parts_.size(); ++i) madeInside |= bitOf(i);
    read(read_ & ~madeInside);
    read_ |= readBefore;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Labelled& labelled) {
    exits_.emplace_back(labelled.label, Exit{});
    const Views views = visit(*labelled.body);
    const Exit exit = exits_.back().second;
    exits_.pop_back();
    past_.join(exit.past);
    return views | exit.value;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Break& jump) {
    const Views views = visit(*jump.value);
    Exit& exit = std::ranges::find(exits_, jump.label, &Label::first)->second;
    exit.value |= views;
    exit.past.join(std::exchange(past_, {}));
    return 0;
  }

  Views visitNode(const ir::Expr& /*expr*/, const ir::Return& jump) {
    refuse(visit(*jump.value));
    past_ = {};
    return 0;
  }

  using Label = std::pair<ir::LabelId, Exit>;

  MonoProgram& mono_;
  ViewFinder& finder_;
  const MonoFunction& function_;
  IdVector<ir::LocalId, Views> held_;
  HashMap<ir::LocalId, std::optional<Home>> homes_;
  std::vector<TakenPart> parts_;
  std::vector<Label> exits_;
  Past past_;
  Views read_ = 0;  // In the innermost loop, so far.
  Views refused_ = 0;
  Views late_ = 0;
  bool movesParts_ = false;
};

}  // namespace

void ViewFinder::run(MonoProgram& mono, MonoFunction& function) {
  if (function.isShared()) return;
  bool takesAny = false;
  forEachNode(*function.body.root,
              [&](const ir::Expr& expr) { takesAny |= takesPart(mono.program, expr); });
  if (takesAny) function.partViews = ViewFlow(mono, *this, function).views();
}

// A recursive call finds the defaults.
ViewUse ViewFinder::useBy(MonoProgram& mono, const MonoFunction& callee) {
  if (callee.isShared() || depth_ == kMaxCallDepth) return {};
  if (const auto [known, isNew] = uses_.try_emplace(callee.id); !isNew) return known->second;
  ++depth_;
  const ViewUse use = ViewFlow(mono, *this, callee).use();
  --depth_;
  return uses_[callee.id] = use;
}

}  // namespace sprout::codegen
