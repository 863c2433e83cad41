#include "frontend/syntax/tree/tree.h"

namespace sprout::syntax {
namespace {

// Lists the children of each kind of node. There is no catch-all, so a new kind breaks the build.
class ChildWalker {
 public:
  explicit ChildWalker(const std::function<void(Node)>& visit) : visit_(visit) {}

  void operator()(ErrorType) {}
  void operator()(const ImplTraitType& n) { walk(n.bounds); }
  void operator()(InferType) {}
  void operator()(NeverType) {}
  void operator()(const PathType& n) { walk(n.path); }
  void operator()(const ParenType& n) { walk(n.inner); }
  void operator()(const TupleType& n) { walk(n.elements); }
  void operator()(const DynType& n) { walk(n.trait); }
  void operator()(const ArrayType& n) { walk(n.element); }
  void operator()(const FunctionType& n) { walk(n.parameters, n.result); }

  void operator()(ErrorPattern) {}
  void operator()(WildcardPattern) {}
  void operator()(RestPattern) {}
  void operator()(const NamePattern& n) { walk(n.subpattern); }
  void operator()(const LiteralPattern&) {}
  void operator()(const RangePattern& n) { walk(n.low, n.high); }
  void operator()(const PathPattern& n) { walk(n.path); }
  void operator()(const TupleStructPattern& n) { walk(n.path, n.elements); }
  void operator()(const StructPattern& n) { walk(n.path, n.fields); }
  void operator()(const ParenPattern& n) { walk(n.inner); }
  void operator()(const TuplePattern& n) { walk(n.elements); }
  void operator()(const ArrayPattern& n) { walk(n.elements); }
  void operator()(const OrPattern& n) { walk(n.alternatives); }

  void operator()(ErrorExpr) {}
  void operator()(const LiteralExpr&) {}
  void operator()(const PathExpr& n) { walk(n.path); }
  void operator()(WildcardExpr) {}
  void operator()(const ParenExpr& n) { walk(n.inner); }
  void operator()(const TupleExpr& n) { walk(n.elements); }
  void operator()(const ArrayExpr& n) { walk(n.elements); }
  void operator()(const RepeatExpr& n) { walk(n.value, n.count); }
  void operator()(const StructExpr& n) { walk(n.path, n.fields, n.base); }
  void operator()(const UnaryExpr& n) { walk(n.operand); }
  void operator()(const MutExpr& n) { walk(n.place); }
  void operator()(const BinaryExpr& n) { walk(n.left, n.right); }
  void operator()(const AssignExpr& n) { walk(n.target, n.value); }
  void operator()(const RangeExpr& n) { walk(n.low, n.high); }
  void operator()(const CastExpr& n) { walk(n.operand, n.type); }
  void operator()(const CallExpr& n) { walk(n.callee, n.arguments); }
  void operator()(const MethodCallExpr& n) { walk(n.receiver, n.typeArguments, n.arguments); }
  void operator()(const FieldExpr& n) { walk(n.base); }
  void operator()(const TupleFieldExpr& n) { walk(n.base); }
  void operator()(const IndexExpr& n) { walk(n.base, n.index); }
  void operator()(const TryExpr& n) { walk(n.operand); }
  void operator()(const ClosureExpr& n) { walk(n.parameters, n.result, n.body); }
  void operator()(const BlockExpr& n) { walk(n.statements, n.tail); }
  void operator()(const IfExpr& n) { walk(n.pattern, n.condition, n.thenBlock, n.elseBranch); }
  void operator()(const MatchExpr& n) { walk(n.subject, n.arms); }
  void operator()(const WhileExpr& n) { walk(n.pattern, n.condition, n.body); }
  void operator()(const LoopExpr& n) { walk(n.body); }
  void operator()(const ForExpr& n) { walk(n.pattern, n.source, n.body); }
  void operator()(const BreakExpr& n) { walk(n.value); }
  void operator()(const ContinueExpr&) {}
  void operator()(const ReturnExpr& n) { walk(n.value); }
  void operator()(const MacroExpr& n) { walk(n.operands, n.format); }
  void operator()(const MatchesExpr& n) { walk(n.subject, n.pattern, n.guard); }

  void operator()(ErrorStmt) {}
  void operator()(const LetStmt& n) { walk(n.pattern, n.type, n.value, n.elseBlock); }
  void operator()(const ExprStmt& n) { walk(n.expr); }
  void operator()(const ItemStmt& n) { walk(n.item); }

  void operator()(const ErrorItem&) {}
  void operator()(const FunctionItem& n) {
    walk(n.generics.parameters, n.parameters, n.result, n.generics.predicates, n.body);
  }
  void operator()(const StructItem& n) { walk(n.generics, n.fields.list); }
  void operator()(const EnumItem& n) { walk(n.generics, n.variants); }
  void operator()(const AliasItem& n) { walk(n.bounds, n.type); }
  void operator()(const ConstItem& n) { walk(n.type, n.body); }
  void operator()(const TraitItem& n) {
    walk(n.generics.parameters, n.supertraits, n.generics.predicates, n.members);
  }
  void operator()(const ImplItem& n) {
    walk(n.generics.parameters, n.trait, n.type, n.generics.predicates, n.members);
  }
  void operator()(const ModuleItem& n) { walk(n.items); }
  void operator()(const UseItem&) {}
  void operator()(const ExternItem& n) { walk(n.members); }

 private:
  template <class... Parts>
  void walk(const Parts&... parts) {
    (part(parts), ...);
  }

  template <class T>
  void part(const T* optional) {
    if (optional == nullptr) return;
    if constexpr (std::is_constructible_v<Node, const T*>) {
      visit_(optional);
    } else {
      part(*optional);
    }
  }
  template <class T>
  void part(std::span<T> list) {
    for (const T& element : list) part(element);
  }
  void part(const Stmt& statement) { visit_(&statement); }
  void part(const Path& path) { walk(path.qualified, path.segments); }
  void part(const QualifiedStart& start) { walk(start.type, start.trait); }
  void part(const PathSegment& segment) { walk(segment.arguments, segment.bindings); }
  void part(const TypeBinding& binding) { walk(binding.type); }
  void part(const Parameter& parameter) { walk(parameter.pattern, parameter.type); }
  void part(const FieldPattern& field) { walk(field.pattern); }
  void part(const FieldInit& field) { walk(field.value); }
  void part(const MatchArm& arm) { walk(arm.pattern, arm.guard, arm.value); }
  void part(const FormatString& format) { walk(format.arguments); }
  void part(const Bound& bound) { walk(bound.trait); }
  void part(const TypeParameter& parameter) { walk(parameter.bounds, parameter.defaultType); }
  void part(const Generics& generics) { walk(generics.parameters, generics.predicates); }
  void part(const WherePredicate& predicate) { walk(predicate.subject, predicate.bounds); }
  void part(const Body& body) { walk(body.value); }
  void part(const Field& field) { walk(field.type); }
  void part(const Variant& variant) { walk(variant.fields.list, variant.number); }

  const std::function<void(Node)>& visit_;
};

}  // namespace

Span spanOf(Node node) {
  return std::visit([](const auto* family) { return family->span; }, node);
}

void forEachChild(Node parent, const std::function<void(Node)>& visit) {
  std::visit([&](const auto* family) { std::visit(ChildWalker(visit), family->node); }, parent);
}

std::string_view spelling(UnaryOp op) { return op == UnaryOp::Negate ? "-" : "!"; }

std::string_view spelling(BinaryOp op) {
  static constexpr std::string_view kSpellings[] = {
      "+", "-",  "*",  "/", "%",  "<<", ">>", "&",  "^",
      "|", "==", "!=", "<", "<=", ">",  ">=", "&&", "||"};
  return kSpellings[static_cast<std::size_t>(op)];
}

std::vector<Node> nodesAround(Node root, Span span) {
  std::vector<Node> nodes = {root};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    forEachChild(nodes[next], [&](Node child) {
      if (nodes.size() == next + 1 && spanOf(child).contains(span)) nodes.push_back(child);
    });
  }
  return nodes;
}

}  // namespace sprout::syntax
