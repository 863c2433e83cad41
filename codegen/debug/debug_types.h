#pragma once

// Sprout's types as DWARF, in forms that gdb prints without a script: an enum is a variant part,
// and an array or string is an open array, whose elements and length are found by expressions.

#include <llvm/IR/DIBuilder.h>

#include "codegen/llvm/module.h"
#include "codegen/mono/program.h"

namespace sprout::codegen {

class DebugTypes {
 public:
  DebugTypes(MonoProgram& mono, Module& module, bool optimises);

  llvm::DIType* of(ir::TypeId type);
  llvm::DIFile* fileAt(SourceOffset offset);

  const ir::Program& program;
  llvm::DIBuilder builder;
  const bool isOptimised;
  std::vector<ir::TypeId> described;

 private:
  llvm::DIType* describe(ir::TypeId type, const ir::Layout& layout, const std::string& name);
  llvm::DIType* scalar(ir::TypeKind kind, const std::string& name);
  llvm::DIType* openArray(llvm::DIType* element);
  bool isFixed(ir::TypeId type);
  llvm::DIType* array(ir::TypeId type, const std::string& name);
  llvm::DIType* byLength(llvm::DICompositeType* header, ir::TypeId element, bool isDisplaced);
  llvm::DICompositeType* structure(llvm::DIScope* scope, llvm::StringRef name, std::uint64_t size);
  llvm::DIType* member(llvm::DIScope* owner, llvm::StringRef name, llvm::DIType* type,
                       std::uint64_t offset);
  void addFields(llvm::DICompositeType* owner, ir::TypeId type, std::uint32_t variant);
  llvm::DIType* variantType(llvm::DIScope* owner, ir::TypeId type, std::uint32_t variant,
                            std::uint64_t size);
  llvm::DIType* cellOf(llvm::DIScope* owner, ir::TypeId type, const ir::Layout& layout);
  llvm::DIType* dynValue(ir::TypeId type, const std::string& name);

  struct Case {
    llvm::DIType* type;
    std::optional<std::uint64_t> tag;  // Unset for every other value.
  };
  void addVariants(llvm::DICompositeType* owner, ir::TagSlot tag, std::span<const Case> cases);

  MonoProgram& mono_;
  ir::Layouts& layouts_;
  llvm::LLVMContext& context_;
  HashMap<ir::TypeId, llvm::DIType*> types_;
  HashSet<ir::TypeId> varying_;  // Those whose form gdb must work out from each value.
  HashMap<FileId, llvm::DIFile*> files_;
};

}  // namespace sprout::codegen
