#pragma once

// Walks the tree and the tokens in step, and says how each construct is spaced and may break. The
// widths are rustfmt's defaults.

#include <functional>
#include <vector>

#include "frontend/syntax/format/formatter.h"
#include "frontend/syntax/format/token_reader.h"
#include "frontend/syntax/tree/tree.h"

namespace sprout::syntax {

// The widest that each may be and still stay on one line.
inline constexpr std::size_t kArgumentsWidth = 60;
inline constexpr std::size_t kChainWidth = 60;
inline constexpr std::size_t kIfElseWidth = 50;
inline constexpr std::size_t kVariantFieldsWidth = 35;
inline constexpr std::size_t kLiteralFieldsWidth = 18;

// How a list between brackets is laid out.
struct ListStyle {
  enum class Comma : std::uint8_t { WhenBroken, Always, Never };

  std::size_t flatWidth = kLineWidth;  // 0 puts each element on its own line, always.
  Comma lastComma = Comma::WhenBroken;
  bool fillsLines = false;  // When broken, with as many elements as fit.
  // The last element may start on the opener's line and end on the closer's, as a closure does.
  bool lastOverflows = false;
  bool lastIsUnmeasured = false;     // Only its start counts towards `flatWidth`.
  std::size_t ownLineAt = SIZE_MAX;  // When broken, elements share lines but for this one.
};

// A list that has been read, so that its style can depend on its elements.
struct BracketList {
  struct Element {
    Doc before;  // Comments.
    Doc doc;
  };

  Doc opener;
  std::vector<Element> elements;
  Doc afterLast;  // Comments.
  Doc closer;
  bool padded;   // As `{ a, b }` is.
  bool compact;  // Then only the line limits its width.

  Doc contents(const ListStyle& style) const;
  Doc broken(const ListStyle& style) const;
  Doc layOut(const ListStyle& style = {}) const;
};

class Styler : TokenReader {
 public:
  Styler(const SourceFile& file, const LexedFile& lexed, Density density)
      : TokenReader(file, lexed), compact_(density == Density::Compact) {}

  std::string file(ItemList items);

 private:
  using ElementReader = std::function<Doc(std::size_t index)>;

  // The comments before a node stay outside its groups.
  template <class Family>
  Doc node(const Family* family) {
    if (family == nullptr) return {};
    return {comments(), std::visit([&](const auto& kind) { return style(kind); }, family->node)};
  }

  // A limit of the standard style, which the compact style ignores.
  Doc ownLine() const { return compact_ ? Doc::line() : Doc::hardLine(); }
  Doc breakIf(bool condition) const { return Doc::breakIf(condition && !compact_); }
  Doc gap() { return compact_ ? Doc() : Doc{comments(), blankLine()}; }

  // lists.cpp
  enum class Blanks : std::uint8_t { Drop, Keep };
  BracketList readList(const ElementReader& element, Blanks blanks = Blanks::Drop);
  template <class Family>
  BracketList readNodes(std::span<const Family* const> nodes) {
    return readList([&](std::size_t index) { return node(nodes[index]); });
  }
  Doc tuple(const BracketList& list, ListStyle style);
  // Braces around `count` things, each on its own line.
  Doc lines(std::size_t count, const ElementReader& element);
  // What follows `=` or `=>`.
  enum class Start : std::uint8_t { SameLine, NextLine };  // If it needs several lines.
  Doc rightSide(const Expr* value, Start start = Start::SameLine);

  // items.cpp
  Doc item(const Item& item);
  Doc members(ItemList items);
  Doc attributesAndVisibility();
  Doc fields(const Fields& fields, std::size_t flatWidth);
  Doc typeParameters(const Generics& generics);
  Doc bounds(std::span<const Bound> bounds);
  Doc boundList(std::span<const Bound> bounds);
  Doc assignedType(const Type* type);
  Doc whereClause(const Generics& generics);
  Doc useTree(const UseTree& tree);
  Doc style(const ErrorItem&) { return {}; }
  Doc style(const FunctionItem& function);
  Doc style(const StructItem& definition);
  Doc style(const EnumItem& definition);
  Doc style(const AliasItem& alias);
  Doc style(const ConstItem& constant);
  Doc style(const TraitItem& trait);
  Doc style(const ImplItem& impl);
  Doc style(const ModuleItem& module);
  Doc style(const UseItem& use);
  Doc style(const ExternItem& block);

  // types_and_patterns.cpp
  Doc path(const Path& path);
  Doc typeArguments(TypeList arguments, std::span<const TypeBinding> bindings = {});
  Doc parameter(const Parameter& parameter);
  Doc result(const Type* type);
  Doc pattern(const Pattern* pattern);
  Doc style(ErrorType) { return {}; }
  Doc style(const ImplTraitType& type) { return {token(), boundList(type.bounds)}; }
  Doc style(InferType) { return token(); }
  Doc style(NeverType) { return token(); }
  Doc style(const PathType& type) { return path(type.path); }
  Doc style(const ParenType& type) { return {token(), node(type.inner), token()}; }
  Doc style(const TupleType& type) { return tuple(readNodes(type.elements), {kArgumentsWidth}); }
  Doc style(const DynType& type) { return {word(), path(type.trait)}; }
  Doc style(const ArrayType& type) { return {token(), node(type.element), token()}; }
  Doc style(const FunctionType& type);
  Doc style(ErrorPattern) { return {}; }
  Doc style(WildcardPattern) { return token(); }
  Doc style(RestPattern) { return token(); }
  Doc style(const NamePattern& name);
  Doc style(const LiteralPattern& literal) { return {literal.negated ? token() : Doc(), token()}; }
  Doc style(const RangePattern& range) { return {node(range.low), token(), node(range.high)}; }
  Doc style(const PathPattern& constant) { return path(constant.path); }
  Doc style(const TupleStructPattern& variant);
  Doc style(const StructPattern& record);
  Doc style(const ParenPattern& paren) { return {token(), pattern(paren.inner), token()}; }
  Doc style(const TuplePattern& elements);
  Doc style(const ArrayPattern& array) { return patterns(array.elements).layOut(); }
  Doc style(const OrPattern& choice);
  BracketList patterns(PatternList elements);

  // expressions.cpp
  struct Links {
    Doc root;
    bool rootEndsInBracket;
    std::vector<Doc> steps;  // Each starts with its `.`.
  };
  Doc chain(const Expr& last);
  Links readLinks(const Expr& last);
  Doc arguments(ExprList values);
  Doc style(ErrorExpr) { return {}; }
  Doc style(const LiteralExpr&) { return token(); }
  Doc style(const PathExpr& name) { return path(name.path); }
  Doc style(WildcardExpr) { return token(); }
  Doc style(const ParenExpr& paren) { return {token(), node(paren.inner), token()}; }
  Doc style(const TupleExpr& elements);
  Doc style(const ArrayExpr& array) { return arguments(array.elements); }
  Doc style(const RepeatExpr& repeat);
  Doc style(const StructExpr& literal);
  Doc style(const UnaryExpr& unary) { return {token(), node(unary.operand)}; }
  Doc style(const MutExpr& lent) { return {token(), word(), node(lent.place)}; }
  Doc style(const BinaryExpr& binary);
  Doc style(const AssignExpr& assign);
  Doc style(const RangeExpr& range) { return {node(range.low), token(), node(range.high)}; }
  Doc style(const CastExpr& cast) { return {node(cast.operand), spaced(), node(cast.type)}; }
  Doc style(const CallExpr& call) { return {node(call.callee), arguments(call.arguments)}; }
  Doc style(const MethodCallExpr& call) { return chain(Expr{.node = call}); }
  Doc style(const FieldExpr& field) { return chain(Expr{.node = field}); }
  Doc style(const TupleFieldExpr& field) { return chain(Expr{.node = field}); }
  Doc style(const TryExpr& attempt) { return chain(Expr{.node = attempt}); }
  Doc style(const IndexExpr& index) {
    return {node(index.base), token(), node(index.index), token()};
  }
  Doc style(const ClosureExpr& closure);
  Doc style(const MacroExpr& macro);
  Doc style(const MatchesExpr& matches);

  // statements.cpp
  Doc blockParts(const BlockExpr& block);
  Doc brokenBlock(const Expr* block);
  Doc label(Name name);
  Doc condition(const Pattern* binding, const Expr* value);
  Doc branches(const IfExpr& first, bool mayBeFlat);
  Doc arm(const MatchArm& arm);
  Doc jump(Name target, const Expr* value);
  Doc style(ErrorStmt) { return {}; }
  Doc style(const LetStmt& let);
  Doc style(const ExprStmt& statement);
  Doc style(const ItemStmt& statement) { return item(*statement.item); }
  Doc style(const BlockExpr& block) { return Doc{label(block.label), blockParts(block)}.grouped(); }
  Doc style(const IfExpr& first) { return branches(first, true); }
  Doc style(const MatchExpr& match);
  Doc style(const WhileExpr& loop);
  Doc style(const LoopExpr& loop) { return {label(loop.label), word(), brokenBlock(loop.body)}; }
  Doc style(const ForExpr& loop);
  Doc style(const BreakExpr& leave) { return jump(leave.label, leave.value); }
  Doc style(const ContinueExpr& next) { return jump(next.label, nullptr); }
  Doc style(const ReturnExpr& leave) { return jump({}, leave.value); }

  bool compact_;
};

}  // namespace sprout::syntax
