#include "interp/translate/functions.h"

#include <exception>

#include "frontend/ir/clone.h"
#include "frontend/passes/normal_body.h"
#include "interp/nodes/frame_stack.h"
#include "interp/prepare/scope_drops.h"
#include "interp/translate/tree_builder.h"
#include "runtime/start/stack.h"

namespace sprout::interp {
namespace {

// The compiler recurses deeply, however little is left of the program's stack. An exception cannot
// leave another stack, so it is carried across.
void runCompiler(const std::function<void()>& work) {
  std::exception_ptr failure;
  runtime::runOnLargeStack([&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Functions::Functions(Context& context, FrameStack& frames)
    : context_(context),
      frames_(frames),
      optimiser_(context.program, context.layouts, [this](ir::Instance callee) {
        return find(callee.function, callee.arguments).instance;
      }) {}

Function& Functions::find(ir::FunctionId function, ir::TypeList typeArguments) {
  const ir::Instance named{function, context_.program.types.list(typeArguments)};
  if (const auto known = byInstance_.find(named); known != byInstance_.end()) return *known->second;

  const ir::Instance bound = context_.program.bind(named);
  Function*& entry = byInstance_[bound];
  if (entry == nullptr) {
    entry = &functions_.emplace_back();
    entry->instance = bound;
    entry->stub = {{runStub}, this, entry};
    entry->entry = &entry->stub;
  }
  Function* found = entry;
  byInstance_[named] = found;
  return *found;
}

Word Functions::runStub(const Node* node, Frame frame) {
  const auto& stub = *static_cast<const Function::Stub*>(node);
  stub.functions->build(*stub.function);
  if (frame > frameLimit) runtime::sprout_stack_overflow();
  const Node* body = stub.function->entry;
  [[clang::musttail]] return body->run(body, frame);
}

void Functions::build(Function& function) {
  runCompiler([&] {
    const ir::Program::Scratch scratch(context_.program);
    const ir::Body body = prepare(function);
    const Tree tree = TreeBuilder(context_, *this, body).build(function.instance.function);
    frames_.reserveFrame(tree.frameSize);
    function.entry = context_.backtracer.entryFor(tree.entry);
  });
  for (const Node** call : std::exchange(function.waitingCalls, {})) *call = function.entry;
}

ir::Body Functions::prepare(const Function& function) {
  ir::Program& program = context_.program;
  const ir::Instance instance = function.instance;
  if (context_.mode == Mode::Fast) return optimiser_.finish(instance);
  ir::Body body =
      ir::cloneBody(program, ir::normalBody(program, instance.function), instance.arguments);
  dropAtScopeEnds(program, body,
                  [&](ir::TypeId type) { return !context_.layouts.of(type).isTrivial; });
  return body;
}

std::string Functions::passingOf(const ir::Call& call) {
  std::string passing(call.arguments.size(), 'v');
  for (std::size_t i = 0; i < passing.size(); ++i) {
    if (context_.mode == Mode::Fast && optimiser_.borrowsArgument(call, i)) passing[i] = 'r';
  }
  return passing;
}

}  // namespace sprout::interp
