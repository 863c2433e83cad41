#pragma once

// Tells which calls are running, and where they are written. The header of each frame points to the
// node that made the call, and that node knows how far down its own frame starts.

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "frontend/ir/function_names.h"
#include "interp/nodes/node.h"
#include "runtime/process/engine.h"

namespace sprout::interp {

class Backtracer {
 public:
  explicit Backtracer(const ir::Program& program);

  void addCall(const CallNode* node, Span span) { calls_.push_back({node, span.begin}); }
  // The node at which a function with this body starts. For a backtrace, it also notes the return.
  const Node* entryFor(const Node* body);

  // See runtime::Engine.
  runtime::Position locate(Site site);
  std::size_t listCalls(Frame firstFrame, std::span<Site> sites);

 private:
  struct Call {
    const CallNode* node;
    Site site;
  };

  const ir::Program& program_;
  const bool notesReturns_;
  std::vector<Call> calls_;
  std::deque<Node> entries_;
  std::optional<ir::FunctionIndex> functions_;
  std::size_t indexedFiles_ = 0;
};

}  // namespace sprout::interp
