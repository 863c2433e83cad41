#pragma once

// Tells which functions are running when the stack overflows. The header of each frame points to
// the node that made the call, and that node knows how far down its own frame starts.

#include <map>
#include <span>
#include <string>
#include <vector>

#include "frontend/ir/program.h"
#include "interp/nodes/node.h"

namespace sprout::interp {

class Backtracer {
 public:
  explicit Backtracer(const ir::Program& program) : program_(program) {}

  // `caller` is the function whose tree has the node.
  void addCall(const CallNode* node, ir::FunctionId caller, Span span) {
    calls_.push_back({node, caller, span});
  }

  // See runtime::Engine::listCalls.
  std::size_t listCalls(Frame firstFrame, std::span<const char*> names);

 private:
  struct Call {
    const CallNode* node;
    ir::FunctionId caller;
    Span span;
  };

  const char* nameOfCaller(const Call& call);

  const ir::Program& program_;
  std::vector<Call> calls_;
  std::map<std::uint32_t, std::string> names_;  // By the index of the function.
};

}  // namespace sprout::interp
