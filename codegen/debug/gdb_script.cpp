#include "codegen/debug/gdb_script.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

namespace sprout::codegen {
namespace {

constexpr std::string_view kGdbPrinters =
#include "printers.inc"
    ;

class LayoutTable {
 public:
  explicit LayoutTable(MonoProgram& mono) : program_(mono.program), layouts_(mono.layouts) {}

  std::int64_t positionOf(ir::TypeId type) {
    const auto [entry, isNew] = positions_.try_emplace(type, types_.size());
    if (isNew) types_.push_back(type);
    return entry->second;
  }

  std::string text() {
    llvm::json::Array table;
    // Describing a type adds its parts.
    while (table.size() < types_.size()) table.push_back(describe(types_[table.size()]));
    std::string json;
    llvm::raw_string_ostream(json) << llvm::json::Value(std::move(table));
    return json;
  }

 private:
  // It names a method of the script's `Reader`.
  const char* formOf(ir::TypeId type, const ir::Layout& layout) const {
    using enum ir::Representation;
    using ir::KnownData;
    for (const auto& [known, form] : {std::pair(KnownData::String, "string"),
                                      {KnownData::Map, "map"},
                                      {KnownData::Set, "set"},
                                      {KnownData::Deque, "deque"}}) {
      if (program_.is(type, known)) return form;
    }
    switch (layout.representation) {
      case Scalar: return "scalar";
      case Array: return "array";
      case Function:
      case Dyn: return "opaque";
      case Boxed: return "boxed";
      case Record:
      case Tagged:
      case Niche: break;
    }
    return "variants";
  }

  llvm::json::Value describe(ir::TypeId id) {
    const ir::Type type = program_.types[id];
    const ir::Layout& layout = layouts_.of(id);
    const ir::Data* data = type.kind == ir::TypeKind::Data ? &program_.data[type.data()] : nullptr;
    const auto nameOf = [&](Symbol name) {
      return std::string(name ? program_.symbols.text(name) : "");
    };
    llvm::json::Array variants;
    for (const ir::VariantLayout& variant : layout.variants) {
      const bool isNamed = data != nullptr && variants.size() < data->variants.size();
      const ir::Variant written = isNamed ? data->variants[variants.size()] : ir::Variant();
      llvm::json::Array fields;
      for (const ir::FieldLayout& field : variant.fields) {
        fields.push_back(
            llvm::json::Array{isNamed ? nameOf(written.fields[fields.size()].name) : "",
                              positionOf(field.type), field.offset});
      }
      variants.push_back(llvm::json::Array{nameOf(written.name), std::move(fields)});
    }
    return llvm::json::Object{
        {"name", llvm::json::fixUTF8(ir::typeName(program_, id))},
        {"form", formOf(id, layout)},
        {"size", layout.size},
        {"element", type.kind == ir::TypeKind::Array ? positionOf(type.element()) : -1},
        {"variants", std::move(variants)},
        {"tag", llvm::json::Array{layout.tag.offset, layout.tag.width}},
        {"first", layout.firstValue},
        {"payload", layout.payloadVariant}};
  }

  const ir::Program& program_;
  ir::Layouts& layouts_;
  std::vector<ir::TypeId> types_;
  HashMap<ir::TypeId, std::int64_t> positions_;
};

}  // namespace

void addGdbScript(Module& module, MonoProgram& mono, std::span<const ir::TypeId> types) {
  constexpr char kPythonText = 4;  // gdb's mark for a script that follows its name.
  LayoutTable table(mono);
  for (const ir::TypeId type : types) table.positionOf(type);
  const std::string entry = fmt::format("{}sprout.printers\n{}install(r'''{}''')\n", kPythonText,
                                        kGdbPrinters, table.text());
  const std::string assembly = fmt::format(
      ".pushsection .debug_gdb_scripts,\"MS\",@progbits,1\n.byte {},0\n.popsection\n",
      fmt::join(std::span(reinterpret_cast<const std::uint8_t*>(entry.data()), entry.size()), ","));
  LLVMAppendModuleInlineAsm(module.get(), assembly.data(), assembly.size());
}

}  // namespace sprout::codegen
