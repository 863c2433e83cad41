#include "codegen/debug/debug_info.h"

#include <algorithm>
#include <utility>

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include "codegen/debug/debug_types.h"
#include "codegen/debug/gdb_script.h"

namespace sprout::codegen {

DebugInfo::DebugInfo(MonoProgram& mono, Module& module, bool optimises)
    : types_(std::make_unique<DebugTypes>(mono, module, optimises)) {}

const ir::Function& DebugInfo::definitionOf(const MonoFunction& function) const {
  return types_->program.functions[function.definition];
}

bool DebugInfo::describes(const MonoFunction& function) const {
  if (!function.definition) return false;
  const ir::Function& definition = definitionOf(function);
  return !definition.panicsAtCaller && definition.kind != ir::FunctionKind::Entry;
}

DebugInfo::~DebugInfo() = default;

void DebugInfo::finish(MonoProgram& mono, Module& module) {
  types_->builder.finalize();
  addGdbScript(module, mono, types_->described);
}

FunctionDebugInfo::FunctionDebugInfo(DebugInfo& info, Emitter& e, const MonoFunction& function)
    : types_(*info.types_), e_(e), function_(function) {
  const Span span = info.definitionOf(function).span;
  const unsigned line = types_.program.sources.position(span.begin).line;
  llvm::DIBuilder& builder = types_.builder;
  llvm::DIFile* file = types_.fileAt(span.begin);
  llvm::DISubprogram* described = builder.createFunction(
      file, function.name, "", file, line,
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), line,
      llvm::DINode::FlagPrototyped, llvm::DISubprogram::toSPFlags(true, true, types_.isOptimised));
  llvm::unwrap<llvm::Function>(e.function())->setSubprogram(described);
  scope_ = llvm::wrap(described);
  // gdb knows a prologue by its frame pointer, and `perf` follows them.
  e.module().addAttribute(e.function(), "frame-pointer", "all");
}

void FunctionDebugInfo::Visit::enter(const ir::Expr& expr) {
  // Coming back to the line of a block or a branch would make stepping jump about.
  const bool isStructure =
      expr.is<ir::Block>() || expr.is<ir::Labelled>() || expr.is<ir::Loop>() || expr.is<ir::Drop>();
  const bool isEmpty = expr.is<ir::Construct>() && expr.type == ir::kUnit;
  if (!isStructure && !isEmpty) info_->moveTo(expr.span);
  const bool branches = isStructure || expr.is<ir::If>() || expr.is<ir::Match>();
  outerOperation_ = std::exchange(info_->operation_, branches ? Span() : expr.span);
  if (expr.is<ir::Block>()) outerScope_ = info_->scope_;
}

void FunctionDebugInfo::Visit::leave() {
  if (outerScope_ != nullptr) info_->scope_ = outerScope_;
  info_->operation_ = outerOperation_;
  info_->moveTo(outerOperation_);
}

void FunctionDebugInfo::moveTo(Span span) {
  auto* scope = llvm::cast<llvm::DILocalScope>(llvm::unwrap(scope_));
  if (!span || types_.fileAt(span.begin) != scope->getFile()) return;
  const Position at = types_.program.sources.position(span.begin);
  e_.setLocation(llvm::wrap(llvm::DILocation::get(scope->getContext(), at.line, at.column, scope)));
}

void FunctionDebugInfo::declare(ir::LocalId local, const Value& value, bool mayChange) {
  const ir::Local& declared = function_.body.locals[local];
  auto* scope = llvm::cast<llvm::DILocalScope>(llvm::unwrap(scope_));
  if (!declared.name || e_.isDead() || types_.fileAt(declared.span.begin) != scope->getFile())
    return;
  if (e_.shape(declared.type).openType) return;  // DWARF has one layout for a variable.
  const bool isLent = declared.storage == ir::Storage::Lent;
  Reg slot = mayChange || isLent ? value.address : newVariable(e_, value.type).address;
  if (!mayChange && !isLent) store(e_, value, slot);
  const bool isConstant =
      !mayChange && value.address == nullptr && std::ranges::all_of(value.parts, LLVMIsConstant);
  if (!isLent && !isConstant) shown_[local] = slot;
  const bool isIndirect = LLVMIsAAllocaInst(slot) == nullptr || isLent;
  if (isIndirect) {
    Reg pointer = e_.stackSlot(Kind::Pointer);
    e_.store(std::exchange(slot, pointer), pointer);
  }

  llvm::DIBuilder& builder = types_.builder;
  const Position at = types_.program.sources.position(declared.span.begin);
  const std::string_view name = types_.program.symbols.text(declared.name);
  const std::vector<ir::LocalId>& parameters = function_.body.parameters;
  llvm::DILocalVariable* variable = nullptr;
  if (const auto parameter = std::ranges::find(parameters, local); parameter != parameters.end()) {
    scope = scope->getSubprogram();
    variable = builder.createParameterVariable(scope, name, parameter - parameters.begin() + 1,
                                               scope->getFile(), at.line, types_.of(declared.type));
  } else {
    scope = builder.createLexicalBlock(scope, scope->getFile(), at.line, at.column);
    scope_ = llvm::wrap(scope);
    variable = builder.createAutoVariable(scope, name, scope->getFile(), at.line,
                                          types_.of(declared.type));
  }
  llvm::DIExpression* route =
      isIndirect ? builder.createExpression(std::uint64_t{llvm::dwarf::DW_OP_deref})
                 : builder.createExpression();
  builder.insertDeclare(llvm::unwrap(slot), variable, route,
                        llvm::DILocation::get(scope->getContext(), at.line, at.column, scope),
                        llvm::unwrap(e_.block()));
}

void FunctionDebugInfo::forget(ir::LocalId local) {
  const auto found = shown_.find(local);
  if (found != shown_.end())
    store(e_, zeroValue(e_, function_.body.locals[local].type), found->second);
}

}  // namespace sprout::codegen
