#include "frontend/lower/tracing.h"

#include <fmt/core.h>

#include "frontend/ir/builder.h"
#include "frontend/traits/solver.h"

namespace sprout::sema {
namespace {

using ir::KnownFunction;
using ir::KnownTrait;

constexpr std::size_t kValueMember = 0;
constexpr std::size_t kArgumentsMember = 1;

std::string argumentList(const ir::Program& program, ir::TypeId tuple) {
  std::string list;
  for (const ir::TypeId type : program.types[tuple].arguments) {
    list += (list.empty() ? "<" : ", ") + ir::typeName(program, type);
  }
  return list.empty() ? list : list + ">";
}

}  // namespace

ir::Expr* traced(ir::Program& program, ir::Builder& build, const ir::Function& function, Span span, ir::Expr* value) {
  const SourceFile& file = program.sources.file(program.sources.fileAt(span.begin));
  const std::string place = fmt::format("{}\t{}\t{}\t{}", file.path, span.begin - file.start, span.end - file.start,
                                        program.symbols.text(function.name));
  const auto members = program.traits[program.known(KnownTrait::Traced)].members;
  const ir::TypeId arguments = program.types.tuple(program.identityArguments(function.generics));
  const ir::LocalId held = build.temporary(value->type);
  ir::Expr* report = build.call(KnownFunction::EndTrace, {},
                                {build.text(place), build.call(members[kArgumentsMember], {arguments}, {}),
                                 build.call(members[kValueMember], {value->type}, {build.read(held)})});
  return build.block({build.let(held, value), build.branch(build.call(KnownFunction::BeginTrace, {}, {}), report)}, build.read(held));
}

ir::ImplId makeTracedImpl(ir::Program& program, TraitSolver& solver, ir::TypeId type) {
  const ir::Trait& trait = program.traits[program.known(KnownTrait::Traced)];
  const ir::ImplId impl = program.impls.add({.module = trait.module, .trait = program.known(KnownTrait::Traced), .self = type});
  const auto members = program.arena.list<ir::FunctionId>(trait.members.size());
  for (std::size_t index = 0; index < members.size(); ++index) {
    ir::Function function = program.functions[trait.members[index]];
    function.kind = ir::FunctionKind::Derived;
    function.trait = {};
    function.impl = impl;
    function.generics = {};

    ir::Body body;
    ir::Builder build(program, body, function.span);
    if (index == kArgumentsMember) {
      body.root = build.text(argumentList(program, type));
    } else {
      function.parameters = program.arena.copy({ir::Parameter{type}});
      const ir::LocalId self = body.parameters.emplace_back(build.temporary(type));
      const bool canShow = solver.prove(type, program.known(KnownTrait::Show), {}) == Proof::Holds;
      body.root = canShow ? build.call(KnownFunction::ShowTraced, {type}, {build.read(self)})
                          : build.text(fmt::format("a `{}`", ir::typeName(program, type)));
    }
    members[index] = program.functions.add(function);
    program.setBody(members[index], std::move(body));
  }
  program.impls[impl].members = members;
  return impl;
}

}  // namespace sprout::sema
