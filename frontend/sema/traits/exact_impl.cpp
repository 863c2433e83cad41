#include "frontend/sema/traits/exact_impl.h"

namespace sprout::sema {

ir::ImplId makeExactImpl(ir::Program& program, ir::KnownTrait trait, ir::TypeId self,
                         const MemberWriter& write) {
  const ir::Trait& declared = program.traits[program.known(trait)];
  const auto members = program.arena.list<ir::FunctionId>(declared.members.size());
  const ir::ImplId impl = program.impls.add({.module = declared.module,
                                             .trait = program.known(trait),
                                             .self = self,
                                             .arguments = program.types.list({&self, 1}),
                                             .members = members});
  for (std::size_t index = 0; index < members.size(); ++index) {
    ir::Function function = program.functions[declared.members[index]];
    function.kind = ir::FunctionKind::Derived;
    function.trait = {};
    function.impl = impl;
    function.generics = {};

    ir::Body body;
    ir::Builder build(program, body, function.span);
    const auto parameters = program.arena.copy(function.parameters);
    for (ir::Parameter& parameter : parameters) {
      parameter.type = program.types.substitute(parameter.type, {&self, 1});
      body.parameters.push_back(build.temporary(parameter.type));
    }
    function.parameters = parameters;
    body.root = write(index, build, body.parameters);
    members[index] = program.functions.add(function);
    program.setBody(members[index], std::move(body));
  }
  return impl;
}

}  // namespace sprout::sema
