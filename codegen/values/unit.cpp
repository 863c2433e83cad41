#include "codegen/values/unit.h"

#include <fmt/core.h>

#include "codegen/values/convention.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

// Values of LLVM's attribute `memory`.
constexpr std::uint64_t kNoMemory = 0;
constexpr std::uint64_t kInaccessibleMemoryOnly = 0b1100;

// Several of LLVM's passes take time that grows faster than the function, in instructions.
constexpr std::size_t kMaxOptimisedSize = 12000;
constexpr std::size_t kMaxOptimisedSizeWithLoop = 40000;

// A name that C could also have would capture LLVM's own calls of `memcpy`, `floor` and the like.
std::string symbolFor(const std::string& name) {
  return name.find_first_of("$:") == std::string::npos ? name + ".spr" : name;
}

}  // namespace

Unit::Unit(MonoProgram& mono, Module& module, Convention& convention, BodyWriter writeBody,
           bool optimises, CallSites* calls)
    : mono(mono),
      module(module),
      convention(convention),
      sites(mono.program),
      shapes(mono.program, mono.layouts, module, optimises),
      constants(*this),
      partTypes(mono),
      writeBody_(std::move(writeBody)),
      optimises_(optimises),
      calls_(calls),
      mangler_(mono.program),
      functions_(mono.functions.size()) {}

void Unit::lowerProgram() {
  const Callee entry = function(mono.functions[mono.entry]);
  writeAll();
  writeMain(entry);
  writeAll();
  convention.finish();
  for (Reg function : inlinableGlue_) {
    if (servesOnlyUnoptimised(function)) module.leaveUnoptimised(function);
  }
}

void Unit::writeAll() {
  for (; !unwritten_.empty(); unwritten_.pop_front()) {
    const auto& [function, write, hasLoop] = unwritten_.front();
    {
      Emitter emitter(*this, function);
      write(emitter);
    }
    const std::size_t limit = hasLoop ? kMaxOptimisedSizeWithLoop : kMaxOptimisedSize;
    if (optimises_ && instructionCount(function) > limit) {
      module.leaveUnoptimised(function);
    }
  }
}

void Unit::writeMain(Callee entry) {
  Reg table =
      module.addGlobal("sites", sites.table(), alignof(runtime::SiteRecord), Access::ReadOnly);
  const Signature signature{{Kind::I32, Kind::Pointer}, {Kind::I32}};
  Emitter e(*this, module.addFunction("main", signature, Linkage::External).function);
  module.leaveUnoptimised(e.function());
  e.leave(e.callRuntime(
      "start", {e.parameter(0), e.parameter(1), entry.function, table, e.i64(sites.count())},
      {Kind::I32}));
}

Callee Unit::declare(const std::string& name, const Signature& signature, Inlining inlining,
                     Writer write) {
  const Callee callee = module.addFunction(name, signature, Linkage::Internal);
  if (optimises_ && inlining == Inlining::Never) module.addAttribute(callee.function, "noinline");
  module.addAttribute(callee.function, "probe-stack", "inline-asm");
  module.addAttribute(callee.function, "stack-probe-size", std::to_string(runtime::kGuardSize / 2));
  unwritten_.push_back({callee.function, std::move(write)});
  return callee;
}

Callee Unit::function(const MonoFunction& function) {
  Callee& callee = functions_[function.id];
  if (callee.function != nullptr) return callee;
  callee = declare(symbolFor(function.name), signatureOf(*this, function),
                   function.forbidsInlining ? Inlining::Never : Inlining::Allowed,
                   [this, &function](Emitter& e) {
                     if (calls_ != nullptr) calls_->beginFunction(module, e.function());
                     writeBody_(e, function);
                     if (calls_ != nullptr) calls_->endFunction(e.function());
                   });
  unwritten_.back().hasLoop = function.calls.hasLoop;
  if (function.result() == ir::kNever) module.addAttribute(callee.function, "cold");
  if (optimises_ && !takesAddresses(*this, function)) describeParameters(function, callee.function);
  if (optimises_ && !function.isWorthOptimising) module.leaveUnoptimised(callee.function);
  if (optimises_ && function.demandsInlining) module.addAttribute(callee.function, "alwaysinline");
  return callee;
}

// Nothing else reaches a `&mut` argument, or a large value's bytes, while the call lasts.
void Unit::describeParameters(const MonoFunction& function, Reg declared) {
  unsigned position = function.takesContext() ? 1 : 0;
  const auto describeAddress = [&](ir::TypeId type) {
    module.addParameterAttribute(declared, position, "noalias");
    if (const std::uint64_t size = shapes.of(type).isOpaque ? 0 : shapes.of(type).layout.size) {
      module.addParameterAttribute(declared, position, "dereferenceable", size);
      module.addParameterAttribute(declared, position, "align", shapes.of(type).layout.alignment);
    }
    ++position;
  };
  if (returnsInMemory(function.result())) describeAddress(function.result());
  for (const ir::LocalId id : function.body.parameters) {
    const ir::Local& local = function.body.locals[id];
    if (local.storage == ir::Storage::Lent || shapes.of(local.type).isInMemory) {
      describeAddress(local.type);
    } else {
      position += shapes.of(local.type).parts.size();
    }
  }
}

Callee Unit::glue(const Glue& glue, const Writer& write) {
  const auto [entry, isNew] = glue_.try_emplace({glue.role, glue.type});
  if (isNew) {
    const std::string name = fmt::format("{}.{}", glue.role, mangler_.name(glue.type));
    entry.value() = declare(name, glue.signature, glue.inlining, write);
    if (optimises_ && glue.inlining == Inlining::Allowed) {
      inlinableGlue_.push_back(entry->second.function);
    }
  }
  return entry->second;
}

Callee Unit::helper(const std::string& name, const Signature& signature, Inlining inlining,
                    const Writer& write) {
  const auto [entry, isNew] = named_.try_emplace(name);
  if (isNew) entry.value() = declare(name, signature, inlining, write);
  return entry->second;
}

Callee Unit::runtime(const std::string& name, const Signature& signature, RuntimeRole role) {
  const auto [entry, isNew] = named_.try_emplace(name);
  if (!isNew) return entry->second;
  entry.value() = module.addFunction(name, signature, Linkage::External);
  Reg function = entry->second.function;
  switch (role) {
    case RuntimeRole::Ordinary: break;
    case RuntimeRole::Allocates: module.addResultAttribute(function, "noalias"); break;
    case RuntimeRole::SlowPath:
      if (optimises_) LLVMSetFunctionCallConv(function, LLVMPreserveMostCallConv);
      module.addAttribute(function, "cold");
      break;
    case RuntimeRole::Panics: module.addAttribute(function, "memory", kNoMemory); [[fallthrough]];
    case RuntimeRole::Ends:
      module.addAttribute(function, "noreturn");
      if (calls_ != nullptr) module.addAttribute(function, "nomerge");
      module.addAttribute(function, "cold");
      break;
    case RuntimeRole::Calculates:
      module.addAttribute(function, "memory", kInaccessibleMemoryOnly);
      break;
  }
  return entry->second;
}

bool Unit::returnsInMemory(ir::TypeId type) {
  // LLVM's fast instruction selector gives up on a return of several registers.
  const Shape& shape = shapes.of(type);
  return shape.isInMemory || (!optimises_ && shape.parts.size() > 1);
}

void Unit::markCall(Reg call, Span span) {
  if (calls_ != nullptr && span) calls_->mark(call, sites.numberOf(span.begin));
}

Reg Emitter::site(Span span) {
  if (span) return constant(Kind::I32, unit.sites.numberOf(span.begin));
  return callerSite != nullptr ? callerSite : constant(Kind::I32, 0);
}

Regs Emitter::callRuntime(std::string_view name, ListOf<Reg> arguments, std::vector<Kind> results,
                          RuntimeRole role) {
  Signature signature{.results = std::move(results)};
  for (Reg argument : arguments) signature.parameters.push_back(kindOf(argument));
  return call(unit.runtime(fmt::format("sprout_{}", name), signature, role), arguments);
}

void Emitter::panicIf(Reg condition, std::string_view cause, Span span, ListOf<Reg> details) {
  if (knownInteger(condition) == 0) return;
  const auto panic = [&] {
    Regs arguments;
    arguments.add(site(span));
    for (Reg detail : details) arguments.add(detail);
    callRuntime(fmt::format("panic_{}", cause), arguments, {}, RuntimeRole::Panics);
    unreachable();
  };
  when(condition, Odds::Unlikely,
       [&] { isTaken != nullptr ? when(isTaken, Odds::Even, panic) : panic(); });
}

}  // namespace sprout::codegen
