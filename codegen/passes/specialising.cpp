#include "codegen/passes/specialising.h"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "codegen/passes/inlining.h"
#include "frontend/ir/builder.h"
#include "frontend/ir/clone.h"
#include "frontend/passes/optimise/simplify.h"
#include "frontend/passes/optimise/usage.h"

namespace sprout::codegen {
namespace {

constexpr std::size_t kMaxCopiedSize = 600;
// How often a copy may be copied again: for a closure that captures one, or for a second closure.
constexpr std::uint32_t kMaxGeneration = 3;

// A definition for a body that has no source, so that a Call can name it.
ir::FunctionId define(ir::Program& program, const MonoFunction& function) {
  std::vector<ir::Parameter> parameters;
  for (const ir::LocalId id : function.body.parameters) {
    const ir::Local& local = function.body.locals[id];
    parameters.push_back({local.type, local.storage == ir::Storage::Lent});
  }
  ir::Function definition;
  definition.name = program.symbols.intern(function.name);
  definition.module = ir::ModuleId(0);
  definition.panicsAtCaller = function.takesSite;
  definition.parameters = program.arena.copy(parameters);
  definition.result = function.result();
  return program.functions.add(definition);
}

// Replaces a parameter by one for each capture, and makes the closure from those.
void takeCapturesInstead(ir::Program& program, ir::Body& body, std::size_t position,
                         const ir::Expr& closure) {
  ir::Builder builder(program, body);
  ir::Closure made = *closure.as<ir::Closure>();
  made.captures = builder.list(made.captures);
  std::vector<ir::LocalId> captures;
  for (ir::Expr*& capture : made.captures) {
    capture = builder.read(captures.emplace_back(builder.temporary(capture->type)));
  }
  const auto parameter = body.parameters.begin() + position;
  body.root = builder.block({builder.let(*parameter, builder.make(closure.type, made))}, body.root);
  body.parameters.insert(body.parameters.erase(parameter), captures.begin(), captures.end());
}

class Specialiser {
 public:
  Specialiser(MonoProgram& mono, MonoFunction& function) : mono_(mono), function_(function) {}

  // Whether any call has changed.
  bool run() {
    bool hasChanged = false;
    forEachNode(*function_.body.root, [&](ir::Expr& expr) {
      if (const auto* let = expr.as<ir::Let>()) noteLet(*let);
      while (expr.is<ir::Call>() && redirect(expr)) hasChanged = true;
    });
    return hasChanged;
  }

 private:
  bool isChanged(ir::LocalId local) {
    if (!usage_) usage_.emplace(mono_.program, function_.body);
    return (*usage_)[local].isChanged;
  }

  // The captures must give the same values when they are evaluated again at a call.
  void noteLet(const ir::Let& let) {
    const auto* closure = let.value->as<ir::Closure>();
    if (closure == nullptr || isChanged(let.local)) return;
    const auto isStable = [&](const ir::Expr* capture) {
      const auto* read = capture->as<ir::Read>();
      if (read == nullptr) return capture->is<ir::Scalar>();
      return !isChanged(read->local) &&
             function_.body.locals[read->local].storage != ir::Storage::Lent;
    };
    if (std::ranges::all_of(closure->captures, isStable)) closures_.emplace(let.local, let.value);
  }

  const ir::Expr* closureIn(const ir::Expr& argument) const {
    if (argument.is<ir::Closure>()) return &argument;
    const auto* read = argument.as<ir::Read>();
    return read != nullptr && closures_.contains(read->local) ? closures_.at(read->local) : nullptr;
  }

  bool redirect(ir::Expr& expr) {
    ir::Call& call = *expr.as<ir::Call>();
    const MonoFunction* callee = mono_.callee(call);
    if (callee == nullptr || callee->size == 0 || callee->size > kMaxCopiedSize) return false;
    if (callee->generation == kMaxGeneration || callee->isShared()) return false;
    if (!callee->calls.hasLoop && !callee->calls.runsOften()) return false;
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const ir::Expr* closure = closureIn(*call.arguments[i]);
      if (closure == nullptr) continue;
      const ir::Closure& node = *closure->as<ir::Closure>();
      if (mono_.callee(node).isShared()) continue;
      // In the copy, the only position that a closure can capture is that of the call.
      const bool keepsSite = callee->takesSite && closure->span.begin == expr.span.begin;
      if (mono_.callee(node).takesSite && !keepsSite) continue;

      std::vector<ir::Expr*> arguments(call.arguments.begin(), call.arguments.begin() + i);
      for (const ir::Expr* capture : node.captures) {
        arguments.push_back(mono_.program.arena.make(*capture));
      }
      arguments.insert(arguments.end(), call.arguments.begin() + i + 1, call.arguments.end());
      call = {copyFor(*callee, i, *closure), {}, mono_.program.arena.copy(arguments)};
      return true;
    }
    return false;
  }

  ir::FunctionId copyFor(const MonoFunction& callee, std::size_t position,
                         const ir::Expr& closure) {
    const MonoFunction& code = mono_.callee(*closure.as<ir::Closure>());
    const std::pair key(std::pair(callee.id, position), code.id);
    if (mono_.specialised.contains(key)) return mono_.specialised.at(key);

    const ir::InstanceId id(mono_.functions.size());
    MonoFunction& copy = mono_.functions[mono_.functions.add({
        .id = id,
        .name = fmt::format("{}.with{}.{}", callee.name, position, code.name),
        .body = ir::cloneBody(mono_.program, callee.body, {}),
        .takesSite = callee.takesSite,
        .calls = callee.calls,
        .generation = callee.generation + 1,
    })];
    takeCapturesInstead(mono_.program, copy.body, position, closure);
    const ir::FunctionId definition = define(mono_.program, copy);
    mono_.specialised.emplace(key, definition);
    mono_.copies.emplace(definition, id);
    Specialiser(mono_, copy).run();
    inlineCallees(mono_, copy);
    specialiseOnClosures(mono_, copy);
    return definition;
  }

  MonoProgram& mono_;
  MonoFunction& function_;
  std::optional<ir::Usage> usage_;
  HashMap<ir::LocalId, const ir::Expr*> closures_;
};

}  // namespace

void specialiseOnClosures(MonoProgram& mono, MonoFunction& function) {
  if (!Specialiser(mono, function).run()) return;
  // Removes the closures that no call takes any more, so that those they captured can go too.
  ir::simplify(mono.program, mono.layouts, function.body);
  inlineCallees(mono, function);
}

}  // namespace sprout::codegen
