// A Clang plug-in that compiles mechanical mutants into a program, each switched on at run time.
//
// A mutant is one small change, named by its kind and position: `frontend/ir/types.cpp:28:7 never`.
// The environment variable SPROUT_MUTANT selects one by the hash of that name. The names are left
// in the executable, where mutants.py finds them. A seed decides which of the possible mutants are
// compiled in, because all of them together would slow the program down.
//
// SPROUT_MUTANT_TRACE names a file of kTraceSize bytes. Wherever a mutant would change a value or
// remove a call, the byte at its hash is set. A test that never sets it cannot kill that mutant.

#include <optional>
#include <string>
#include <vector>

#include <fcntl.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <sys/mman.h>

namespace {

using llvm::Instruction;

constexpr std::uint64_t kTraceSize = 1 << 16;

llvm::cl::opt<std::string> root("mutant-root",
                                llvm::cl::desc("Mutate only files below this folder"));
llvm::cl::opt<std::string> seed("mutant-seed", llvm::cl::desc("Chooses the sample"));
llvm::cl::opt<unsigned> oneIn("mutant-one-in", llvm::cl::desc("Keep one mutant in this many"),
                              llvm::cl::init(1));

// The same operation with the other signedness, or 0.
unsigned withOtherSignedness(unsigned opcode) {
  constexpr unsigned kPairs[][2] = {
      {Instruction::SDiv, Instruction::UDiv},     {Instruction::SRem, Instruction::URem},
      {Instruction::AShr, Instruction::LShr},     {Instruction::SExt, Instruction::ZExt},
      {Instruction::SIToFP, Instruction::UIToFP}, {Instruction::FPToSI, Instruction::FPToUI}};
  for (const auto& [first, second] : kPairs) {
    if (opcode == first || opcode == second) return opcode == first ? second : first;
  }
  return 0;
}

// Without a constructor's or destructor's work, a program would only crash at random.
bool isRemovable(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (!call.getType()->isVoidTy() || call.doesNotReturn() || call.isMustTailCall() ||
      call.hasStructRetAttr() || call.isInlineAsm()) {
    return false;
  }
  static const llvm::Regex kSpecialMember("^_ZN.*[CD][012][EI]|^_Zd[la]|^__cxa_");
  return callee == nullptr || (!callee->isIntrinsic() && !kSpecialMember.match(callee->getName()));
}

class Mutator {
 public:
  explicit Mutator(llvm::Module& module) : module_(module), builder_(module.getContext()) {}

  void run() {
    std::vector<Instruction*> originals;
    for (llvm::Function& function : module_) {
      for (Instruction& instruction : llvm::instructions(function))
        originals.push_back(&instruction);
    }
    for (Instruction* instruction : originals) {
      position_ = positionOf(*instruction);
      if (!position_.empty()) mutate(*instruction);
    }
  }

 private:
  // Empty outside the root.
  std::string positionOf(const Instruction& instruction) {
    const llvm::DILocation* location = instruction.getDebugLoc();
    if (location == nullptr || location->getLine() == 0) return {};
    const auto [entry, isNew] = paths_.try_emplace(location->getFile());
    if (isNew) {
      llvm::SmallString<256> path = location->getFilename();
      llvm::sys::fs::make_absolute(location->getDirectory(), path);
      llvm::sys::path::remove_dots(path, true);
      if (llvm::StringRef inside = path; inside.consume_front(root + "/")) entry->second = inside;
    }
    if (entry->second.empty()) return {};
    return entry->second + ":" + llvm::utostr(location->getLine()) + ":" +
           llvm::utostr(location->getColumn());
  }

  void mutate(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
      if (branch->isConditional()) forceCondition(branch->getOperandUse(0));
    } else if (llvm::isa<llvm::SelectInst>(instruction)) {
      forceCondition(instruction.getOperandUse(0));
    } else if (auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) {
      mutateComparison(*comparison);
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      if (isRemovable(*call)) removeCall(*call);
    } else if (const unsigned opcode = withOtherSignedness(instruction.getOpcode())) {
      changeSignedness(instruction, opcode);
    }
  }

  // Each operand of `&&` and `||` is a branch here, so this also drops conjuncts.
  void forceCondition(llvm::Use& condition) {
    if (!condition->getType()->isIntegerTy()) return;
    for (const bool forced : {true, false}) {
      if (const auto id = addMutant(forced ? "always" : "never"))
        condition.set(choose(*id, builder_.getInt1(forced), condition));
    }
  }

  void mutateComparison(llvm::CmpInst& comparison) {
    if (!comparison.isStrictPredicate() && !comparison.isNonStrictPredicate()) return;
    const auto offer = [&](const char* kind, llvm::CmpInst::Predicate predicate) {
      substitute(comparison, kind, [&] {
        return builder_.CreateCmp(predicate, comparison.getOperand(0), comparison.getOperand(1));
      });
    };
    offer("boundary", comparison.getFlippedStrictnessPredicate());
    if (comparison.getOperand(0)->getType()->isIntegerTy()) {
      offer("signedness", comparison.getFlippedSignednessPredicate());
    }
  }

  void changeSignedness(Instruction& original, unsigned opcode) {
    llvm::Value* operand = original.getOperand(0);
    if (operand->getType()->isIntegerTy(1)) return;
    substitute(original, "signedness", [&] {
      return original.isCast() ? builder_.CreateCast(static_cast<Instruction::CastOps>(opcode),
                                                     operand, original.getType())
                               : builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode),
                                                      operand, original.getOperand(1));
    });
  }

  void substitute(Instruction& original, const char* kind,
                  llvm::function_ref<llvm::Value*()> mutated) {
    if (original.getType()->isVectorTy()) return;
    const auto id = addMutant(kind);
    if (!id) return;
    const llvm::SmallVector<llvm::Use*> uses(llvm::make_pointer_range(original.uses()));
    builder_.SetInsertPoint(original.getNextNode());
    // A conversion of a number that does not fit gives poison, which must not reach the trace.
    llvm::Value* chosen = choose(*id, builder_.CreateFreeze(mutated()), &original);
    for (llvm::Use* use : uses) use->set(chosen);
  }

  // Calling a function that does nothing keeps the blocks as they are.
  void removeCall(llvm::CallBase& call) {
    const auto id = addMutant("no-call");
    if (!id) return;
    auto* nothing = llvm::Function::Create(call.getFunctionType(), llvm::Function::InternalLinkage,
                                           "mutant.nothing", module_);
    nothing->setCallingConv(call.getCallingConv());
    llvm::IRBuilder<>(llvm::BasicBlock::Create(module_.getContext(), "", nothing)).CreateRetVoid();
    call.setCalledOperand(choose(*id, nothing, call.getCalledOperand()));
  }

  // Gives the mutant's hash, if it is in the sample.
  std::optional<std::uint64_t> addMutant(const char* kind) {
    const std::string name = position_ + " " + kind;
    if (llvm::xxh3_64bits(seed + name) % oneIn != 0) return std::nullopt;
    const std::uint64_t id = llvm::xxh3_64bits(name);
    module_.appendModuleInlineAsm(".pushsection .sprout_mutants,\"\"\n.asciz \"mutant " +
                                  llvm::utostr(id) + " " + name + "\"\n.popsection");
    return id;
  }

  // Gives `mutated` if the mutant is switched on, and traces whether that would matter.
  llvm::Value* choose(std::uint64_t id, llvm::Value* mutated, llvm::Value* original) {
    if (selectedId_ == nullptr) readEnvironment();
    llvm::Value* differs = original->getType()->isFloatingPointTy()
                               ? builder_.CreateFCmpUNE(mutated, original)
                               : builder_.CreateICmpNE(mutated, original);
    // A plain store needs no lock between processes. The first byte takes those that mean nothing.
    llvm::Value* offset = builder_.CreateSelect(
        builder_.CreateFreeze(differs), builder_.getInt64(id % kTraceSize), builder_.getInt64(0));
    builder_.CreateStore(
        builder_.getInt8(1),
        builder_.CreatePtrAdd(builder_.CreateLoad(builder_.getPtrTy(), trace_), offset));
    llvm::Value* isOn = builder_.CreateICmpEQ(
        builder_.CreateLoad(builder_.getInt64Ty(), selectedId_), builder_.getInt64(id));
    return builder_.CreateSelect(isOn, mutated, original);
  }

  llvm::GlobalVariable* addGlobal(const char* name, llvm::Constant* value) {
    return new llvm::GlobalVariable(module_, value->getType(), false,
                                    llvm::GlobalValue::InternalLinkage, value, name);
  }

  // Each module reads the environment for itself, so no library needs to be linked in.
  void readEnvironment() {
    llvm::Type* word = builder_.getInt64Ty();
    llvm::Type* integer = builder_.getInt32Ty();
    llvm::PointerType* pointer = builder_.getPtrTy();
    llvm::Constant* null = llvm::ConstantPointerNull::get(pointer);
    llvm::Constant* unreadTrace = addGlobal(
        "mutant.unread",
        llvm::ConstantAggregateZero::get(llvm::ArrayType::get(builder_.getInt8Ty(), kTraceSize)));
    selectedId_ = addGlobal("mutant.selected", builder_.getInt64(0));
    trace_ = addGlobal("mutant.trace", unreadTrace);

    auto* constructor =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                               llvm::Function::InternalLinkage, "mutant.start", module_);
    llvm::IRBuilder<> body(llvm::BasicBlock::Create(module_.getContext(), "", constructor));
    const auto call = [&](const char* name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> values) {
      const auto types = llvm::map_to_vector(values, [](auto* value) { return value->getType(); });
      return body.CreateCall(
          module_.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), values);
    };
    const auto variable = [&](const char* name) {
      llvm::Value* text = call("getenv", pointer, {body.CreateGlobalString(name)});
      return body.CreateSelect(body.CreateIsNull(text), body.CreateGlobalString(""), text);
    };
    body.CreateStore(call("strtoull", word, {variable("SPROUT_MUTANT"), null, body.getInt32(10)}),
                     selectedId_);
    llvm::Value* file =
        call("open", integer, {variable("SPROUT_MUTANT_TRACE"), body.getInt32(O_RDWR)});
    llvm::Value* mapped = call("mmap", pointer,
                               {null, body.getInt64(kTraceSize), body.getInt32(PROT_WRITE),
                                body.getInt32(MAP_SHARED), file, body.getInt64(0)});
    call("close", integer, {file});
    body.CreateStore(body.CreateSelect(body.CreateIsNeg(file), unreadTrace, mapped), trace_);
    body.CreateRetVoid();
    constexpr int kBeforeOtherConstructors = 101;
    llvm::appendToGlobalCtors(module_, constructor, kBeforeOtherConstructors);
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::DIFile*, std::string> paths_;
  llvm::GlobalVariable* selectedId_ = nullptr;
  llvm::GlobalVariable* trace_ = nullptr;
  std::string position_;  // Of the instruction that is being mutated.
};

struct MutationPass : llvm::PassInfoMixin<MutationPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*analyses*/) {
    Mutator(module).run();
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mutants", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager& passes, llvm::OptimizationLevel /*level*/) {
                  passes.addPass(MutationPass());
                });
          }};
}
