#pragma once

// Turns a checked body into IR. `for`, `?`, `if let`, format strings, map indexing and operators on
// other types than scalars all become calls, matches and loops here, so no engine knows them.
//
// One Lowering makes one IR function, and a closure gets its own. The members are defined by topic,
// in the files named below.

#include <functional>
#include <vector>

#include "frontend/base/support/bit_set.h"
#include "frontend/base/support/small_vector.h"
#include "frontend/ir/builder.h"
#include "frontend/sema/check/typing.h"
#include "frontend/sema/lower/pattern_lowering.h"
#include "frontend/sema/lower/tracing.h"

namespace sprout::sema {

// What the lowerings of a body and of its closures share.
struct LoweringContext {
  Items& items;
  const Typing& typing;
  const ConstantLookup& constantValue;
  Tracing tracing = Tracing::Off;
  // Every function made so far; a closure comes before the function around it.
  std::vector<std::pair<ir::FunctionId, ir::Body>> bodies;
  IdVector<VariableId, ir::LocalId> locals;  // Each in the body that declares it.
  bool lacksConstant = false;
};

class Lowering {
 public:
  // For a constant's initialiser, `function` is unset.
  Lowering(LoweringContext& context, ir::FunctionId function, Lowering* outer = nullptr);

  void lowerFunction(std::span<const syntax::Parameter> parameters, const syntax::Expr& value);
  ir::Body lowerInitialiser(const syntax::Expr& value);

 private:
  using Expr = syntax::Expr;
  using TypeId = ir::TypeId;
  using Statements = SmallVector<ir::Expr*, 16>;
  using Operands = SmallVector<ir::Expr*>;
  // Makes a fresh node for one value each time that it is called, as IR nodes are never shared.
  using ExprMaker = std::function<ir::Expr*()>;

  // lowering.cpp
  ir::Expr* lower(const Expr& expr);
  ir::Expr* lower(const syntax::ErrorExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::WildcardExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::ParenExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::BlockExpr& node, const Expr& expr);
  bool isTraced(const Expr& expr) const;
  void lowerLet(const syntax::LetStmt& node, Statements& out);
  void declareWithoutValue(const syntax::Pattern& pattern, Statements& out);
  void bind(ir::Pattern* pattern, ir::Expr* value, Statements& out);
  ir::LocalId localOf(VariableId variable);
  // Evaluates `value` now, into a temporary, which is lent if the value is a Lend.
  ir::LocalId hold(ir::Expr* value, Statements& out);
  // Whether evaluating it has no effect and costs nothing: a literal, or a variable with its
  // fields.
  bool isPlain(const Expr& expr) const;
  // For a value that is needed more than once, while nothing can change a variable.
  ExprMaker share(const Expr& expr, Statements& out);
  Operands lowerAll(syntax::ExprList exprs);
  TypeId typeOf(const Expr& expr) const { return typing_[expr].type; }
  ir::TypeList argumentsOf(const Expr& expr) const { return types_[typeOf(expr)].arguments; }
  void finish(ir::Expr* root);

  // lower_values.cpp
  ir::Expr* lower(const syntax::LiteralExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::PathExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::TupleExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::ArrayExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::RepeatExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::RangeExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::StructExpr& node, const Expr& expr);
  ir::Expr* literal(const syntax::Literal& value, bool negated, TypeId type);
  ir::Expr* constant(ir::ConstantId id, const Expr& use);

  // lower_calls.cpp
  ir::Expr* lower(const syntax::CallExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::MethodCallExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::ClosureExpr& node, const Expr& expr);
  struct Argument {
    const Expr* expr;  // Without its `&mut`.
    bool isLent;
  };
  Operands lowerArguments(Argument first, syntax::ExprList rest, Statements& out);
  ir::Expr* apply(const TypedNode& callee, TypeId result, ir::Items<ir::Expr*> arguments);
  ir::Expr* functionValue(const Expr& path);
  ir::FunctionId declareClosure(const Expr& expr);
  ir::Expr* closureValue(const Lowering& inner, TypeId type);

  // lower_operators.cpp
  ir::Expr* lower(const syntax::UnaryExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::BinaryExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::AssignExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::CastExpr& node, const Expr& expr);
  ir::Expr* binary(syntax::BinaryOp op, ir::Expr* left, ir::Expr* right);
  ir::Expr* callOperator(ir::KnownTrait trait, ir::Items<ir::Expr*> operands);
  bool hasBuiltInOperators(TypeId type);
  void assign(const Expr& target, ir::Expr* value, Statements& out);
  void update(const Expr& target, syntax::BinaryOp op, ir::Expr* value, Statements& out);

  // lower_places.cpp
  ir::Expr* lower(const syntax::FieldExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::TupleFieldExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::IndexExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::MutExpr& node, const Expr& expr);
  ir::Expr* slice(const Expr& base, const syntax::RangeExpr& range);
  ir::Expr* mapValue(const ExprMaker& map, ir::Expr* key, Statements* out);
  ir::Expr* mapValueAt(ir::Expr* map, ir::Expr* position);
  ir::Expr* namedField(ir::Expr* owner, std::string_view name);
  bool isMapStep(const Expr& step);
  bool passesThroughMap(const Expr& place);
  void holdIndices(const Expr& place, Statements& out);
  ir::Expr* indexOperand(const Expr& step);
  ir::Expr* reach(const Expr& place, Statements& out);
  // A place to change. What must run before it is reached goes to `out`.
  ir::Expr* changedPlace(const Expr& place, Statements& out);
  // A value, or a Lend for `&mut place`.
  ir::Expr* subject(const Expr& expr, Statements& out);

  // lower_control.cpp
  struct Labels {
    ir::LabelId leave;
    ir::LabelId next;
  };
  ir::Expr* lower(const syntax::IfExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::MatchExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::MatchesExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::WhileExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::LoopExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::BreakExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::ContinueExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::ReturnExpr& node, const Expr& expr);
  ir::Expr* lower(const syntax::TryExpr& node, const Expr& expr);
  ir::Expr* choose(const syntax::Pattern* pattern, const Expr& condition, const Expr& then,
                   const ExprMaker& otherwise);
  ir::LabelId labelFor(syntax::ExprId target, ir::LabelId Labels::* which);
  // Wraps `body` in the label, if some jump has asked for it.
  ir::Expr* withLabel(const Expr& target, ir::LabelId Labels::* which, ir::Expr* body);

  // lower_for.cpp
  // Gives the loop's body for one element.
  using Step = std::function<ir::Expr*(ir::Expr* element)>;
  // A sequence that can be read at any position below `end`.
  struct Indexed {
    ir::LocalId end;
    std::function<ir::Expr*(const ExprMaker& position)> at;
  };
  ir::Expr* lower(const syntax::ForExpr& node, const Expr& expr);
  const syntax::MethodCallExpr* callOf(const Expr& expr, ir::KnownFunction method);
  ir::Expr* walk(const Expr& source, const Step& step, Statements& out);
  bool isWalkedInOrder(const Expr& source);
  bool isWalkedInBatches(const Expr& source);
  ir::Expr* walkInBatches(const Expr& source, const Step& step, Statements& out);
  Indexed indexed(const Expr& source, Statements& out);
  ir::Expr* count(ir::Expr* end, const std::function<ir::Expr*(const ExprMaker& position)>& body);
  ir::Expr* walkRange(const syntax::RangeExpr& range, const Step& step);
  ir::Expr* walkText(const Expr& text, ir::KnownFunction next, bool withOffsets, const Step& step,
                     Statements& out);
  ir::Expr* walkCollection(const Expr& collection, std::initializer_list<ir::KnownFunction> parts,
                           const Step& step, Statements& out, bool isBackwards = false);
  ir::Expr* loopWhile(ir::Expr* condition, ir::Expr* body);
  ir::Expr* walkLentMap(ir::LocalId map, const syntax::Pattern& pattern,
                        const std::function<ir::Expr*(Statements& bindings)>& round);
  ir::Expr* walkLentSortedMap(ir::LocalId map, ir::LocalId position, const syntax::Pattern& pattern,
                              const std::function<ir::Expr*(Statements& bindings)>& round);
  ir::Expr* walkWithNext(ir::Expr* source, ir::Instance next, const Step& step, Statements& out);

  // lower_chains.cpp
  struct Search {
    // Gives what is done with one element. That may end the search with `answer(value)`.
    std::function<ir::Expr*(ir::LocalId element, const Step& answer)> visit;
    ir::Expr* otherwise;
    const Expr* argument;  // May be null.
    ir::LocalId held;      // Gets the argument's value.
    bool isBackwards = false;
  };
  using Missing = std::function<ir::Expr*(ir::LocalId position, ir::LocalId length)>;
  // These two give null unless the node ends such a chain.
  ir::Expr* shortenChain(const syntax::IndexExpr& node, const Expr& expr);
  ir::Expr* shortenChain(const syntax::MethodCallExpr& node, const Expr& expr);
  bool isCallOfAny(const Expr& expr, std::initializer_list<ir::KnownFunction> methods);
  static const Expr& sourceOf(const Expr& call);
  bool isWalkedBothWays(const Expr& source);
  bool isStream(const Expr& source);
  bool buildsArray(const Expr& source);
  ir::Expr* walkSparingly(const Expr& source, const Step& step, Statements& out);
  ir::Expr* walkPieces(const syntax::MethodCallExpr& split, const Expr& source, const Step& step,
                       Statements& out);
  ir::Expr* walkBackwards(const Expr& source, const Step& step, Statements& out);
  Indexed indexedRuns(const Expr& source, Statements& out);
  ir::Expr* runSearch(const Expr& source, const Search& search, Statements& out);
  ir::Expr* pickElement(const Expr& source, const Expr* position, bool isLast, const Step& found,
                        const Missing& missing);
  ir::Expr* lengthOf(const Expr& source);
  ir::Expr* takeFrom(const Expr& source, const syntax::MethodCallExpr& node, const Expr& expr);
  ir::Expr* searchWithFunction(const Expr& source, const syntax::MethodCallExpr& node,
                               const Expr& expr);
  ir::Expr* visitEachRun(const Expr& source, const syntax::MethodCallExpr& node, const Expr& expr);
  ir::Expr* addTo(ir::LocalId counter, std::int64_t amount);
  // `None` if the value is null.
  ir::Expr* optional(TypeId type, ir::Expr* value);
  ir::Expr* callOn(ir::LocalId function, ir::Expr* argument);
  ir::Expr* pushTo(ir::LocalId array, ir::Expr* element);

  // lower_macros.cpp
  ir::Expr* lower(const syntax::MacroExpr& node, const Expr& expr);
  ir::Expr* formatted(const syntax::FormatString* format, std::string_view ending = "");
  ir::Expr* appendFormatted(const Expr& target, const Expr& value);
  std::vector<ExprMaker> formatArguments(const syntax::FormatString& format, std::size_t held,
                                         Statements& out);
  void writePieces(const syntax::FormatString& format, std::span<const ExprMaker> arguments,
                   std::string_view ending, const ExprMaker& text, Statements& out);
  // `precision` is null if the hole has none.
  void writeValue(const syntax::FormatHole& hole, ir::Expr* value, ir::Expr* precision,
                  const ExprMaker& text, Statements& out);
  void writeHole(const syntax::FormatHole& hole, std::span<const ExprMaker> arguments,
                 const ExprMaker& text, Statements& out);
  ir::Expr* panic(const syntax::FormatString* format, std::string_view otherwise);
  ir::Expr* assertComparison(const syntax::MacroExpr& node);
  bool hasShow(TypeId type);

  LoweringContext& context_;
  Items& items_;
  ir::Program& program_;
  const ir::TypeTable& types_;
  const Typing& typing_;
  const ir::FunctionId id_;
  const ir::Function function_;
  Lowering* const outer_;
  const std::uint32_t closureDepth_;

  ir::Body body_;
  ir::Builder build_;
  PatternLowering patterns_;
  std::vector<VariableId> captured_;
  HashMap<VariableId, ir::LocalId> captureLocals_;
  HashMap<syntax::ExprId, Labels> labels_;
  HashMap<syntax::ExprId, ir::LocalId> heldIndices_;
  bool hasLateAssignments_ = false;
  BitSet assignedOnce_;  // The locals that are declared without a value and without `mut`.
};

}  // namespace sprout::sema
