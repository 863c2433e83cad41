#pragma once

// Lowers a Match: the tests of its decision graph, then each guard and each arm exactly once.
// Where several paths lead there, a *selector* on the stack says which one came, and LLVM threads
// the jumps through it.

#include "codegen/lower/function.h"
#include "codegen/match/decision_graph.h"

namespace sprout::codegen {

class MatchLowering {
 public:
  MatchLowering(FunctionLowering& function, const ir::Match& match);

  void run(Destination& destination);

 private:
  friend class ArmBinder;

  struct NodeState {
    BasicBlock block = nullptr;
    std::uint32_t arrivals = 0;
    bool isWritten = false;
  };

  struct ArmState {
    BasicBlock block = nullptr;
    Reg selector = nullptr;
    std::vector<Case> afterFailedGuard;
  };

  Value view(const ir::Expr& subject);
  Reg selectorOf(const ir::Pattern& choice);

  void countArrivals(match::NodeId id);
  BasicBlock blockOf(match::NodeId id);
  void writeNode(match::NodeId id);
  Value locate(match::PathId id);

  void write(const match::Impossible& node);
  void write(const match::Choose& node);
  void write(const match::Resume& node);
  void write(const match::Accept& node);
  void write(const match::Test& test);
  void testNumber(Reg number, ir::TypeKind kind, std::span<const match::Outcome> outcomes,
                  BasicBlock otherwise);
  void testText(const Value& text, std::span<const match::Outcome> outcomes, BasicBlock otherwise);

  void writeArm(std::size_t index, Destination& destination);

  FunctionLowering& function_;
  Emitter& e_;
  const ir::Match& match_;
  match::DecisionGraph graph_;
  Value subject_;
  IdVector<match::NodeId, NodeState> nodes_;
  std::vector<match::NodeId> sharedNodes_;
  std::vector<ArmState> arms_;
  HashMap<const ir::Pattern*, Reg> selectors_;

  // The parts of the subject that the tests on the way to the present node have found.
  HashMap<match::PathId, Value> located_;
  std::vector<match::PathId> locatedOrder_;
};

}  // namespace sprout::codegen
