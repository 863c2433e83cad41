#include "codegen/shared/dictionaries.h"

#include <algorithm>

namespace sprout::codegen {
namespace {

constexpr unsigned kEntrySize = 8;
// Up to this size, a slot simply has room for the largest instance.
constexpr std::uint64_t kLargestFixedSlot = 32;

Image dictionaryImage(const DictionaryTable& table, std::size_t row) {
  Image image{std::string(table.columns.size() * kEntrySize, '\0')};
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    Reg entry = table.columns[i][row];
    if (const auto number = knownInteger(entry)) {
      image.write(i * kEntrySize, kEntrySize, *number);
    } else {
      image.pointers.push_back({i * kEntrySize, entry});
    }
  }
  return image;
}

}  // namespace

// Dictionaries refer to each other, and their size is not known until the end.
Reg Dictionaries::addressOf(ir::InstanceId instance) {
  Reg& placeholder = placeholders_[instance];
  if (placeholder == nullptr)
    placeholder = LLVMAddGlobal(module_.get(), module_.type(Kind::I8), "");
  return placeholder;
}

void Dictionaries::finish() {
  std::vector<std::pair<Reg, Reg>> replacements;
  for (const auto& [shared, table] : tables_) {
    const std::vector<ir::InstanceId>& instances = mono_.functions[shared].instances;
    for (std::size_t row = 0; row < instances.size(); ++row) {
      if (!placeholders_.contains(instances[row])) continue;
      const std::string name = "dictionary." + mono_.functions[instances[row]].name;
      replacements.emplace_back(placeholders_[instances[row]],
                                module_.addGlobal(name.c_str(), dictionaryImage(table, row),
                                                  kEntrySize, Access::ReadOnly));
    }
  }
  for (const auto& [placeholder, dictionary] : replacements) {
    LLVMReplaceAllUsesWith(placeholder, dictionary);
    LLVMDeleteGlobal(placeholder);
  }
}

DictionaryReader::DictionaryReader(Emitter& e, Dictionaries& dictionaries,
                                   const MonoFunction& shared, Reg dictionary)
    : e_(e),
      shared_(shared),
      table_(dictionaries.tableOf(shared)),
      dictionary_(dictionary),
      areaSizeColumn_(table_.columns.size()),
      areaSizes_(shared.instances.size()),
      area_(e.stackArea(load(areaSizeColumn_, Kind::I64))) {
  table_.columns.emplace_back();
}

DictionaryReader::~DictionaryReader() {
  for (const std::uint64_t size : areaSizes_) {
    table_.columns[areaSizeColumn_].push_back(e_.i64(size));
  }
  if (LLVMGetFirstUse(area_) == nullptr) LLVMInstructionEraseFromParent(area_);
}

std::span<const ir::TypeId> DictionaryReader::concreteTypesOf(ir::TypeId open) {
  std::vector<ir::TypeId>& types = table_.concreteTypes[open];
  if (!types.empty()) return types;
  MonoProgram& mono = e_.unit.mono;
  for (const ir::InstanceId instance : shared_.instances) {
    types.push_back(mono.program.types.substitute(open, mono.table.instances[instance].arguments));
  }
  return types;
}

Reg DictionaryReader::lookUp(ir::TypeId open, const TypeQuery& query) {
  Column column;
  for (const ir::TypeId type : concreteTypesOf(open)) column.push_back(query(type));
  return read(std::move(column));
}

Reg DictionaryReader::read(Column column) {
  Reg first = column.front();
  if (std::ranges::all_of(column, [&](Reg answer) { return answer == first; })) return first;
  const auto [entry, isNew] = table_.positions.try_emplace(column, table_.columns.size());
  if (isNew) table_.columns.push_back(std::move(column));
  return load(entry->second, e_.kindOf(first));
}

Reg DictionaryReader::load(std::size_t position, Kind kind) {
  return e_.loadConstant(kind, e_.offset(dictionary_, position * kEntrySize));
}

Reg DictionaryReader::newSlot(ir::TypeId open) {
  const std::span<const ir::TypeId> types = concreteTypesOf(open);
  std::uint64_t smallest = UINT64_MAX;
  std::uint64_t largest = 0;
  std::uint64_t alignment = 1;
  for (const ir::TypeId type : types) {
    const ir::Layout& layout = e_.layout(type);
    smallest = std::min(smallest, layout.size);
    largest = std::max(largest, layout.size);
    alignment = std::max(alignment, layout.alignment);
  }
  if (largest <= std::max(smallest, kLargestFixedSlot)) return e_.stackSlot(largest, alignment);

  LLVMSetAlignment(area_, std::max<std::uint64_t>(LLVMGetAlignment(area_), alignment));
  Column offsets;
  for (std::size_t row = 0; row < types.size(); ++row) {
    const ir::Layout& layout = e_.layout(types[row]);
    const std::uint64_t offset = alignedTo(areaSizes_[row], layout.alignment);
    offsets.push_back(e_.i64(offset));
    areaSizes_[row] = offset + layout.size;
  }
  return e_.element(area_, read(std::move(offsets)), 1);
}

}  // namespace sprout::codegen
