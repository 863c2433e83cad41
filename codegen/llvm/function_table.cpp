#include "codegen/llvm/function_table.h"

#include <cstddef>

#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

using runtime::FunctionName;

constexpr std::string_view kNameAttribute = "source-name";

std::string sourceNameOf(Reg function) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
      function, LLVMAttributeFunctionIndex, kNameAttribute.data(), kNameAttribute.size());
  if (attribute == nullptr) return {};
  unsigned length = 0;
  const char* text = LLVMGetStringAttributeValue(attribute, &length);
  return {text, length};
}

}  // namespace

void setSourceName(Module& module, Reg function, std::string_view name) {
  if (!name.empty()) module.addAttribute(function, kNameAttribute, name);
}

Reg functionTable(Module& module) {
  return module.externalGlobal("functions.unfilled", sizeof(FunctionName), Access::ReadOnly);
}

void fillFunctionTable(Module& module) {
  Image table;
  // Functions without a name are listed too, as each marks the end of the one before it.
  for (Reg function : module.functions()) {
    if (LLVMIsDeclaration(function) != 0) continue;
    const std::uint64_t entry = table.bytes.size();
    table.bytes.append(sizeof(FunctionName), '\0');
    table.pointers.push_back({entry + offsetof(FunctionName, address), function});
    if (const std::string name = sourceNameOf(function); !name.empty()) {
      Reg text = module.addGlobal("name", {name + '\0'}, 1, Access::ReadOnly);
      table.pointers.push_back({entry + offsetof(FunctionName, name), text});
    }
  }
  table.bytes.append(sizeof(FunctionName), '\0');
  Reg unfilled = functionTable(module);
  LLVMReplaceAllUsesWith(unfilled, module.addGlobal("functions", std::move(table),
                                                    alignof(FunctionName), Access::ReadOnly));
  LLVMDeleteGlobal(unfilled);
}

}  // namespace sprout::codegen
