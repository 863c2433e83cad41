#include "interp/translate/backtracer.h"

#include <algorithm>

#include "frontend/ir/function_names.h"

namespace sprout::interp {

std::size_t Backtracer::listCalls(Frame firstFrame, std::span<const char*> names) {
  std::ranges::sort(calls_, {}, &Call::node);
  std::size_t count = 0;
  std::size_t visited = 0;
  for (Frame frame = latestFrame; frame > firstFrame && visited < names.size();) {
    const auto* node = toPointer<const CallNode>(load(frame + kCallNodeSlot));
    const auto call = std::ranges::lower_bound(calls_, node, {}, &Call::node);
    if (call == calls_.end() || call->node != node) {
      // The latest call has returned and its header has been overwritten, so look further down.
      frame -= kWordSize;
      continue;
    }
    if (const char* name = nameOfCaller(*call)) names[count++] = name;
    frame -= node->frame;
    ++visited;
  }
  return count;
}

const char* Backtracer::nameOfCaller(const Call& call) {
  ir::FunctionId caller = call.caller;
  // A call in a standard function has a position only if it was inlined from one of the user's.
  if (!ir::isWrittenByUser(program_.functions[caller])) {
    caller = call.span ? ir::functionAt(program_, call.span.begin) : ir::FunctionId();
  }
  if (!caller) return nullptr;
  std::string& name = names_[caller.index];
  if (name.empty()) name = ir::functionName(program_, caller);
  return name.c_str();
}

}  // namespace sprout::interp
