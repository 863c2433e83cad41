#include "codegen/parts/extraction.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "codegen/llvm/call_sites.h"

namespace sprout::codegen {
namespace {

// Declares each function and global in the new module when that first refers to it.
class Extractor final : llvm::ValueMaterializer {
 public:
  Extractor(const llvm::Module& whole, const Definitions& definitions)
      : definitions_(definitions), module_("sprout", whole.getContext()) {
    module_.setTargetTriple(whole.getTargetTriple());
    module_.setDataLayout(whole.getDataLayout());
    declareDebugVersion(llvm::wrap(&module_));
  }

  void define(const ModulePart::Member& member) {
    llvm::GlobalObject* original = definitions_.all[member.definition].object;
    auto* copy = llvm::cast<llvm::GlobalObject>(materialize(original));
    if (auto* function = llvm::dyn_cast<llvm::Function>(original)) {
      copyBody(*function, *llvm::cast<llvm::Function>(copy));
    } else {
      llvm::cast<llvm::GlobalVariable>(copy)->setInitializer(
          llvm::MapValue(llvm::cast<llvm::GlobalVariable>(original)->getInitializer(), copies_,
                         llvm::RF_None, nullptr, this));
    }
    if (member.role == ModulePart::Role::Private) return copy->setLinkage(original->getLinkage());
    if (member.role == ModulePart::Role::Copy)
      copy->setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);
    hide(*copy, *original);
  }

  std::string bitcode() const {
    std::string bytes;
    llvm::raw_string_ostream stream(bytes);
    llvm::WriteBitcodeToFile(module_, stream);
    return bytes;
  }

 private:
  // What was local to the whole is now local to the executable.
  static void hide(llvm::GlobalObject& copy, const llvm::GlobalObject& original) {
    if (original.hasLocalLinkage()) copy.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }

  void copyBody(const llvm::Function& original, llvm::Function& copy) {
    for (auto [own, theirs] : llvm::zip(copy.args(), original.args())) copies_[&theirs] = &own;
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(&copy, &original, copies_,
                            llvm::CloneFunctionChangeType::DifferentModule, returns, "", nullptr,
                            nullptr, this);
    // LLVM lists the unit only for a function in which some instruction has a location.
    llvm::NamedMDNode* units = module_.getOrInsertNamedMetadata("llvm.dbg.cu");
    if (copy.getSubprogram() != nullptr && units->getNumOperands() == 0)
      units->addOperand(copy.getSubprogram()->getUnit());
  }

  llvm::Value* materialize(llvm::Value* value) override {
    const auto* original = llvm::dyn_cast<llvm::GlobalObject>(value);
    if (original == nullptr) return nullptr;
    if (original->isDeclaration()) return declare(*original, original->getName());
    const Definition& definition = definitions_.all[definitions_.positions.at(original)];
    return declare(*definition.object, definition.name);
  }

  llvm::GlobalValue* declare(const llvm::GlobalObject& original, llvm::StringRef name) {
    constexpr auto kExternal = llvm::GlobalValue::ExternalLinkage;
    if (llvm::GlobalValue* known = module_.getNamedValue(name)) return known;
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&original)) {
      auto* copy = llvm::Function::Create(function->getFunctionType(), kExternal, name, module_);
      copy->copyAttributesFrom(function);
      hide(*copy, original);
      return copy;
    }
    const auto& global = llvm::cast<llvm::GlobalVariable>(original);
    auto* copy = new llvm::GlobalVariable(module_, global.getValueType(), global.isConstant(),
                                          kExternal, nullptr, name);
    copy->copyAttributesFrom(&global);
    hide(*copy, original);
    return copy;
  }

  const Definitions& definitions_;
  llvm::Module module_;
  llvm::ValueToValueMapTy copies_;
};

}  // namespace

std::string extractPart(const Module& whole, const Definitions& definitions,
                        const ModulePart& part) {
  Extractor extractor(*llvm::unwrap(whole.get()), definitions);
  for (const auto& [name, member] : part.members) extractor.define(member);
  return extractor.bitcode();
}

}  // namespace sprout::codegen
