#pragma once

// Takes one function or constant at a time from its syntax to its IR: type checking,
// exhaustiveness, lowering, the rules for move-only types, and the search for lost writes. Checking
// needs only the signatures of other functions, so bodies can be compiled in any order, or when
// first reached.

#include <map>

#include "frontend/sema/analysis/call_effects.h"
#include "frontend/sema/analysis/constant_evaluator.h"
#include "frontend/sema/check/body_checker.h"
#include "frontend/sema/lower/tracing.h"
#include "frontend/sema/resolve/items.h"

namespace sprout::sema {

class BodyCompiler {
 public:
  BodyCompiler(Items& items, Tracing tracing);
  BodyCompiler(const BodyCompiler&) = delete;
  BodyCompiler& operator=(const BodyCompiler&) = delete;

  // Evaluates their constants and the numbers of their variants, and compiles their functions.
  void compileAll(const Declared& declared);
  // The program gets the body, and those of its closures, unless there has been an error. Asking
  // again does nothing.
  void compileFunction(ir::FunctionId id);
  // Takes a library's lowered body: of `owner` or of one of its closures.
  void adopt(ir::FunctionId owner, ir::FunctionId function, ir::Body body) {
    adopted_[owner].emplace_back(function, std::move(body));
  }
  // A library stores bodies without calls of `on_drop`, as its users may bring more such types.
  void keepBodiesForLibrary() { keepsBodies_ = true; }
  // Evaluates the constant on first use. Null after an error.
  const ir::Expr* constantValue(ir::ConstantId id, Span use);

 private:
  enum class Progress : std::uint8_t { Waiting, Running, Done };

  using Bodies = std::vector<std::pair<ir::FunctionId, ir::Body>>;

  // A function whose lost writes have yet to be looked for.
  struct WriteCheck {
    std::vector<ir::FunctionId> functions;  // With its closures.
    std::vector<PendingAdvice> advice;
  };

  void compile(ir::FunctionId id);
  // Compiles the function if need be. Null if it has no body, or one that could not be lowered.
  const ir::Body* loweredBody(ir::FunctionId id);
  void checkWrites(const WriteCheck& check);
  // The function's closures, then the function; nothing after an error.
  Bodies lower(ir::FunctionId id);
  void applyMoveRules(ir::FunctionId id, Bodies& bodies);
  bool suitsMoveOnly(ir::FunctionId defaultMethod);
  const ir::Expr* evaluate(ir::ConstantId id);
  const ir::Expr* evaluateInstance(const ir::Constant& constant, Span use);

  Items& items_;
  Tracing tracing_;
  BodyChecker::Workspace workspace_;
  const ConstantLookup lookup_;
  IdVector<ir::FunctionId, Progress> functions_;
  HashSet<ir::FunctionId> copyingDefaults_;
  HashMap<ir::FunctionId, Bodies> adopted_;
  // After an error the program takes no more bodies, but they can still get warnings.
  std::map<ir::FunctionId, ir::Body> refusedBodies_;
  std::vector<WriteCheck> writeChecks_;
  CallEffects callEffects_;
  bool keepsBodies_ = false;
  IdVector<ir::ConstantId, Progress> constants_;
  std::size_t constantDepth_ = 0;
};

}  // namespace sprout::sema
