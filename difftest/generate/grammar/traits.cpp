// The program's own traits, and impls of those and of the standard ones.

#include <algorithm>
#include <bit>

#include "difftest/generate/grammar/grammar.h"

namespace sprout::difftest::generate {
namespace {

constexpr std::size_t kMaxTraits = 64 - kFirstOwnTrait;
constexpr const char* kStandardTraits[] = {"Show", "Eq",  "Ord", "Hash",
                                           "Json", "Add", "Mul", "Neg"};

Bounds bitOfTrait(std::size_t index) { return Bounds{1} << (kFirstOwnTrait + index); }

Code boundsText(const Generator& g, Bounds bounds) {
  Code text;
  const auto add = [&](std::string_view name) { text += cat({text.empty() ? ": " : " + ", name}); };
  if ((bounds & (kOrd | kHash)) != 0) bounds &= ~kEq;
  for (std::size_t i = 0; i < std::size(kStandardTraits); ++i) {
    if ((bounds >> i & 1) != 0) add(kStandardTraits[i]);
  }
  for (std::size_t i = 0; i < g.items.traits().size(); ++i) {
    if ((bounds & bitOfTrait(i)) != 0) add(g.items.traits()[i].name);
  }
  return text;
}

// Nobody can tell at a call which impl will run, so none may loop or cost much.
Code writeMember(Generator& g, const Signature& signature, const Types& outer) {
  const auto repeats = g.with(&Context::repeats, kMaxRepeats);
  const auto walking = g.with(&Context::isWalking, true);
  const auto nesting = g.with(&Context::nesting, std::max(g.context().nesting, 2));
  Cost cost;
  return writeFunction(g, signature, outer, cost, ordinaryBody) + "\n";
}

Signature chooseMember(Generator& g, const Type& self) {
  const auto function = g.enterFunction({.generics = {self}, .nesting = g.context().nesting + 1});
  Signature member{.name = g.items.freshName("t"), .hasReceiver = g.random.percent(85)};
  if (member.hasReceiver)
    member.parameters.push_back({g.random.percent(20) ? lentType(self) : self});
  if (g.random.percent(20)) {
    member.generics = {parameterType("M", kShow)};
    member.parameters.push_back({member.generics.front()});
  }
  if (g.random.percent(35)) member.parameters.push_back({chooseType(g, 0, 1)});
  member.result = chooseType(g, 0, 1);
  return member;
}

void offerMember(Generator& g, const OwnTrait& trait, const Signature& member) {
  Template form;
  if (member.hasReceiver && g.random.percent(75)) {
    form = callTemplate(member, {});
  } else {
    form = callTemplate(member, cat({" as ", trait.name, ">::", member.name}));
    form.holes.insert(form.holes.begin(), {HoleKind::TypeName, trait.self, form.start});
    form.start = "<";
  }
  form.cost.steps = 5;
  g.items.define(std::move(form));
}

const OwnTrait& defineTrait(Generator& g) {
  Bounds supertraits = g.random.percent(60) ? kShow : 0;
  if (!g.items.traits().empty() && g.random.percent(30)) {
    if (const OwnTrait& other = g.random.pick(g.items.traits()); other.isComplete) {
      supertraits |= other.self->bounds;
    }
  }
  const Type self = parameterType("Self", supertraits | bitOfTrait(g.items.traits().size()));
  OwnTrait& trait = g.items.define(OwnTrait{
      .name = g.items.freshName("Tr"), .self = self, .isInLibrary = g.items.isForLibrary()});
  trait.members = {{.name = g.items.freshName("make"), .result = self}};
  if (g.random.percent(80)) trait.members.push_back(chooseMember(g, self));
  trait.requiredMembers = trait.members.size();
  Code lines;
  for (const Signature& member : trait.members) {
    lines += declaration(g, member, {}) + ";\n";
    offerMember(g, trait, member);
  }
  if (g.random.percent(60)) {
    const Signature member = chooseMember(g, self);
    lines += writeMember(g, member, {self});
    trait.members.push_back(member);
    offerMember(g, trait, member);
  }
  g.items.add(cat({"trait ", trait.name, boundsText(g, supertraits), " ", braced(lines)}));
  trait.isComplete = true;
  return trait;
}

void writeImpl(Generator& g, OwnTrait& trait, const Type& type) {
  trait.claimed.push_back(type);
  Types generics;
  collectParameters(type, generics);
  const Bindings self = {{trait.self, type}};
  Code lines;
  for (std::size_t i = 0; i < trait.members.size(); ++i) {
    if (i >= trait.requiredMembers && g.random.percent(65)) continue;
    Signature member = trait.members[i];
    for (Parameter& parameter : member.parameters)
      parameter.type = substitute(parameter.type, self);
    member.result = substitute(member.result, self);
    lines += writeMember(g, member, generics);
  }
  g.items.add(cat({"impl", declareGenerics(g, generics), " ", trait.name, " for ", type->name, " ",
                   braced(lines)}));
  trait.implemented.push_back(type);
}

bool sameOutermostType(const Type& a, const Type& b) {
  return a->kind == b->kind && a->data == b->data && a->arguments.size() == b->arguments.size();
}

// An impl is for one concrete type, or for all arguments that have the trait themselves.
bool implement(Generator& g, std::size_t index, const Type& type) {
  if (type->kind == Kind::Parameter) return has(type, bitOfTrait(index));
  OwnTrait& trait = g.items.traitToImplement(index);
  const Bounds bounds = trait.self->bounds;
  const auto argumentsSatisfy = [&] {
    return std::ranges::all_of(type->arguments,
                               [&](const Type& argument) { return satisfy(g, argument, bounds); });
  };
  const auto covers = [&](const Type& impl) {
    return impl->hasParameter ? sameOutermostType(impl, type) : impl == type;
  };
  if (const auto impl = std::ranges::find_if(trait.implemented, covers);
      impl != trait.implemented.end()) {
    return !(*impl)->hasParameter || argumentsSatisfy();
  }
  if (!trait.isComplete || !g.hasRoomForItem(-20) || g.context().nesting > 4 ||
      type->kind == Kind::Function || type->kind == Kind::Opaque) {
    return false;
  }
  if (trait.isInLibrary != g.items.isForLibrary() && !g.items.mayExtend(type->data)) return false;
  const Bounds supertraits = bounds & ~bitOfTrait(index);
  if (!type->hasParameter && (type->arguments.empty() || g.random.percent(60))) {
    if (!satisfy(g, type, supertraits) || std::ranges::any_of(trait.claimed, covers)) return false;
    writeImpl(g, trait, type);
    return true;
  }
  Types parameters;
  for (std::size_t i = 0; i < type->arguments.size(); ++i) {
    parameters.push_back(parameterType(parameterName(i), bounds));
  }
  const Type general = withArguments(type, parameters);
  const auto clashes = [&](const Type& impl) { return sameOutermostType(impl, type); };
  if (!argumentsSatisfy() || !satisfy(g, general, supertraits) ||
      std::ranges::any_of(trait.claimed, clashes)) {
    return false;
  }
  writeImpl(g, trait, general);
  return true;
}

// Show, Eq, Ord and Hash that look at one field alone, so that they agree with each other.
void writeKeyedImpls(Generator& g, Data& data) {
  const Variant& fields = data.variants.front();
  if (data.isEnum || fields.fields.empty() || (data.bounds & kDerived) != kDerived) return;
  const Code key = fields.fieldName(g.random.below(fields.fields.size()));
  const auto write = [&](Bounds bounds, const char* trait, const char* head, const Code& body) {
    Types generics;
    for (const Type& parameter : data.generics) {
      generics.push_back(parameterType(parameter->name, bounds));
    }
    g.items.add(cat({"impl", declareGenerics(g, generics), " ", trait, " for ",
                     dataType(data, generics)->name, " {\nfn ", head, " {\n", body, "\n}\n}"}));
  };
  const int choice = g.random.between(0, 3);
  if (choice == 0) {
    write(kShow, "Show", "show(self) -> String", cat({"format!(\"<{:?}>\", self.", key, ")"}));
  }
  if (choice >= 2) {
    write(kEq, "Eq", "eq(self, other: Self) -> bool", cat({"self.", key, " == other.", key}));
    data.bounds &= ~(kOrd | kHash);
  }
  if (choice == 1 || choice == 2) {
    write(kOrd, "Ord", "cmp(self, other: Self) -> Ordering",
          cat({"other.", key, ".cmp(self.", key, ")"}));
    data.bounds |= kOrd;
  }
  if (choice == 3) {
    write(kHash, "Hash", "hash(self) -> u64", cat({"self.", key, ".hash() % 3"}));
    data.bounds |= kHash;
  }
  data.bounds &= ~(kPlain | kKnown);
}

void writeOperatorImpl(Generator& g, Data& data) {
  const Type self = dataType(data, {});
  const auto [bound, name] = g.random.oneOf<std::pair<Bounds, const char*>>(
      {{kAdd, "add"}, {kAdd, "add"}, {kMul, "mul"}, {kNeg, "neg"}});
  Signature member{.name = name, .hasReceiver = true, .parameters = {{self}}, .result = self};
  if (bound != kNeg) member.parameters.push_back({self});
  g.items.add(cat({"impl ", kStandardTraits[std::countr_zero(bound)], " for ", self->name, " ",
                   braced(writeMember(g, member, {}))}));
  data.bounds |= bound;
}

}  // namespace

Bounds chooseBounds(Generator& g, Bounds available) {
  Bounds bounds = g.random.percent(65) ? kShow : 0;
  if (g.random.percent(35)) {
    bounds |= g.random.oneOf({kEq, kOrd | kEq, kOrd | kEq, kHash | kEq, kAdd, kMul, kNeg});
  }
  bounds &= available;
  if (!g.sometimes(Feature::Traits, 45) || !g.hasRoomForItem(g.items.traits().empty() ? 12 : 0))
    return bounds;
  const bool wantsNew =
      g.items.traits().empty() || (g.items.traits().size() < kMaxTraits && g.random.percent(15));
  const OwnTrait& trait = wantsNew ? defineTrait(g) : g.random.pick(g.items.traits());
  return trait.isComplete ? (bounds & ~kMul) | trait.self->bounds : bounds;
}

bool satisfy(Generator& g, const Type& type, Bounds bounds) {
  if (!has(type, bounds & ~kOwnTraits)) return false;
  for (std::size_t i = 0; i < g.items.traits().size(); ++i) {
    if ((bounds & bitOfTrait(i)) != 0 && !implement(g, i, type)) return false;
  }
  return true;
}

Code declareGenerics(const Generator& g, const Types& generics) {
  std::vector<Code> parameters;
  for (const Type& type : generics) parameters.push_back(type->name + boundsText(g, type->bounds));
  return parameters.empty() ? "" : cat({"<", commaList(parameters), ">"});
}

Code madeByTrait(const Generator& g, const Type& parameter) {
  const Bounds own = parameter->bounds >> kFirstOwnTrait;
  if (own == 0) return {};
  return cat(
      {parameter->name, "::", g.items.traits()[std::countr_zero(own)].members.front().name, "()"});
}

void writeStandardImpls(Generator& g, Data& data) {
  if (g.random.percent(65)) writeKeyedImpls(g, data);
  if (data.generics.empty() && g.random.percent(50)) writeOperatorImpl(g, data);
}

}  // namespace sprout::difftest::generate
