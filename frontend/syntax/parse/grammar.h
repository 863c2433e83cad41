#pragma once

// A recursive-descent parser, with one source file for each group of rules below.

#include <optional>
#include <tuple>
#include <vector>

#include "frontend/syntax/parse/cursor.h"
#include "frontend/syntax/parse/format_parser.h"

namespace sprout::syntax {

// Collects one list on top of a stack that the lists around it share, so that it costs no
// allocation but the final one.
template <class T>
class ListBuilder {
 public:
  ListBuilder(std::vector<T>& stack, Arena& arena) : stack_(stack), arena_(arena) {}
  ListBuilder(const ListBuilder&) = delete;
  ListBuilder& operator=(const ListBuilder&) = delete;
  ~ListBuilder() { stack_.erase(stack_.begin() + first_, stack_.end()); }

  void add(const T& element) { stack_.push_back(element); }
  std::span<const T> finish() const { return arena_.copy(std::span(stack_).subspan(first_)); }

 private:
  std::vector<T>& stack_;
  Arena& arena_;
  std::size_t first_ = stack_.size();
};

// What a Rust programmer writes out of habit, and Sprout does without.
enum class RustHabit : std::uint8_t {
  Reference,
  ReferenceType,
  ReferencePattern,
  ReferenceSelf,
  StrType,
  Dereference,
  PointerType,
  Lifetime,
  ClosureTrait,
  SizedArray,
  RefBinding,
  MoveClosure,
  Unsafe,
  Async,
  ConstFunction,
  Static,
  MacroRules,
  VecMacro,
  ExternCrate,
};

inline std::vector<Edit> inParentheses(Span span) {
  return {Edit::before(span, "("), Edit::after(span, ")")};
}

class Parser : Cursor {
 public:
  Parser(const ParseContext& context, const SourceFile& file, LexedFile lexed)
      : Cursor(context, file, std::move(lexed)) {}

  ParsedFile parseFile();
  void parseDeferred(Body& body);

 private:
  using Tok = TokenKind;
  using ItemNode = decltype(Item::node);

  enum class Container : std::uint8_t { Module, Trait, Impl, Extern };
  enum class FieldOwner : std::uint8_t { Struct, Variant };
  enum class PathStyle : std::uint8_t { Expression, Type };
  // In the head of an `if`, `match` or loop, `name {` does not start a struct literal.
  enum class Structs : std::uint8_t { Allowed, Forbidden };
  enum class Precedence : std::uint8_t {
    None,
    Assignment,
    Range,
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
  };
  struct Infix {
    Precedence precedence = Precedence::None;
    std::optional<BinaryOp> op;
  };

  // One more level of a type or a pattern, for as long as it lives.
  class Nesting {
   public:
    Nesting(Parser& parser, std::size_t& depth, std::string_view what) : depth_(depth) {
      if (depth > kMaxNesting) {
        reportNesting(parser.sink(), parser.previous().span, what);
        parser.abandon();
      }
      ++depth;
    }
    ~Nesting() { --depth_; }

   private:
    std::size_t& depth_;
  };

  // items.cpp
  ItemList parseItems(Container container);
  ItemList parseMembers(Container container);
  const Item* parseItem(Container container);
  bool atItem() const;
  bool atRustItem() const;
  ItemNode parseItemNode(Container container, Name& name);
  ItemNode parseMemberNode(Container container, Name& name);
  ItemNode parseUnknownItem(Container container, Name& name);
  std::span<const Attribute> parseAttributes();
  std::optional<Attribute> parseAttribute();
  void rejectAttributes();
  bool isLeftOut(const Item& item) const;
  // The `#[default]` before a variant, if any.
  Span parseVariantAttributes();
  Visibility parseVisibility();
  StructItem parseStruct(Name& name);
  EnumItem parseEnum(Name& name);
  Fields parseFields(FieldOwner owner);
  Field parseField(FieldShape shape, FieldOwner owner);
  AliasItem parseAlias(Name& name);
  AliasItem parseAssociatedType(Container container, Name& name);
  ItemNode parseTrait(Name& name);
  ImplItem parseImpl();
  ModuleItem parseModule(Name& name);
  UseTree parseUseTree();
  ExternItem parseExtern();
  void expectSemicolon();

  // functions.cpp
  FunctionItem parseFunction(Container container, Name& name);
  void parseSignature(Container container, FunctionItem& function);
  Receiver parseReceiver();
  Parameter parseParameter();
  void parseParameterType(Parameter& parameter);
  ConstItem parseConst(Container container, Name& name);
  const Item* parseVariantNumber(Name variant);
  void parseBodyBlock();
  enum class Defaults : std::uint8_t { Allowed, Forbidden };
  std::span<const TypeParameter> parseTypeParameters(Defaults defaults = Defaults::Forbidden);
  Generics parseUnboundedGenerics();
  std::span<const WherePredicate> parseWhere();
  std::span<const Bound> parseBounds();

  // types.cpp
  const Type* parseType();
  const Type* parseResultType();
  const Type* parseTupleType();
  const Type* parseArrayType();
  const Type* parseFunctionType();
  bool atDynType() const;
  const Type* parseDynType();
  const Type* parseReferenceType();
  const Type* parseImplTraitType();
  const Type* parseClosureTraitType();
  bool atPath() const;
  Path parsePath(PathStyle style);
  PathSegment parseSegment();
  // Bindings are allowed only if there is somewhere to put them.
  TypeList parseTypeArguments(std::span<const TypeBinding>* bindings = nullptr);
  Path pathOf(PathSegment segment);

  // patterns.cpp
  const Pattern* parsePattern();
  const Pattern* parseAlternatives();
  const Pattern* parseSinglePattern();
  const Pattern* parseNamePattern();
  const Pattern* parsePathPattern();
  const Pattern* parseStructPattern(const Path& path);
  FieldPattern parseFieldPattern();
  const Pattern* parseTuplePattern();
  PatternList parseElementPatterns(TokenKind closer);
  const Pattern* parseLiteralPattern();
  const Pattern* parseRangePattern(const Pattern* low);
  const Pattern* rejectRest(const Pattern* pattern);

  // operators.cpp
  const Expr* parseExpr(Structs structs = Structs::Allowed) {
    return parseOperators(Precedence::Assignment, structs);
  }
  const Expr* parseOperators(Precedence weakest, Structs structs);
  const Expr* continueOperators(const Expr* left, Precedence weakest, Structs structs);
  static Infix infixOf(TokenKind kind);
  const Expr* parseBinary(const Expr* left, Infix infix, Structs structs);
  const Expr* parseIncrement(const Expr* target, const Token& first, BinaryOp op);
  const Expr* parseRange(const Expr* low, Structs structs);
  const Expr* parseCast(const Expr* operand);
  const Expr* parsePrefix(Structs structs);
  const Expr* parsePostfix(const Expr* base);
  const Expr* parseMember(const Expr* base);
  ExprList parseArguments();

  // expressions.cpp
  bool atExpr(Structs structs) const;
  const Expr* parsePrimary(Structs structs);
  const Expr* parsePathExpr(Structs structs);
  const Expr* parseStructExpr(const Path& path);
  FieldInit parseFieldInit();
  const Expr* parseTupleExpr();
  const Expr* parseArrayExpr();
  const Expr* parseClosure(Structs structs);
  const Expr* parseJump(Structs structs);

  // statements.cpp
  const Expr* parseBlock(Name label = {});
  Stmt parseStatement();
  Stmt parseLet();
  bool atBlockLike() const;
  const Expr* parseStatementExpr();
  const Expr* parseBlockLike();
  const Expr* parseIf();
  const Pattern* parseLetHead();
  const Expr* parseCondition(const Pattern* pattern);
  const Expr* parseMatch();
  MatchArm parseArm();

  // macros.cpp
  const Expr* parseMacro();
  const Expr* parseBuiltinMacro(MacroKind macro, Span first);
  const Expr* parseMatches(Span first);
  const FormatString* parseFormat();
  std::vector<FormatArgument> parseFormatArguments(ListBuilder<const Expr*>& values);
  const Expr* parseVecMacro(Span first);

  // rust_rules.cpp
  Diagnostic& warn(Span span, std::string_view problem);
  void checkLabel(Name label);
  void checkFieldNumber(Span number);
  // The current token is the `else`.
  void checkLetElse(const Expr& value);
  void checkParametersWithoutBody(const FunctionItem& function);
  // The visibility has just been taken.
  void warnOfNeedlessPub(Span visibility, std::string_view problem);

  // rust_habits.cpp
  Diagnostic& reportHabit(RustHabit habit, Span span);
  // For a habit that only needs deleting: from `first` up to the current token.
  void reportNeedless(RustHabit habit, Span first);
  bool skipLifetime();
  void skipRustQualifiers();

  template <class T>
  ListBuilder<T> list() {
    return ListBuilder<T>(std::get<std::vector<T>>(stacks_), arena());
  }

  // Elements with commas between them, up to and including `closer`.
  template <class ParseElement>
  auto parseList(TokenKind closer, ParseElement parseElement) {
    auto elements = list<decltype(parseElement())>();
    while (!eat(closer)) {
      elements.add(parseElement());
      expectSeparator(closer);
    }
    return elements.finish();
  }

  // The same, but an element with a mistake is left out, with the rest of its line.
  template <class ParseElement>
  auto parseListLeniently(TokenKind closer, ParseElement parseElement) {
    auto elements = list<decltype(parseElement())>();
    while (!eat(closer)) {
      const Token& start = current();
      try {
        const auto element = parseElement();
        expectSeparator(closer);
        elements.add(element);
      } catch (Abandoned) {
        recover(start, [&] { return current().startsLine && previous().kind == Tok::Comma; });
      }
    }
    return elements.finish();
  }

  void expectSeparator(TokenKind closer) {
    if (!eat(Tok::Comma) && !at(closer)) reportMissingSeparator(closer);
  }
  void reportMissingSeparator(TokenKind closer);

  // Each of these spans from `first` to the last token taken.
  template <class T>
  const Type* makeType(Span first, const T& node) {
    return arena().make(Type{spanFrom(first), node});
  }
  template <class T>
  const Pattern* makePattern(Span first, const T& node) {
    return arena().make(Pattern{spanFrom(first), PatternId(body_.patternCount++), node});
  }
  template <class T>
  const Expr* makeExpr(Span first, const T& node) {
    return makeExprAt(spanFrom(first), node);
  }
  template <class T>
  const Expr* makeExprAt(Span span, const T& node) {
    return arena().make(Expr{span, ExprId(body_.exprCount++), node});
  }

  template <class... Elements>
  using Stacks = std::tuple<std::vector<Elements>...>;

  Stacks<const Type*, const Pattern*, const Expr*, const Item*, Stmt, PathSegment, Parameter,
         FieldPattern, FieldInit, MatchArm, Attribute, Bound, TypeParameter, WherePredicate, Field,
         TypeBinding, Variant, UseTree>
      stacks_;
  Body body_;                            // The one being parsed.
  std::vector<const Type*> implTraits_;  // Those since the last signature began.
  std::size_t typeDepth_ = 0;
  std::size_t patternDepth_ = 0;
  bool moveIsVariable_ = false;  // Then `move || …` is not Rust's closure.
  bool lostItems_ = false;
};

}  // namespace sprout::syntax
