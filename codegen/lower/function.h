#pragma once

// Lowers one body that has its ownership marks.
//
// `emit` gives an owned value that nothing else can change. Expressions that branch are told their
// *destination* instead, so that a chain of conditions or a result in tail position needs no joins
// on the way. A local that is never changed lives in registers, and any other in a stack slot.

#include <memory>
#include <optional>
#include <vector>

#include "codegen/debug/debug_info.h"
#include "codegen/lower/drop_table.h"
#include "codegen/lower/element_ranges.h"
#include "codegen/lower/spare_cells.h"
#include "codegen/values/convention.h"
#include "frontend/ir/walk.h"

namespace sprout::codegen {

struct Destination {
  enum class Use : std::uint8_t { Merge, Branch, Return };

  Use use;
  std::size_t spareFloor = 0;
  std::size_t sliceFloor = 0;
  BasicBlock ifTrue = nullptr;
  BasicBlock ifFalse = nullptr;
  Merge merge;
  Reg variable = nullptr;  // Where the paths of a Merge leave a large value.
};

template <class Node>
concept BranchingNode = ir::OneOf<Node, ir::If, ir::Match, ir::Labelled, ir::Loop, ir::Break,
                                  ir::Return, ir::Unreachable>;

class FunctionLowering {
 public:
  FunctionLowering(Emitter& e, const MonoFunction& function, DebugInfo* debugInfo);

  void run();

 private:
  friend class ArmBinder;
  friend class MatchLowering;
  friend class VectorLoop;

  // The values that borrowed operands have had to make, to be dropped once they are done with.
  using Temporaries = std::vector<Value>;

  // function.cpp
  void chooseStackLocals();
  void bindContext(Reg context);
  void bindParameters();
  Value takeParameter(ir::LocalId local, std::span<const Reg>& rest);
  void define(ir::LocalId local, const Value& value);
  void dropLocals(ir::LocalList locals);
  void showToDebugger(ir::LocalId local);
  void hideFromDebugger(ir::LocalId local);
  void returnValue(const Value& value);
  ir::Storage storageOf(ir::LocalId local) const { return function_.body.locals[local].storage; }

  // expressions.cpp
  Value emit(const ir::Expr& expr);
  Reg emitWord(const ir::Expr& expr) { return wordOf(e_, emit(expr)); }
  std::vector<Value> emitAll(ir::ExprList list);
  Value emitStackArray(const ir::Expr& expr);
  Reg emitOperator(const ir::Expr& expr, const ir::Binary& binary);
  Reg applyOperator(const ir::Expr& expr, ir::BinaryOp op, const Value& left, const Value& right);
  Value lower(const ir::Expr& expr, const ir::Scalar& scalar);
  Value lower(const ir::Expr& expr, const ir::Text& text);
  Value lower(const ir::Expr& expr, const ir::ConstantUse& use);
  Value lower(const ir::Expr& expr, const ir::Construct& record);
  Value lower(const ir::Expr& expr, const ir::ArrayLiteral& literal);
  Value lower(const ir::Expr& expr, const ir::Closure& closure);
  Value lower(const ir::Expr& expr, const ir::MakeDyn& made);
  Value lower(const ir::Expr& expr, const ir::Unary& unary);
  Value lower(const ir::Expr& expr, const ir::Binary& binary);
  Value lower(const ir::Expr& expr, const ir::Cast& cast);
  template <BranchingNode Node>
  Value lower(const ir::Expr& expr, const Node& /*node*/) {
    return emitMerged(expr);
  }

  // places.cpp
  bool isStaticObject(const ir::Expr& expr);
  Value borrow(const ir::Expr& expr, Temporaries& temporaries);
  bool mayMove(const ir::Expr& place);
  Value borrowSteadily(const ir::Expr& expr, Temporaries& temporaries);
  Value reach(const ir::Expr& place);
  Value reachLastStep(const ir::Expr& place);
  Value copyOut(const ir::Expr& path);
  void dropAll(const Temporaries& temporaries);
  Value emitFor(ir::LocalId local, const ir::Expr& value);
  Value lower(const ir::Expr& expr, const ir::Read& read);
  Value lower(const ir::Expr& expr, const ir::Field& field);
  Value lower(const ir::Expr& expr, const ir::Index& index);
  Value lower(const ir::Expr& expr, const ir::Lend& lend);
  Value lower(const ir::Expr& expr, const ir::Take& take);
  Value lower(const ir::Expr& expr, const ir::Let& let);
  Value lower(const ir::Expr& expr, const ir::Assign& assign);
  Value lower(const ir::Expr& expr, const ir::Update& update);
  Value lower(const ir::Expr& expr, const ir::Drop& node);

  // calls.cpp
  template <class Borrows>
  std::vector<Value> emitOperands(ir::ExprList list, Borrows borrows, Temporaries& temporaries);
  Regs emitArguments(const ir::Expr& expr, const MonoFunction& callee, Temporaries& temporaries);
  Regs pack(ir::ExprList list, std::span<const Value> operands,
            const MonoFunction* callee = nullptr);
  Regs emitAddresses(ir::ExprList list);
  Value invoke(Callee callee, const ir::Expr& call, Reg context, const Regs& arguments,
               bool wantsAddress = false);
  Value callDispatched(const ir::Expr& expr, const ir::Call& call);
  Value callForeign(const ir::Expr& expr, const ir::Call& call, std::string_view symbol);
  Value callRuntime(const ir::Expr& expr, const ir::Call& call);
  std::optional<Value> lendCopyInstead(ir::ExprList list, std::span<Value> operands);
  Value invokeClosure(const ir::Expr& expr, Reg closure, const Regs& arguments);
  Value invokeMethod(const ir::Expr& expr, Reg cell, const Regs& arguments);
  bool emitTailCall(const ir::Expr& expr);
  Value lower(const ir::Expr& expr, const ir::Call& call);
  Value lower(const ir::Expr& expr, const ir::ValueCall& call);
  Value lower(const ir::Expr& expr, const ir::DynCall& call);
  Value lower(const ir::Expr& expr, const ir::IntrinsicCall& call);

  // part_views.cpp
  Value emitView(const ir::Expr& expr, PartView view);

  // control.cpp
  void emitTo(const ir::Expr& expr, Destination& destination);
  void emitCondition(const ir::Expr& condition, BasicBlock ifTrue, BasicBlock ifFalse);
  Value emitMerged(const ir::Expr& expr);
  const ir::Expr* emitUpToTail(const ir::Block& block);
  void releaseOnWayTo(const Destination& destination);
  void deliver(const Value& value, Destination& destination);
  bool branchesOn(const ir::Expr& expr, const Destination& destination);
  void flow(const ir::Block& block, Destination& destination);
  void flow(const ir::If& choice, Destination& destination);
  void flow(const ir::Match& match, Destination& destination);
  void flow(const ir::Labelled& labelled, Destination& destination);
  void flow(const ir::Break& jump, Destination& destination);
  void flow(const ir::Return& jump, Destination& destination);
  void flow(const ir::Unreachable& node, Destination& destination);
  Value lower(const ir::Expr& expr, const ir::Block& block);

  // selects.cpp
  Reg emitEitherWay(const ir::Expr& expr, const ir::Binary* zeroRemainder);
  Value emitSelect(const ir::If& choice);

  // loops.cpp
  void emitIteration(const ir::Expr& body);
  void emitIteration(const ir::CountedLoop& loop, Reg counter);
  void emitIterations(const ir::CountedLoop& loop, Reg start, Reg end, bool inclusive);
  const LoopPlan* planOf(const ir::Expr& body) const;
  void emitFastVersion(const LoopPlan& plan, Interval counters,
                       const std::function<void()>& emitLoop);
  void emitSetup(const ir::Expr& body, Interval counters);
  Reg emitVectorVersion(const ir::CountedLoop& loop, Reg start, Reg end, BasicBlock done);
  void emitVersions(const ir::CountedLoop& loop, Reg start, Reg end, BasicBlock done);
  void flow(const ir::Loop& loop, Destination& destination);
  Value lower(const ir::Expr& expr, const ir::CountedLoop& loop);

  Emitter& e_;
  const MonoFunction& function_;
  IdVector<ir::LocalId, Value> locals_;
  std::vector<bool> isOnStack_;
  IdVector<ir::LabelId, Destination*> labels_;
  SpareCells spares_;
  DropTable dropTable_;
  // The arrays that the running guards have made for `rest @ ..`. A jump out of one must drop them.
  std::vector<Value> guardSlices_;
  DebugInfo* debugInfo_;  // Null without `-g`.
  std::unique_ptr<FunctionDebugInfo> debug_;
  std::unique_ptr<TypeOperations> openTypes_;
  Destination exit_{Destination::Use::Return};
  Reg resultAddress_ = nullptr;
  Reg lentToRuntime_ = nullptr;  // Room for one word.

  // What the guard of the present loop has established.
  HashSet<const ir::Expr*> unshared_;
  HashSet<const ir::Expr*> inRange_;
  HashSet<const ir::Expr*> hasRoom_;

  // For tail calls: the loop over all arguments, and where this iteration's result goes if the
  // first iteration's is being built in `firstResult_`.
  Cycle iterations_;
  Reg hole_ = nullptr;
  Value firstResult_;
};

}  // namespace sprout::codegen
