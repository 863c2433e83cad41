#include "codegen/parts/definitions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "frontend/base/support/internal_error.h"

namespace sprout::codegen {
namespace {

// The data layout would tell too, but it keeps a cache that threads cannot share.
std::size_t bytesIn(const llvm::Type& type) {
  if (type.isArrayTy()) return type.getArrayNumElements() * bytesIn(*type.getArrayElementType());
  if (!type.isStructTy()) return type.isPointerTy() ? bytesOf(Kind::Pointer) : 1;
  std::size_t bytes = 0;
  for (const llvm::Type* part : type.subtypes()) bytes += bytesIn(*part);
  return bytes;
}

class DefinitionReader {
 public:
  explicit DefinitionReader(Definitions& definitions) : definitions_(definitions) {}

  void read(std::uint32_t position) {
    Definition& definition = definitions_.all[position];
    code_ = aliases_ = {};
    numbers_.clear();
    references_.clear();
    definition.header = headerOf(*definition.object);
    code_.add(definition.header);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(definition.object)) {
      definition.size = addBody(*function);
    } else {
      definition.size = addContents(*llvm::cast<llvm::GlobalVariable>(definition.object));
    }
    definition.code = code_.finish();
    definition.aliases = aliases_.finish();
  }

  const std::vector<std::uint32_t>& references() const { return references_; }

 private:
  // LLVM keeps one object for each type, attribute list and metadata node, so each is read once.
  std::uint64_t once(const void* key, const auto& digest) {
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    const std::uint64_t number = digest().low;
    return known_[key] = number;
  }

  std::uint64_t printed(const void* key, const auto& printable) {
    return once(key, [&] {
      std::string text;
      llvm::raw_string_ostream stream(text);
      printable.print(stream);
      return digestOf(text);
    });
  }

  std::uint64_t of(const llvm::Type* type) {
    return type->isIntegerTy()   ? type->getIntegerBitWidth()
           : type->isPointerTy() ? 0
                                 : printed(type, *type);
  }

  std::uint64_t of(const llvm::AttributeList& list) {
    return list.isEmpty() ? 0 : printed(list.getRawPointer(), list);
  }

  std::uint64_t of(const llvm::Metadata* metadata) {
    return once(metadata, [&] {
      if (const auto* text = llvm::dyn_cast<llvm::MDString>(metadata))
        return digestOf(text->getString());
      DigestBuilder digest;
      if (const auto* constant = llvm::dyn_cast<llvm::ConstantAsMetadata>(metadata))
        return digest.add(printed(constant->getValue(), *constant->getValue())).finish();
      if (!llvm::isa<llvm::MDTuple>(metadata)) internalError("cannot hash this metadata");
      for (const llvm::MDOperand& part : llvm::cast<llvm::MDTuple>(metadata)->operands())
        digest.add(part == nullptr || part == metadata ? 0 : of(part.get()));
      return digest.finish();
    });
  }

  Digest headerOf(const llvm::GlobalObject& object) {
    DigestBuilder header;
    header.add(of(object.getValueType())).add(object.getAlign().valueOrOne().value());
    header.add(object.getThreadLocalMode()).add(object.getVisibility());
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&object)) {
      header.add(of(function->getAttributes())).add(function->getCallingConv());
      return header.add(function->getSubprogram() != nullptr).finish();
    }
    return header.add(llvm::cast<llvm::GlobalVariable>(object).isConstant()).finish();
  }

  std::size_t addContents(const llvm::GlobalVariable& global) {
    // Static objects of the same bytes can be one, but variables, which start as zeros, cannot.
    if (!global.isConstant() && global.getInitializer()->isNullValue()) code_.add(global.getName());
    addValue(*global.getInitializer());
    return bytesIn(*global.getValueType()) / bytesOf(Kind::Pointer);
  }

  std::size_t addBody(const llvm::Function& function) {
    std::size_t size = 0;
    for (const llvm::BasicBlock& block : function) {
      addValue(block);
      for (const llvm::Instruction& instruction : block) {
        addInstruction(instruction);
        ++size;
      }
    }
    return size;
  }

  void addInstruction(const llvm::Instruction& instruction) {
    addValue(instruction);
    code_.add(of(instruction.getType())).add(instruction.getRawSubclassOptionalData());
    addOperands(instruction);
    addSettings(instruction);
    code_.add(instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() + 1 : 0);
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
    instruction.getAllMetadataOtherThanDebugLoc(attached);
    std::uint64_t aliasClass = 0;
    for (const auto& [kind, node] : attached) {
      if (kind == llvm::LLVMContext::MD_tbaa) {
        aliasClass = of(node);
      } else {
        code_.add(kind + 1).add(of(node));
      }
    }
    code_.add(0);
    aliases_.add(aliasClass);
  }

  void addOperands(const llvm::User& user) {
    code_.add(user.getNumOperands());
    for (const llvm::Value* operand : user.operand_values()) addValue(*operand);
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&user))
      code_.add(of(address->getSourceElementType()));
  }

  void addAccess(const auto& access) {
    code_.add(access.getAlign().value()).add(access.isVolatile());
    code_.add(static_cast<unsigned>(access.getOrdering()));
  }

  // What an instruction holds besides its operands.
  void addSettings(const llvm::Instruction& instruction) {
    using llvm::cast;
    switch (instruction.getOpcode()) {
      case llvm::Instruction::Load: return addAccess(cast<llvm::LoadInst>(instruction));
      case llvm::Instruction::Store: return addAccess(cast<llvm::StoreInst>(instruction));
      case llvm::Instruction::AtomicRMW:
        code_.add(cast<llvm::AtomicRMWInst>(instruction).getOperation());
        return addAccess(cast<llvm::AtomicRMWInst>(instruction));
      case llvm::Instruction::Alloca:
        code_.add(of(cast<llvm::AllocaInst>(instruction).getAllocatedType()));
        code_.add(cast<llvm::AllocaInst>(instruction).getAlign().value());
        return;
      case llvm::Instruction::ICmp:
      case llvm::Instruction::FCmp:
        code_.add(cast<llvm::CmpInst>(instruction).getPredicate());
        return;
      case llvm::Instruction::Call: {
        const auto& call = cast<llvm::CallInst>(instruction);
        code_.add(of(call.getFunctionType())).add(of(call.getAttributes()));
        code_.add(call.getCallingConv()).add(call.getTailCallKind());
        return;
      }
      case llvm::Instruction::PHI:
        for (const llvm::BasicBlock* block : cast<llvm::PHINode>(instruction).blocks())
          addValue(*block);
        return;
      case llvm::Instruction::ExtractValue:
        for (const unsigned index : cast<llvm::ExtractValueInst>(instruction).indices())
          code_.add(index);
        return;
      case llvm::Instruction::InsertValue:
        for (const unsigned index : cast<llvm::InsertValueInst>(instruction).indices())
          code_.add(index);
        return;
      case llvm::Instruction::GetElementPtr:
      case llvm::Instruction::Select:
      case llvm::Instruction::Freeze:
      case llvm::Instruction::Br:
      case llvm::Instruction::Switch:
      case llvm::Instruction::Ret:
      case llvm::Instruction::Unreachable: return;
      default:
        if (instruction.isBinaryOp() || instruction.isUnaryOp() || instruction.isCast()) return;
        internalError("cannot hash the instruction `{}`", instruction.getOpcodeName());
    }
  }

  // The id of a value tells its kind, and the opcode of an instruction.
  void addValue(const llvm::Value& value) {
    code_.add(value.getValueID());
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value)) {
      code_.add(argument->getArgNo());
    } else if (llvm::isa<llvm::Instruction, llvm::BasicBlock>(value)) {
      code_.add(numbers_.try_emplace(&value, numbers_.size()).first->second);
    } else if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&value)) {
      addReference(*object);
    } else {
      addConstant(value);
    }
  }

  void addReference(const llvm::GlobalObject& object) {
    const auto [entry, isNew] = numbers_.try_emplace(&object, numbers_.size());
    code_.add(entry->second);
    if (!isNew) return;
    if (object.isDeclaration()) {
      code_.add(object.getName()).add(once(&object, [&] { return headerOf(object); }));
    } else {
      code_.add("");
      references_.push_back(definitions_.positions.at(&object));
    }
  }

  void addConstant(const llvm::Value& value) {
    code_.add(of(value.getType()));
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
      const llvm::APInt& bits = integer->getValue();
      for (const std::uint64_t word : std::span(bits.getRawData(), bits.getNumWords()))
        code_.add(word);
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
      code_.add(real->getValueAPF().bitcastToAPInt().getZExtValue());
    } else if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
      code_.add(data->getRawDataValues());
    } else if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value)) {
      code_.add(expression->getOpcode()).add(expression->getRawSubclassOptionalData());
      addOperands(*expression);
    } else if (const auto* aggregate = llvm::dyn_cast<llvm::ConstantAggregate>(&value)) {
      addOperands(*aggregate);
    } else if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(&value)) {
      code_.add(printed(assembly, *assembly));
    } else if (!llvm::isa<llvm::ConstantData>(value)) {
      internalError("cannot hash a value of kind {}", value.getValueID());
    }
  }

  Definitions& definitions_;
  llvm::DenseMap<const void*, std::uint64_t> known_;

  // For the definition that is being read.
  DigestBuilder code_;
  DigestBuilder aliases_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
  std::vector<std::uint32_t> references_;
};

}  // namespace

Definitions::Definitions(const Module& module, const PartOptions& options) {
  for (llvm::GlobalObject& object : llvm::unwrap(module.get())->global_objects()) {
    if (object.isDeclaration()) continue;
    positions.emplace(&object, all.size());
    all.push_back({&object, object.getName().str()});
  }
  references.resize(all.size());
  // Reading changes nothing in LLVM's context, so threads may share it.
  constexpr std::size_t kBatch = 512;
  options.forEach(all.size() / kBatch + 1, [&](std::size_t batch) {
    DefinitionReader reader(*this);
    for (std::size_t at = batch * kBatch; at < std::min((batch + 1) * kBatch, all.size()); ++at) {
      reader.read(at);
      references[at] = reader.references();
    }
  });
}

void Definitions::rereadAliases(std::uint32_t function) { DefinitionReader(*this).read(function); }

}  // namespace sprout::codegen
