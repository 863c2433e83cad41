#include "frontend/sema/traits/dyn_functions.h"

#include <algorithm>
#include <vector>

#include "frontend/ir/builder.h"
#include "frontend/ir/dyn_types.h"

namespace sprout::sema {
namespace {

bool mentionsDyn(const ir::TypeTable& types, ir::TypeId id, HashSet<ir::TypeId>& seen) {
  const ir::Type type = types[id];
  return type.kind == ir::TypeKind::Dyn ||
         (seen.insert(id).second && std::ranges::any_of(type.arguments, [&](ir::TypeId part) {
            return mentionsDyn(types, part, seen);
          }));
}

// Gives the body its parameters, and returns the arguments that hand them on.
std::vector<ir::Expr*> forwardParameters(const ir::Function& function, ir::Body& body,
                                         ir::Builder& build) {
  std::vector<ir::Expr*> arguments;
  for (const auto [type, isLent] : function.parameters) {
    const ir::LocalId local =
        build.temporary(type, isLent ? ir::Storage::Lent : ir::Storage::Owned);
    body.parameters.push_back(local);
    arguments.push_back(isLent ? build.lend(build.read(local)) : build.read(local));
  }
  return arguments;
}

}  // namespace

ir::FunctionId DynFunctions::find(ir::Instance member) {
  if (const auto found = written_.find(member); found != written_.end()) return found->second;
  const bool converts = member.function == program_.known(ir::KnownFunction::ToDyn);
  const ir::FunctionId function = converts ? writeConversion(member) : writeDispatcher(member);
  return written_[member] = function;
}

ir::FunctionId DynFunctions::declare(ir::Instance member, ir::TypeId owner) {
  ir::Function function = program_.functions[member.function];
  const auto parameters = program_.arena.copy(function.parameters);
  for (ir::Parameter& parameter : parameters) {
    parameter.type = program_.types.substitute(parameter.type, member.arguments);
  }
  if (function.hasReceiver) parameters.front().type = owner;
  function.kind = ir::FunctionKind::Derived;
  function.trait = {};
  function.impl = program_.impls.add({.module = function.module, .self = owner});
  function.panicsAtCaller = true;
  function.generics = {};
  function.parameters = parameters;
  function.result = program_.types.substitute(function.result, member.arguments);
  return program_.functions.add(function);
}

// All entries of a slot must agree on this, so it goes by the signature alone. A borrowed argument
// costs no counting, but is copied if the method changes it. That matters only if the method can
// hand it back, as in `state = state.next()` or `items = stage.add_to(items)`.
std::string DynFunctions::passingOf(const ir::Function& function) {
  const bool mayKeepArguments = !layouts_.of(function.result).isTrivial ||
                                std::ranges::any_of(function.parameters, &ir::Parameter::isLent);
  std::string passing;
  for (const auto [type, isLent] : function.parameters) {
    passing += isLent ? 'm' : mayKeepArguments || layouts_.of(type).isTrivial ? 'v' : 'r';
  }
  if (HashSet<ir::TypeId> seen; passing.front() != 'm') {
    passing.front() = mentionsDyn(program_.types, function.result, seen) ? 'v' : 'r';
  }
  return passing;
}

ir::FunctionId DynFunctions::writeConversion(ir::Instance conversion) {
  const ir::TypeId dyn = conversion.arguments[0];
  const ir::TypeId source = conversion.arguments[1];
  std::vector<ir::FunctionId> entries;
  for (const ir::Instance method : ir::methodTableOf(program_, dyn, source)) {
    entries.push_back(writeEntry(method));
  }
  const ir::FunctionId id = declare(conversion, dyn);
  ir::Body body;
  ir::Builder build(program_, body);
  ir::Expr* value = forwardParameters(program_.functions[id], body, build).front();
  body.root =
      build.make(dyn, ir::MakeDyn{conversionCounts_[dyn]++, program_.arena.copy(entries), value});
  program_.setBody(id, std::move(body));
  return id;
}

ir::FunctionId DynFunctions::writeEntry(ir::Instance method) {
  const ir::TypeId self = method.arguments.front();
  const ir::FunctionId id = declare(method, program_.dynCell(self));
  ir::Function& entry = program_.functions[id];
  entry.isInMethodTable = true;
  const std::string passing = passingOf(entry);

  ir::Body body;
  ir::Builder build(program_, body);
  std::vector<ir::Expr*> arguments = forwardParameters(entry, body, build);
  for (std::size_t i = 0; i < passing.size(); ++i) {
    if (passing[i] == 'r') body.locals[body.parameters[i]].storage = ir::Storage::Borrowed;
  }
  ir::Expr* cell = build.read(body.parameters.front());
  const auto callOn = [&](ir::Expr* receiver) {
    arguments.front() = receiver;
    return build.call(method.function, method.arguments, arguments);
  };
  if (passing.front() == 'v') {
    // A pattern moves the value out of a cell that is not shared.
    const ir::LocalId value = build.temporary(self);
    body.root = build.match(cell, {{.pattern = build.variant(cell->type, 0, {build.binding(value)}),
                                    .body = callOn(build.read(value))}});
  } else {
    ir::Expr* value = build.field(cell, 0);
    body.root = callOn(passing.front() == 'm' ? build.lend(value) : value);
  }
  program_.setBody(id, std::move(body));
  return id;
}

ir::FunctionId DynFunctions::writeDispatcher(ir::Instance method) {
  const ir::TypeId dyn = method.arguments.front();
  const std::vector<ir::Instance> table = ir::methodTableOf(program_, dyn, dyn);
  const auto slot = static_cast<std::uint32_t>(std::ranges::find(table, method) - table.begin());
  const ir::FunctionId id = declare(method, dyn);
  const ir::Function& dispatcher = program_.functions[id];
  ir::Body body;
  ir::Builder build(program_, body);
  const ir::ExprList arguments = build.list(forwardParameters(dispatcher, body, build));
  body.root = build.make(dispatcher.result,
                         ir::DynCall{slot, program_.arena.text(passingOf(dispatcher)), arguments});
  program_.setBody(id, std::move(body));
  return id;
}

}  // namespace sprout::sema
