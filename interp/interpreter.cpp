#include "interp/interpreter.h"

#include <deque>
#include <exception>
#include <utility>
#include <vector>

#include "interp/nodes/frame_stack.h"
#include "interp/translate/functions.h"
#include "runtime/start/start.h"

namespace sprout::interp {

class Interpreter::State {
 public:
  State(ir::Program& program, ir::Layouts& layouts, Mode mode) : context_(program, layouts, mode) {}

  void linkWith(SymbolFinder findSymbol) { context_.findSymbol = std::move(findSymbol); }

  void forgetTrees() { generations_.emplace_back(context_, frames_); }

  int run(ir::FunctionId entry, std::span<const std::string> arguments) {
    std::vector<const char*> words;
    words.reserve(arguments.size());
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    if (generations_.empty()) forgetTrees();
    entry_ = &generations_.back().find(entry, {});
    const int status = runtime::runProgram({.enter = enter,
                                            .locate = locate,
                                            .listCalls = listCalls,
                                            .context = this,
                                            .stackCount = 2},
                                           words);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    return status;
  }

 private:
  // An exception cannot leave the program's stack, so it is carried across.
  static std::int64_t enter(void* context) {
    State& state = *static_cast<State*>(context);
    try {
      state.frames_.start();
      Frame frame = state.frames_.firstFrame();
      store(frame + kCallerSiteSlot, kNoSite);
      const Node* body = state.entry_->entry;
      return static_cast<std::int64_t>(body->run(body, frame));
    } catch (...) {
      state.failure_ = std::current_exception();
      return kFaultStatus;
    }
  }

  static runtime::Position locate(void* context, Site site) {
    return static_cast<State*>(context)->context_.backtracer.locate(site);
  }

  static std::size_t listCalls(void* context, std::span<Site> sites) {
    State& state = *static_cast<State*>(context);
    return state.context_.backtracer.listCalls(state.frames_.firstFrame(), sites);
  }

  Context context_;
  FrameStack frames_;
  // The last is in use. Closures keep the trees of the earlier ones.
  std::deque<Functions> generations_;
  const Function* entry_ = nullptr;
  std::exception_ptr failure_;
};

Interpreter::Interpreter(ir::Program& program, ir::Layouts& layouts, Mode mode)
    : state_(std::make_unique<State>(program, layouts, mode)) {}

Interpreter::~Interpreter() = default;

void Interpreter::linkWith(SymbolFinder findSymbol) { state_->linkWith(std::move(findSymbol)); }

void Interpreter::forgetTrees() { state_->forgetTrees(); }

int Interpreter::run(ir::FunctionId entry, std::span<const std::string> arguments) {
  return state_->run(entry, arguments);
}

}  // namespace sprout::interp
