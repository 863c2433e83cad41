#pragma once

// Turns one body, with its types known and its ownership marked, into an execution tree.
//
// Building an expression emits whatever statements it needs and gives a Value for the rest, which
// its consumer takes as an operand. So `x = a + b[i]` emits nothing until the assignment, and then
// one node. A Value that is not stable must be used, or deferred, before anything else is emitted.

#include <optional>
#include <vector>

#include "frontend/ir/body.h"
#include "interp/translate/emitter.h"
#include "interp/translate/functions.h"

namespace sprout::interp {

struct Tree {
  const Node* entry;
  std::size_t frameSize;
};

// Where a value is wanted. Each branch of an `if` or a `match` puts its own result there.
struct Target {
  enum class Kind : std::uint8_t { Anywhere, Slot, Caller, Branch };

  Kind kind = Kind::Anywhere;
  Value slot;            // Also for a result that is larger than a word.
  bool isFresh = false;  // The expression cannot read the slot, so it may fill it in steps.
  JoinPoint* yes = nullptr;
  JoinPoint* no = nullptr;

  static Target fresh(const Value& slot) { return {Kind::Slot, slot, true}; }
};

// A call node copies only a few words by itself. A larger argument that the callee only borrows
// stays where it is, and the callee gets its address.
constexpr bool isBorrowedByAddress(std::size_t size) { return size > kMaxSources * kWordSize; }

class TreeBuilder {
 public:
  TreeBuilder(Context& context, Functions& functions, const ir::Body& body);

  Tree build(ir::FunctionId function);

 private:
  class Matcher;
  class ArgumentList;

  struct Label {
    Target target;
    JoinPoint* end = nullptr;
    std::size_t temporaries = 0;
  };
  struct EmittedCall {
    const Node* node;
    Function* callee;  // Null for a call of a function value or through a `dyn`.
    Span span;
  };
  // An owned value that is to be dropped once a node has looked at it.
  struct Temporary {
    Value slot;
    const Witness* witness;
  };

  // tree_builder.cpp. `build` gives an owned value, which may or may not be at the target yet.
  Value build(const ir::Expr& expr, const Target& target = {});
  void buildInto(const ir::Expr& expr, const Target& target);
  void put(const Value& value, const Target& target);
  // The same target, or a new slot if it was Anywhere.
  Target withSlot(const Target& target, ir::TypeId type);
  Value freshSlot(const Target& target, std::size_t size);
  // A value that is still right after the later operands have been evaluated.
  Value operand(const ir::Expr& expr, const Target& target = {});
  Value stableOperand(const ir::Expr& expr) { return code_.stable(operand(expr)); }
  std::pair<Value, Value> operands(const ir::Expr& left, const ir::Expr& right);
  void bindParameters();
  void bindCaptures(const Value& closure);
  Site siteOf(const ir::Expr& expr);
  Value siteValue(const ir::Expr& expr);

  const ir::Layout& layoutOf(ir::TypeId type) { return context_.layouts.of(type); }
  std::size_t sizeOf(ir::TypeId type) { return layoutOf(type).size; }
  const Witness& witnessOf(ir::TypeId type) { return context_.witnesses.of(type); }
  ir::TypeKind kindOf(ir::TypeId type) const { return context_.program.types.kind(type); }
  bool isPlain() const { return context_.mode == Mode::Plain; }

  // scalars.cpp
  Value build(const ir::Scalar& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Unary& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Binary& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Cast& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Update& node, const ir::Expr& expr, const Target& target);
  Value binary(ir::BinaryOp op, ir::TypeId type, const Value& left, const Value& right, Site site);

  // places.cpp
  Value build(const ir::Text& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::ConstantUse& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Read& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Field& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Index& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Lend& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Take& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Let& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Assign& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Drop& node, const ir::Expr& expr, const Target& target);
  // Where a borrowed operand lies. It may add to `temporaries_`.
  Value borrow(const ir::Expr& expr);
  // Finds a place, and unshares whatever it lies in.
  Value prepareToWrite(const ir::Expr& place);
  std::optional<Value> slotOf(const ir::Expr& place);
  Value staticValue(const ir::Expr& expr);
  Value part(const Value& whole, std::size_t offset, std::size_t size);
  Value fieldOf(const Value& whole, ir::TypeId type, std::uint32_t field);
  // Where the fields of a boxed value lie.
  Value cellOf(const Value& box);
  // An array, as a slot or a pointee.
  Value holderOf(const Value& array);
  Value element(const Value& array, const ir::Expr& expr, const Witness* unshares);
  Value copyOf(const Value& place, ir::TypeId type, const Target& target);
  Value copyBorrowed(const ir::Expr& expr, const Target& target);
  // Evaluates the value, then drops the temporaries above `mark`.
  Value endBorrows(const Value& value, std::size_t mark, const Target& target = {});
  void releaseTemporaries(std::size_t mark);
  void bind(ir::LocalId local, Value location);
  // Gives a local a slot of its own.
  Value declare(ir::LocalId local);

  // aggregates.cpp
  Value build(const ir::Construct& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::ArrayLiteral& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Closure& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::MakeDyn& node, const ir::Expr& expr, const Target& target);
  Value construct(ir::TypeId type, std::uint32_t variant, ir::ExprList fields,
                  const Target& target);
  std::vector<ir::FieldLayout> layOutCaptures(std::span<const ir::TypeId> types);
  void storeZeros(const Value& pinned);
  void push(const Value& value, const Value& array, const Witness& witness);

  // control.cpp
  Value build(const ir::Block& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::If& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Labelled& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Loop& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::CountedLoop& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Break& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Return& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::Unreachable& node, const ir::Expr& expr, const Target& target);
  void statement(const ir::Expr& expr);
  void require(const ir::Expr& condition, JoinPoint* otherwise);
  void keepConstants(const ir::Expr& expr);
  void loopBody(const ir::Expr& body, JoinPoint* head);
  void leave(const ir::Expr& value, const Label& label);
  // Stands for the value of an expression that gives none.
  Value noValue(const ir::Expr& expr, const Target& target);

  // matcher.cpp
  Value build(const ir::Match& node, const ir::Expr& expr, const Target& target);

  // calls.cpp
  Value build(const ir::Call& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::ValueCall& node, const ir::Expr& expr, const Target& target);
  Value build(const ir::DynCall& node, const ir::Expr& expr, const Target& target);
  Value callRuntime(const ir::Function& callee, ir::ExprList arguments, const Target& target);
  // Stable values for the operands, and pinned places for the Lends.
  std::vector<Value> stableOperands(ir::ExprList arguments, std::string_view passing);

  // intrinsics.cpp
  Value build(const ir::IntrinsicCall& node, const ir::Expr& expr, const Target& target);
  Value arrayIntrinsic(const ir::IntrinsicCall& node, const ir::Expr& expr, const Target& target);
  Value placeIntrinsic(const ir::IntrinsicCall& node, const ir::Expr& expr, const Target& target);
  Value numberIntrinsic(const ir::IntrinsicCall& node);

  Context& context_;
  NodeFactory& nodes_;
  Functions& functions_;
  const ir::Body& body_;
  Emitter code_;
  IdVector<ir::LocalId, bool> changed_;
  // Borrowed for the whole call: all that such a local leads to stays alive and unchanged.
  IdVector<ir::LocalId, bool> staysUnchanged_;
  IdVector<ir::LocalId, Value> locals_;  // Where each lies; for a lent one, what it points to.
  IdVector<ir::LabelId, Label> labels_;
  Label caller_;
  bool hasCallerSite_ = false;
  bool usesCallerSite_ = false;
  std::size_t loopDepth_ = 0;
  std::vector<Temporary> temporaries_;
  std::vector<EmittedCall> calls_;
};

}  // namespace sprout::interp
