#pragma once

// A thin, typed layer over LLVM's C API, whose header compiles many times faster than the C++ ones.
// Sprout lays out its own data, so LLVM sees only scalars, pointers and byte offsets.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <llvm-c/Core.h>

#include "frontend/base/support/small_vector.h"

namespace sprout::codegen {

// The result of an instruction, a parameter or a constant.
using Reg = LLVMValueRef;
using Regs = SmallVector<Reg>;

enum class Kind : std::uint8_t { I1, I8, I16, I32, I64, I128, F32, F64, Pointer };

constexpr unsigned bytesOf(Kind kind) {
  constexpr std::uint8_t kBytes[] = {1, 1, 2, 4, 8, 16, 4, 8, 8};
  return kBytes[static_cast<std::size_t>(kind)];
}

constexpr Kind integerOfBytes(unsigned bytes) {
  return bytes == 1 ? Kind::I8 : bytes == 2 ? Kind::I16 : bytes == 4 ? Kind::I32 : Kind::I64;
}

struct Signature {
  std::vector<Kind> parameters;
  std::vector<Kind> results;
};

struct Callee {
  Reg function = nullptr;
  LLVMTypeRef type = nullptr;
};

// Accesses of two classes never overlap, unless one class is the other's parent. The default class
// may overlap anything.
struct AliasClass {
  LLVMMetadataRef node = nullptr;
  Reg tag = nullptr;
};

// The contents of a global: bytes, with addresses of other globals at some offsets.
struct Image {
  struct Pointer {
    std::uint64_t offset;
    Reg target;  // If null, the pointer is to the byte of this image at `ownOffset`.
    std::uint64_t ownOffset = 0;
  };
  std::string bytes;
  std::vector<Pointer> pointers;

  void write(std::uint64_t offset, unsigned width, std::uint64_t bits);
};

enum class Linkage : std::uint8_t { Internal, External };
enum class Access : std::uint8_t { ReadOnly, Writable, PerThread };

// One LLVM module, with a context of its own.
class Module {
 public:
  Module();
  explicit Module(std::string_view bitcode);
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  LLVMModuleRef get() const { return module_; }
  LLVMContextRef context() const { return context_; }

  LLVMTypeRef type(Kind kind) const { return types_[static_cast<std::size_t>(kind)]; }
  LLVMTypeRef type(const Signature& signature) const;
  Kind kindOf(Reg value) const;
  // The constant of any kind that has these bits.
  Reg constant(Kind kind, std::uint64_t bits) const;

  std::vector<Reg> functions() const;
  Callee addFunction(const std::string& name, const Signature& signature, Linkage linkage);
  Callee intrinsic(std::string_view name, std::span<const Kind> overloads);
  Reg addGlobal(const char* name, Image image, std::uint64_t alignment, Access access);
  Reg externalGlobal(const char* name, std::uint64_t size, Access access);

  // By the names in LLVM's language reference.
  void addAttribute(Reg function, std::string_view name, std::uint64_t value = 0);
  void addAttribute(Reg function, std::string_view name, std::string_view value);
  void addParameterAttribute(Reg function, unsigned parameter, std::string_view name,
                             std::uint64_t value = 0);
  void addResultAttribute(Reg function, std::string_view name);
  void leaveUnoptimised(Reg function);

  AliasClass addAliasClass(std::string_view name, AliasClass parent = {});

  // Throws an InternalError if LLVM's verifier objects.
  void verify() const;
  std::string text() const;

 private:
  LLVMAttributeRef attribute(std::string_view name, std::uint64_t value) const;

  LLVMContextRef context_;
  LLVMModuleRef module_;
  std::array<LLVMTypeRef, static_cast<std::size_t>(Kind::Pointer) + 1> types_;
};

// The value of an integer constant, sign-extended.
std::optional<std::int64_t> knownInteger(Reg value);

unsigned attributeKind(std::string_view name);
bool isLeftUnoptimised(Reg function);
// Whether each use of a function is a call from one that is left unoptimised.
bool servesOnlyUnoptimised(Reg function);
std::size_t instructionCount(Reg function);

// Copies and frees a string that the C API has made.
std::string takeMessage(char* message);

}  // namespace sprout::codegen
