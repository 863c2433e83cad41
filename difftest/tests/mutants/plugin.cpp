// A Clang plug-in that compiles mechanical mutants into a program, each switched on at run time.
//
// A mutant is one small change, named by its kind and position: `frontend/ir/types.cpp:28:7 never`.
// The environment variable SPROUT_MUTANT selects one by the hash of that name. The names are left
// in the executable, where mutants.py finds them. A seed decides which of the possible mutants are
// compiled in, because all of them together would slow the program down.

#include <string>
#include <vector>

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

namespace {

using llvm::Instruction;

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
      call.hasStructRetAttr()) {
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
    if (llvm::Value* isOn = addMutant("always")) condition.set(builder_.CreateOr(condition, isOn));
    if (llvm::Value* isOn = addMutant("never")) {
      condition.set(builder_.CreateAnd(condition, builder_.CreateNot(isOn)));
    }
  }

  void mutateComparison(llvm::CmpInst& comparison) {
    if (!comparison.isStrictPredicate() && !comparison.isNonStrictPredicate()) return;
    const auto offer = [&](const char* kind, llvm::CmpInst::Predicate predicate) {
      builder_.SetInsertPoint(comparison.getNextNode());
      if (llvm::Value* isOn = addMutant(kind)) {
        substitute(
            comparison, isOn,
            builder_.CreateCmp(predicate, comparison.getOperand(0), comparison.getOperand(1)));
      }
    };
    offer("boundary", comparison.getFlippedStrictnessPredicate());
    if (comparison.getOperand(0)->getType()->isIntegerTy()) {
      offer("signedness", comparison.getFlippedSignednessPredicate());
    }
  }

  void changeSignedness(Instruction& original, unsigned opcode) {
    llvm::Value* operand = original.getOperand(0);
    if (operand->getType()->isIntegerTy(1)) return;
    builder_.SetInsertPoint(original.getNextNode());
    llvm::Value* isOn = addMutant("signedness");
    if (isOn == nullptr) return;
    substitute(original, isOn,
               original.isCast() ? builder_.CreateCast(static_cast<Instruction::CastOps>(opcode),
                                                       operand, original.getType())
                                 : builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode),
                                                        operand, original.getOperand(1)));
  }

  void substitute(Instruction& original, llvm::Value* isOn, llvm::Value* mutated) {
    llvm::Value* chosen = builder_.CreateSelect(isOn, mutated, &original);
    original.replaceUsesWithIf(chosen,
                               [&](const llvm::Use& use) { return use.getUser() != chosen; });
  }

  // Calling a function that does nothing keeps the blocks as they are.
  void removeCall(llvm::CallBase& call) {
    llvm::Value* isOn = addMutant("no-call");
    if (isOn == nullptr) return;
    auto* nothing = llvm::Function::Create(call.getFunctionType(), llvm::Function::InternalLinkage,
                                           "mutant.nothing", module_);
    nothing->setCallingConv(call.getCallingConv());
    llvm::IRBuilder<>(llvm::BasicBlock::Create(module_.getContext(), "", nothing)).CreateRetVoid();
    call.setCalledOperand(builder_.CreateSelect(isOn, nothing, call.getCalledOperand()));
  }

  // Gives the condition that the mutant is switched on, or null if it is not in the sample.
  llvm::Value* addMutant(const char* kind) {
    const std::string name = position_ + " " + kind;
    if (llvm::xxh3_64bits(seed + name) % oneIn != 0) return nullptr;
    const std::uint64_t id = llvm::xxh3_64bits(name);
    module_.appendModuleInlineAsm(".pushsection .sprout_mutants,\"\"\n.asciz \"mutant " +
                                  llvm::utostr(id) + " " + name + "\"\n.popsection");
    return builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt64Ty(), selectedId()),
                                 builder_.getInt64(id));
  }

  // Each module reads the environment for itself, so no library needs to be linked in.
  llvm::GlobalVariable* selectedId() {
    if (selectedId_ != nullptr) return selectedId_;
    llvm::Type* word = builder_.getInt64Ty();
    llvm::PointerType* pointer = builder_.getPtrTy();
    selectedId_ = new llvm::GlobalVariable(module_, word, false, llvm::GlobalValue::InternalLinkage,
                                           builder_.getInt64(0), "mutant.selected");
    auto* select =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                               llvm::Function::InternalLinkage, "mutant.select", module_);
    llvm::IRBuilder<> body(llvm::BasicBlock::Create(module_.getContext(), "", select));
    llvm::Value* text = body.CreateCall(module_.getOrInsertFunction("getenv", pointer, pointer),
                                        body.CreateGlobalString("SPROUT_MUTANT"));
    text = body.CreateSelect(body.CreateIsNull(text), body.CreateGlobalString("0"), text);
    llvm::Value* id = body.CreateCall(
        module_.getOrInsertFunction("strtoull", word, pointer, pointer, body.getInt32Ty()),
        {text, llvm::ConstantPointerNull::get(pointer), body.getInt32(10)});
    body.CreateStore(id, selectedId_);
    body.CreateRetVoid();
    constexpr int kBeforeOtherConstructors = 101;
    llvm::appendToGlobalCtors(module_, select, kBeforeOtherConstructors);
    return selectedId_;
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::DIFile*, std::string> paths_;
  llvm::GlobalVariable* selectedId_ = nullptr;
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
