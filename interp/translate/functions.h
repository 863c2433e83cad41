#pragma once

// The functions that a run has met, each at its type arguments. A function starts as a stub, which
// builds the real tree on the first call and redirects every call that was made to it.

#include <deque>
#include <string>
#include <vector>

#include "frontend/passes/optimise/optimiser.h"
#include "interp/nodes/factory.h"
#include "interp/translate/backtracer.h"
#include "interp/translate/settings.h"
#include "interp/values/statics.h"

namespace sprout::interp {

class Functions;

struct Function : Code {
  struct Stub : Node {
    Functions* functions = nullptr;
    Function* function = nullptr;
  };

  ir::Instance instance;
  Stub stub;
  std::vector<const Node**> waitingCalls;

  // Makes `*body` this function's body, now and once it has been built.
  void link(const Node** body) {
    *body = entry;
    if (entry == &stub) waitingCalls.push_back(body);
  }
};

// What building any tree needs, and what lasts as long as the trees do.
struct Context {
  Context(ir::Program& program, ir::Layouts& layouts, Mode mode)
      : program(program),
        layouts(layouts),
        mode(mode),
        witnesses(program, layouts),
        statics(program, layouts, witnesses),
        backtracer(program) {}

  ir::Program& program;
  ir::Layouts& layouts;
  const Mode mode;
  Witnesses witnesses;
  Statics statics;
  Backtracer backtracer;
  NodeFactory nodes;
  SymbolFinder findSymbol;
};

class FrameStack;

class Functions {
 public:
  Functions(Context& context, FrameStack& frames);

  // The function that a call runs. It may name a trait's member.
  Function& find(ir::FunctionId function, ir::TypeList typeArguments);
  // A letter for each argument, as an intrinsic has: `r` if the callee only borrows it.
  std::string passingOf(const ir::Call& call);

 private:
  static Word runStub(const Node* node, Frame frame);
  void build(Function& function);
  ir::Body prepare(const Function& function);

  Context& context_;
  FrameStack& frames_;
  ir::Optimiser optimiser_;
  std::deque<Function> functions_;
  HashMap<ir::Instance, Function*> byInstance_;
};

}  // namespace sprout::interp
