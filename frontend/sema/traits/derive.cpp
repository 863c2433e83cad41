#include "frontend/sema/traits/derive.h"

#include <algorithm>

#include <fmt/core.h>

#include "frontend/sema/traits/derived/members.h"

namespace sprout::sema {
namespace {

using DerivedMember = ir::Expr* (*)(DerivedWriter&);

template <ir::BinaryOp kOp>
ir::Expr* deriveOperator(DerivedWriter& writer) {
  return deriveOrder(writer, kOp);
}

// Null for a member that keeps its default.
DerivedMember writerOfMember(const ir::Program& program, Symbol name) {
  using ir::BinaryOp;
  using ir::KnownFunction;
  constexpr std::pair<KnownFunction, DerivedMember> kKnown[] = {
      {KnownFunction::Write, deriveWrite},
      {KnownFunction::Equal, deriveEq},
      {KnownFunction::Less, deriveOperator<BinaryOp::Less>},
      {KnownFunction::LessEqual, deriveOperator<BinaryOp::LessEqual>},
      {KnownFunction::Greater, deriveOperator<BinaryOp::Greater>},
      {KnownFunction::GreaterEqual, deriveOperator<BinaryOp::GreaterEqual>}};
  constexpr std::pair<std::string_view, DerivedMember> kNamed[] = {
      {"show", deriveShow},          {"cmp", deriveCmp},
      {"has_rank", deriveHasRank},   {"rank", deriveRank},
      {"hash", deriveHash},          {"write_json", deriveWriteJson},
      {"to_json", deriveToJson},     {"from_json", deriveFromJson},
      {"read_json", deriveReadJson}, {"seeded_hash", deriveSeededHash},
      {"default", deriveDefault},    {"arbitrary", deriveArbitrary}};
  for (const auto& [member, writer] : kKnown) {
    if (program.functions[program.known(member)].name == name) return writer;
  }
  for (const auto& [member, writer] : kNamed) {
    if (program.symbols.text(name) == member) return writer;
  }
  return nullptr;
}

// They need no bounds: the solver has already decided which instances have the trait.
ir::Generics tupleGenerics(ir::Program& program, std::size_t count) {
  const auto generics = program.arena.list<ir::TypeParameter>(count);
  for (std::size_t i = 0; i < count; ++i) {
    generics[i].name = program.symbols.intern(fmt::format("T{}", i));
  }
  return generics;
}

ir::FunctionId declareDerivedMember(ir::Program& program, ir::ImplId id, ir::Function member) {
  const ir::Impl& impl = program.impls[id];
  // The member's own type parameters now follow those of the impl, not `Self`.
  std::vector<ir::TypeParameter> generics(impl.generics.begin(), impl.generics.end());
  std::vector<ir::TypeId> self{impl.self};
  for (const ir::TypeParameter& own : member.generics.subspan(1)) {
    self.push_back(program.types.parameter(generics.size(), own.name, own.environment));
    generics.push_back(own);
  }
  const auto parameters = program.arena.copy(member.parameters);
  for (ir::Parameter& parameter : parameters) {
    parameter.type = program.types.substitute(parameter.type, self);
  }
  member.span = impl.span;
  member.module = impl.module;
  member.kind = ir::FunctionKind::Derived;
  member.trait = {};
  member.impl = id;
  member.panicsAtCaller = true;
  member.generics = program.arena.copy(ir::Generics(generics));
  member.parameters = parameters;
  member.result = program.types.substitute(member.result, self);
  return program.functions.add(member);
}

}  // namespace

bool isDerivable(const ir::Program& program, ir::TraitId trait) {
  using enum ir::KnownTrait;
  return std::ranges::any_of(std::array{Show, Eq, Ord, Hash, Json, Default, Arbitrary},
                             [&](ir::KnownTrait name) { return program.known(name) == trait; });
}

bool canSeal(const ir::Program& program, ir::TraitId trait) {
  using enum ir::KnownTrait;
  return std::ranges::any_of(std::array{Json, Default, Arbitrary},
                             [&](ir::KnownTrait name) { return program.known(name) == trait; });
}

ir::ImplId declareDerivedImpl(ir::Program& program, ir::TraitId trait, ir::TypeId example) {
  const ir::Trait& declared = program.traits[trait];
  const ir::Type type = program.types[example];
  const ir::Data* data = type.kind == ir::TypeKind::Data ? &program.data[type.data()] : nullptr;
  const ir::Declaration& home =
      data != nullptr ? static_cast<const ir::Declaration&>(*data) : declared;
  const ir::Generics generics =
      data != nullptr ? data->generics : tupleGenerics(program, type.arguments.size());
  const auto members = program.arena.list<ir::FunctionId>(declared.members.size());
  const ir::TypeId self = program.types.withArguments(example, program.identityArguments(generics));
  const ir::ImplId id = program.impls.add({.span = home.span,
                                           .module = home.module,
                                           .trait = trait,
                                           .generics = generics,
                                           .self = self,
                                           .arguments = program.types.list({&self, 1}),
                                           .members = members});
  for (std::size_t i = 0; i < members.size(); ++i) {
    const ir::Function& member = program.functions[declared.members[i]];
    if (writerOfMember(program, member.name) != nullptr) {
      members[i] = declareDerivedMember(program, id, member);
    }
  }
  return id;
}

ir::Body deriveBody(ir::Program& program, ir::FunctionId function) {
  const ir::Function& member = program.functions[function];
  ir::Body body;
  DerivedWriter writer(program, body, member);
  // No value of an enum without variants exists to call a method on.
  body.root = member.hasReceiver && writer.cases().empty()
                  ? writer.make(member.result, ir::Unreachable{})
                  : writerOfMember(program, member.name)(writer);
  return body;
}

}  // namespace sprout::sema
