#include "codegen/llvm/module.h"

#include <algorithm>
#include <cstring>

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>

#include "frontend/base/support/internal_error.h"

namespace sprout::codegen {
namespace {

// A value of LLVM's attribute `uwtable`.
constexpr std::uint64_t kAsynchronousUnwindTables = 2;

void setAccess(Reg global, Access access) {
  LLVMSetGlobalConstant(global, access == Access::ReadOnly);
  if (access == Access::PerThread) LLVMSetThreadLocalMode(global, LLVMLocalExecTLSModel);
}

}  // namespace

void Image::write(std::uint64_t offset, unsigned width, std::uint64_t bits) {
  std::memcpy(&bytes[offset], &bits, width);
}

Module::Module()
    : context_(LLVMContextCreate()),
      module_(LLVMModuleCreateWithNameInContext("sprout", context_)),
      types_{LLVMInt1TypeInContext(context_),      LLVMInt8TypeInContext(context_),
             LLVMInt16TypeInContext(context_),     LLVMInt32TypeInContext(context_),
             LLVMInt64TypeInContext(context_),     LLVMInt128TypeInContext(context_),
             LLVMFloatTypeInContext(context_),     LLVMDoubleTypeInContext(context_),
             LLVMPointerTypeInContext(context_, 0)} {
  LLVMContextSetDiscardValueNames(context_, 1);
}

Module::Module(std::string_view bitcode) : Module() {
  LLVMDisposeModule(module_);
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "sprout", 0);
  const bool failed = LLVMParseBitcodeInContext2(context_, buffer, &module_) != 0;
  LLVMDisposeMemoryBuffer(buffer);
  if (failed) internalError("LLVM cannot read its own bitcode");
}

Module::~Module() { LLVMContextDispose(context_); }

LLVMTypeRef Module::type(const Signature& signature) const {
  SmallVector<LLVMTypeRef> parameters;
  SmallVector<LLVMTypeRef> results;
  for (const Kind kind : signature.parameters) parameters.add(type(kind));
  for (const Kind kind : signature.results) results.add(type(kind));
  LLVMTypeRef result = results.empty() ? LLVMVoidTypeInContext(context_) : results[0];
  if (results.size() > 1) {
    result = LLVMStructTypeInContext(context_, results.begin(), results.size(), 0);
  }
  return LLVMFunctionType(result, parameters.begin(), parameters.size(), 0);
}

Kind Module::kindOf(Reg value) const {
  return static_cast<Kind>(std::ranges::find(types_, LLVMTypeOf(value)) - types_.begin());
}

Reg Module::constant(Kind kind, std::uint64_t bits) const {
  if (kind < Kind::F32) return LLVMConstInt(type(kind), bits, 0);
  Reg integer = constant(integerOfBytes(bytesOf(kind)), bits);
  return kind == Kind::Pointer ? LLVMConstIntToPtr(integer, type(kind))
                               : LLVMConstBitCast(integer, type(kind));
}

std::vector<Reg> Module::functions() const {
  std::vector<Reg> all;
  for (Reg at = LLVMGetFirstFunction(module_); at != nullptr; at = LLVMGetNextFunction(at)) {
    all.push_back(at);
  }
  return all;
}

Callee Module::addFunction(const std::string& name, const Signature& signature, Linkage linkage) {
  LLVMTypeRef functionType = type(signature);
  Reg function = LLVMAddFunction(module_, name.c_str(), functionType);
  if (linkage == Linkage::Internal) LLVMSetLinkage(function, LLVMInternalLinkage);
  addAttribute(function, "nounwind");
  // Profilers, debuggers and C's `backtrace` walk the stack by these tables.
  addAttribute(function, "uwtable", kAsynchronousUnwindTables);
  return {function, functionType};
}

Callee Module::intrinsic(std::string_view name, std::span<const Kind> overloads) {
  SmallVector<LLVMTypeRef> types;
  for (const Kind kind : overloads) types.add(type(kind));
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  Reg function = LLVMGetIntrinsicDeclaration(module_, id, types.begin(), types.size());
  return {function, LLVMGlobalGetValueType(function)};
}

Reg Module::addGlobal(const char* name, Image image, std::uint64_t alignment, Access access) {
  std::ranges::sort(image.pointers, {}, &Image::Pointer::offset);
  std::vector<Reg> pieces;
  std::uint64_t done = 0;
  const auto addBytesUpTo = [&](std::uint64_t end) {
    if (end == done) return;
    pieces.push_back(LLVMConstStringInContext2(context_, &image.bytes[done], end - done, 1));
  };
  std::vector<std::pair<std::size_t, std::uint64_t>> ownPointers;
  for (const Image::Pointer& pointer : image.pointers) {
    addBytesUpTo(pointer.offset);
    if (pointer.target == nullptr) ownPointers.emplace_back(pieces.size(), pointer.ownOffset);
    pieces.push_back(pointer.target != nullptr ? pointer.target
                                               : LLVMConstNull(type(Kind::Pointer)));
    done = pointer.offset + bytesOf(Kind::Pointer);
  }
  addBytesUpTo(image.bytes.size());

  Reg contents = LLVMConstStructInContext(context_, pieces.data(), pieces.size(), 1);
  Reg global = LLVMAddGlobal(module_, LLVMTypeOf(contents), name);
  for (const auto& [piece, offset] : ownPointers) {
    Reg bytes = constant(Kind::I64, offset);
    pieces[piece] = LLVMConstGEP2(type(Kind::I8), global, &bytes, 1);
    contents = LLVMConstStructInContext(context_, pieces.data(), pieces.size(), 1);
  }
  LLVMSetInitializer(global, contents);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, alignment);
  setAccess(global, access);
  return global;
}

Reg Module::externalGlobal(const char* name, std::uint64_t size, Access access) {
  if (Reg known = LLVMGetNamedGlobal(module_, name)) return known;
  Reg global = LLVMAddGlobal(module_, LLVMArrayType2(type(Kind::I8), size), name);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  LLVMSetAlignment(global, bytesOf(Kind::Pointer));
  setAccess(global, access);
  return global;
}

LLVMAttributeRef Module::attribute(std::string_view name, std::uint64_t value) const {
  return LLVMCreateEnumAttribute(context_, attributeKind(name), value);
}

void Module::addAttribute(Reg function, std::string_view name, std::uint64_t value) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute(name, value));
}

void Module::addAttribute(Reg function, std::string_view name, std::string_view value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context_, name.data(), name.size(), value.data(), value.size()));
}

void Module::addParameterAttribute(Reg function, unsigned parameter, std::string_view name,
                                   std::uint64_t value) {
  LLVMAddAttributeAtIndex(function, parameter + 1, attribute(name, value));
}

void Module::addResultAttribute(Reg function, std::string_view name) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, attribute(name, 0));
}

void Module::leaveUnoptimised(Reg function) {
  addAttribute(function, "noinline");
  addAttribute(function, "optnone");
}

AliasClass Module::addAliasClass(std::string_view name, AliasClass parent) {
  const auto text = [&](std::string_view words) {
    return LLVMMDStringInContext2(context_, words.data(), words.size());
  };
  if (parent.node == nullptr) {
    LLVMMetadataRef root = text("memory");
    parent.node = LLVMMDNodeInContext2(context_, &root, 1);
  }
  LLVMMetadataRef zero = LLVMValueAsMetadata(constant(Kind::I64, 0));
  LLVMMetadataRef description[] = {text(name), parent.node, zero};
  LLVMMetadataRef node = LLVMMDNodeInContext2(context_, description, 3);
  LLVMMetadataRef access[] = {node, node, zero};
  return {node, LLVMMetadataAsValue(context_, LLVMMDNodeInContext2(context_, access, 3))};
}

void Module::verify() const {
  char* message = nullptr;
  const bool broken = LLVMVerifyModule(module_, LLVMReturnStatusAction, &message) != 0;
  const std::string complaint = takeMessage(message);
  if (broken) internalError("LLVM's verifier rejects the module: {}", complaint);
}

std::string Module::text() const { return takeMessage(LLVMPrintModuleToString(module_)); }

std::optional<std::int64_t> knownInteger(Reg value) {
  if (LLVMIsAConstantInt(value) == nullptr) return std::nullopt;
  return LLVMConstIntGetSExtValue(value);
}

unsigned attributeKind(std::string_view name) {
  return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

bool isLeftUnoptimised(Reg function) {
  static const unsigned kind = attributeKind("optnone");
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != nullptr;
}

bool servesOnlyUnoptimised(Reg function) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use != nullptr; use = LLVMGetNextUse(use)) {
    Reg user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) == nullptr) return false;
    if (!isLeftUnoptimised(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)))) return false;
  }
  return true;
}

std::size_t instructionCount(Reg function) {
  std::size_t count = 0;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block != nullptr;
       block = LLVMGetNextBasicBlock(block)) {
    for (Reg at = LLVMGetFirstInstruction(block); at != nullptr; at = LLVMGetNextInstruction(at)) {
      ++count;
    }
  }
  return count;
}

std::string takeMessage(char* message) {
  std::string text = message != nullptr ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

}  // namespace sprout::codegen
