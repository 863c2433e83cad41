#include "codegen/llvm/builder.h"

#include <utility>

namespace sprout::codegen {
namespace {

// The numbers of metadata kinds, which llvm/IR/FixedMetadataKinds.def fixes for good.
constexpr unsigned kAliasMetadata = 1;
constexpr unsigned kProfileMetadata = 2;
constexpr unsigned kRangeMetadata = 4;
constexpr unsigned kInvariantMetadata = 6;

constexpr std::uint64_t kLikelyWeight = 2000;
// LLVM's fast instruction selector leaves a block that ends in a `switch` to the slow one.
constexpr std::size_t kMostCasesToCompare = 6;

// The C API takes lists that it only reads as mutable pointers.
template <class T>
T* mutableData(std::span<const T> items) {
  return const_cast<T*>(items.data());
}

// One that has a place in the source is somewhere for a debugger to stop.
bool isPlainJump(Reg instruction) {
  return LLVMIsABranchInst(instruction) != nullptr && LLVMIsConditional(instruction) == 0 &&
         LLVMGetDebugLocLine(instruction) == 0;
}

// A block costs LLVM as much as several instructions do, even if it only passes control on.
void deleteIfIdle(BasicBlock block) {
  if (Reg first = LLVMGetFirstInstruction(block)) {
    if (!isPlainJump(first)) return;
    BasicBlock target = LLVMGetSuccessor(first, 0);
    if (target == block || LLVMIsAPHINode(LLVMGetFirstInstruction(target)) != nullptr) return;
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(target));
  }
  LLVMDeleteBasicBlock(block);
}

}  // namespace

Builder::Builder(Module& module, Reg function, bool willBeOptimised)
    : module_(module),
      function_(function),
      willBeOptimised_(willBeOptimised),
      builder_(LLVMCreateBuilderInContext(module.context())),
      entry_(newBlock()),
      discarded_(newBlock()) {
  moveTo(entry_);
}

Builder::~Builder() {
  unreachable();
  LLVMDisposeBuilder(builder_);
  LLVMDeleteBasicBlock(discarded_);
  // Backwards, so that a jump is redirected only once however long the chain behind it is.
  for (BasicBlock block = LLVMGetLastBasicBlock(function_); block != entry_;) {
    deleteIfIdle(std::exchange(block, LLVMGetPreviousBasicBlock(block)));
  }
}

Regs Builder::parameters() {
  Regs all;
  for (unsigned i = 0; i < LLVMCountParams(function_); ++i) all.add(parameter(i));
  return all;
}

Reg Builder::binary(LLVMOpcode op, Reg left, Reg right) {
  return LLVMBuildBinOp(builder_, op, left, right, "");
}

Reg Builder::exact(LLVMOpcode op, Reg left, Reg right) {
  Reg result = binary(op, left, right);
  if (LLVMIsAInstruction(result) != nullptr) LLVMSetNSW(result, 1);
  return result;
}

Reg Builder::negateFloat(Reg value) { return LLVMBuildFNeg(builder_, value, ""); }

Reg Builder::compare(LLVMIntPredicate predicate, Reg left, Reg right) {
  return LLVMBuildICmp(builder_, predicate, left, right, "");
}

Reg Builder::compare(LLVMRealPredicate predicate, Reg left, Reg right) {
  return LLVMBuildFCmp(builder_, predicate, left, right, "");
}

Reg Builder::select(Reg condition, Reg then, Reg otherwise) {
  return LLVMBuildSelect(builder_, condition, then, otherwise, "");
}

Reg Builder::selectWithoutJump(Reg condition, Reg then, Reg otherwise) {
  Reg chosen = select(condition, then, otherwise);
  constexpr std::string_view kName = "unpredictable";
  if (LLVMIsASelectInst(chosen) != nullptr)
    annotate(chosen, LLVMGetMDKindIDInContext(module_.context(), kName.data(), kName.size()), {});
  return chosen;
}

Reg Builder::cast(LLVMOpcode op, Reg value, Kind kind) {
  return LLVMBuildCast(builder_, op, value, module_.type(kind), "");
}

Reg Builder::resize(Reg integer, Kind kind, bool isSigned) {
  return LLVMBuildIntCast2(builder_, integer, module_.type(kind), isSigned, "");
}

Reg Builder::reinterpret(Reg value, Kind kind) {
  const Kind from = kindOf(value);
  if (from == kind) return value;
  Reg bits = cast(from == Kind::Pointer ? LLVMPtrToInt : LLVMBitCast, value,
                  integerOfBytes(bytesOf(from)));
  return cast(kind == Kind::Pointer ? LLVMIntToPtr : LLVMBitCast,
              resize(bits, integerOfBytes(bytesOf(kind))), kind);
}

Reg Builder::inEntryBlock(LLVMTypeRef slotType) {
  LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(builder_);
  LLVMPositionBuilder(builder_, entry_, LLVMGetFirstInstruction(entry_));
  setLocation(nullptr);
  Reg slot = LLVMBuildAlloca(builder_, slotType, "");
  moveTo(current_);
  setLocation(location);
  return slot;
}

Reg Builder::stackSlot(std::uint64_t size, std::uint64_t alignment) {
  Reg slot = inEntryBlock(LLVMArrayType2(module_.type(Kind::I8), size));
  LLVMSetAlignment(slot, alignment);
  return slot;
}

Reg Builder::stackSlot(Kind kind) { return inEntryBlock(module_.type(kind)); }

Reg Builder::stackArea(Reg size) {
  return LLVMBuildArrayAlloca(builder_, module_.type(Kind::I8), size, "");
}

Reg Builder::offset(Reg address, std::uint64_t bytes) {
  return bytes == 0 ? address : element(address, i64(bytes), 1);
}

Reg Builder::element(Reg first, Reg index, std::uint64_t stride) {
  LLVMTypeRef byte = module_.type(Kind::I8);
  LLVMTypeRef step = stride == 1 ? byte : LLVMArrayType2(byte, stride);
  return LLVMBuildInBoundsGEP2(builder_, step, first, &index, 1, "");
}

Reg Builder::load(Kind kind, Reg address, AliasClass alias) {
  Reg instruction = LLVMBuildLoad2(builder_, module_.type(kind), address, "");
  if (alias.tag != nullptr) LLVMSetMetadata(instruction, kAliasMetadata, alias.tag);
  return instruction;
}

Reg Builder::addAtomically(Reg value, Reg address) {
  Reg before = LLVMBuildAtomicRMW(builder_, LLVMAtomicRMWBinOpAdd, address, value,
                                  LLVMAtomicOrderingAcquireRelease, /*singleThread=*/0);
  return binary(LLVMAdd, before, value);
}

Reg Builder::loadConstant(Kind kind, Reg address) {
  Reg instruction = load(kind, address);
  annotate(instruction, kInvariantMetadata, {});
  return instruction;
}

void Builder::store(Reg value, Reg address, AliasClass alias) {
  Reg instruction = LLVMBuildStore(builder_, value, address);
  if (alias.tag != nullptr) LLVMSetMetadata(instruction, kAliasMetadata, alias.tag);
}

void Builder::copyBytes(Reg target, Reg source, Reg size, std::uint64_t alignment) {
  LLVMBuildMemCpy(builder_, target, alignment, source, alignment, size);
}

void Builder::prefetch(Reg address) {
  Reg forReading = constant(Kind::I32, 0);
  Reg intoEveryCache = constant(Kind::I32, 3);
  Reg asData = constant(Kind::I32, 1);
  intrinsic("llvm.prefetch", {Kind::Pointer}, {address, forReading, intoEveryCache, asData});
}

void Builder::annotate(Reg instruction, unsigned kind, ListOf<LLVMMetadataRef> operands) {
  LLVMContextRef context = module_.context();
  LLVMMetadataRef node = LLVMMDNodeInContext2(context, mutableData(operands), operands.size());
  LLVMSetMetadata(instruction, kind, LLVMMetadataAsValue(context, node));
}

void Builder::limitRange(Reg load, std::uint64_t low, std::uint64_t end) {
  annotate(load, kRangeMetadata,
           {LLVMValueAsMetadata(like(load, low)), LLVMValueAsMetadata(like(load, end))});
}

void Builder::obscure(Reg address) {
  if (!willBeOptimised_) return;
  constexpr std::string_view kConstraints = "r,~{memory}";
  LLVMTypeRef type = module_.type(Signature{.parameters = {Kind::Pointer}});
  Reg nothing = LLVMGetInlineAsm(type, "", 0, kConstraints.data(), kConstraints.size(), 1, 0,
                                 LLVMInlineAsmDialectATT, 0);
  call({nothing, type}, {address});
}

Regs Builder::call(Callee callee, ListOf<Reg> arguments) {
  Reg result = LLVMBuildCall2(builder_, callee.type, callee.function, mutableData(arguments),
                              arguments.size(), "");
  latestCall_ = result;
  if (LLVMIsAFunction(callee.function) != nullptr) {
    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(callee.function));
  }
  Regs results;
  LLVMTypeRef type = LLVMTypeOf(result);
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); ++i) {
      results.add(LLVMBuildExtractValue(builder_, result, i, ""));
    }
  } else if (LLVMGetTypeKind(type) != LLVMVoidTypeKind) {
    results.add(result);
  }
  return results;
}

Regs Builder::intrinsic(std::string_view name, ListOf<Kind> overloads, ListOf<Reg> arguments) {
  return call(module_.intrinsic(name, overloads), arguments);
}

BasicBlock Builder::newBlock() {
  return LLVMAppendBasicBlockInContext(module_.context(), function_, "");
}

void Builder::moveTo(BasicBlock block) {
  current_ = block;
  LLVMPositionBuilderAtEnd(builder_, block);
}

void Builder::enter(BasicBlock block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  if (use == nullptr) return moveTo(discarded_);
  Reg arrival = LLVMGetUser(use);
  if (LLVMGetNextUse(use) != nullptr || !isPlainJump(arrival)) return enterEarly(block);
  // The only way in is one jump, so the block that made it can simply go on.
  moveTo(LLVMGetInstructionParent(arrival));
  LLVMInstructionEraseFromParent(arrival);
}

void Builder::enterEarly(BasicBlock block) {
  BasicBlock last = LLVMGetLastBasicBlock(function_);
  if (last != block) LLVMMoveBasicBlockAfter(block, last);
  moveTo(block);
}

void Builder::jump(BasicBlock target) {
  if (!isDead()) LLVMBuildBr(builder_, target);
  moveTo(discarded_);
}

void Builder::branch(Reg condition, BasicBlock then, BasicBlock otherwise, Odds odds) {
  if (isDead() || then == otherwise) return jump(then);
  if (const auto known = knownInteger(condition)) return jump(*known != 0 ? then : otherwise);
  Reg instruction = LLVMBuildCondBr(builder_, condition, then, otherwise);
  if (odds != Odds::Even) {
    const auto weight = [&](Odds heavy) {
      return LLVMValueAsMetadata(constant(Kind::I32, odds == heavy ? kLikelyWeight : 1));
    };
    constexpr std::string_view kName = "branch_weights";
    annotate(instruction, kProfileMetadata,
             {LLVMMDStringInContext2(module_.context(), kName.data(), kName.size()),
              weight(Odds::Likely), weight(Odds::Unlikely)});
  }
  moveTo(discarded_);
}

void Builder::dispatch(Reg integer, std::span<const Case> cases, BasicBlock otherwise) {
  if (otherwise == nullptr && cases.empty()) return unreachable();
  if (otherwise == nullptr) {
    return dispatch(integer, cases.first(cases.size() - 1), cases.back().target);
  }
  if (cases.empty() || isDead()) return jump(otherwise);
  if (cases.size() <= (willBeOptimised_ ? 1 : kMostCasesToCompare)) {
    BasicBlock rest = cases.size() == 1 ? otherwise : newBlock();
    branch(compare(LLVMIntEQ, integer, like(integer, cases[0].value)), cases[0].target, rest);
    if (rest == otherwise) return;
    enter(rest);
    return dispatch(integer, cases.subspan(1), otherwise);
  }
  if (kindOf(integer) == Kind::Pointer) integer = reinterpret(integer, Kind::I64);
  Reg instruction = LLVMBuildSwitch(builder_, integer, otherwise, cases.size());
  for (const Case& one : cases) LLVMAddCase(instruction, like(integer, one.value), one.target);
  moveTo(discarded_);
}

void Builder::leave(ListOf<Reg> results) {
  if (isDead()) return;
  if (results.size() > 1) {
    LLVMBuildAggregateRet(builder_, mutableData(results), results.size());
  } else {
    LLVMBuildRet(builder_, results.empty() ? nullptr : results[0]);
  }
  moveTo(discarded_);
}

void Builder::unreachable() {
  if (!isDead()) LLVMBuildUnreachable(builder_);
  moveTo(discarded_);
}

void Builder::jump(Merge& merge, ListOf<Reg> values) {
  if (isDead()) return;
  if (merge.block == nullptr) merge.block = newBlock();
  merge.sources.push_back(current_);
  merge.values.emplace_back(values);
  jump(merge.block);
}

Regs Builder::enter(Merge& merge) {
  if (merge.sources.empty()) {
    moveTo(discarded_);
    return {};
  }
  enter(merge.block);
  if (merge.sources.size() == 1) return merge.values[0];
  Regs phis;
  for (std::size_t i = 0; i < merge.values[0].size(); ++i) {
    phis.add(LLVMBuildPhi(builder_, LLVMTypeOf(merge.values[0][i]), ""));
    for (std::size_t path = 0; path < merge.sources.size(); ++path) {
      LLVMAddIncoming(phis[i], &merge.values[path][i], &merge.sources[path], 1);
    }
  }
  return phis;
}

Cycle Builder::beginCycle(ListOf<Reg> first) {
  Cycle cycle{newBlock()};
  BasicBlock source = current_;
  if (!isDead()) {
    jump(cycle.head);
    enterEarly(cycle.head);
  }
  for (Reg value : first) {
    Reg phi = LLVMBuildPhi(builder_, LLVMTypeOf(value), "");
    LLVMAddIncoming(phi, &value, &source, 1);
    cycle.values.add(phi);
  }
  return cycle;
}

void Builder::repeat(const Cycle& cycle, ListOf<Reg> next) {
  if (isDead()) return;
  for (std::size_t i = 0; i < next.size(); ++i) {
    Reg value = next[i];
    LLVMAddIncoming(cycle.values[i], &value, &current_, 1);
  }
  jump(cycle.head);
}

}  // namespace sprout::codegen
