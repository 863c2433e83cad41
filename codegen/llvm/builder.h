#pragma once

// Writes the instructions of one function.
//
// After a jump, and in a block that nothing jumps to, the position is *dead*: instructions may
// still be asked for, but they are thrown away and jumps do nothing. So callers need no special
// case for code that follows a panic.

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "codegen/llvm/module.h"

namespace sprout::codegen {

using BasicBlock = LLVMBasicBlockRef;

// How likely a condition is to hold.
enum class Odds : std::uint8_t { Even, Likely, Unlikely };

struct Case {
  std::uint64_t value;
  BasicBlock target;
};

// Where several paths meet, each bringing values of the same kinds.
struct Merge {
  BasicBlock block = nullptr;
  std::vector<BasicBlock> sources;
  std::vector<Regs> values;
};

// The head of a loop, and the values that differ from iteration to iteration.
struct Cycle {
  BasicBlock head = nullptr;
  Regs values;
};

// A list argument: a braced list or any contiguous range.
template <class T>
struct ListOf : std::span<const T> {
  using std::span<const T>::span;
  ListOf(std::span<const T> items) : std::span<const T>(items) {}
  ListOf(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
};

class Builder {
 public:
  Builder(Module& module, Reg function, bool willBeOptimised);
  // Completes the function.
  ~Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Module& module() { return module_; }
  Reg function() { return function_; }
  Reg parameter(unsigned index) { return LLVMGetParam(function_, index); }
  Regs parameters();
  Kind kindOf(Reg value) { return module_.kindOf(value); }
  Reg constant(Kind kind, std::uint64_t bits) { return module_.constant(kind, bits); }
  Reg like(Reg model, std::uint64_t bits) { return constant(kindOf(model), bits); }
  Reg i64(std::uint64_t bits) { return constant(Kind::I64, bits); }
  Reg poison(Kind kind) { return LLVMGetPoison(module_.type(kind)); }

  // For debug information.
  BasicBlock block() const { return current_; }
  Reg latestCall() const { return latestCall_; }
  void setLocation(LLVMMetadataRef location) { LLVMSetCurrentDebugLocation2(builder_, location); }

  // Arithmetic.
  Reg binary(LLVMOpcode op, Reg left, Reg right);
  // For a result that is known to fit as a signed number.
  Reg exact(LLVMOpcode op, Reg left, Reg right);
  Reg negateFloat(Reg value);
  Reg invert(Reg value) { return binary(LLVMXor, value, like(value, UINT64_MAX)); }
  Reg compare(LLVMIntPredicate predicate, Reg left, Reg right);
  Reg compare(LLVMRealPredicate predicate, Reg left, Reg right);
  Reg select(Reg condition, Reg then, Reg otherwise);
  // The code generator will not turn it into a jump.
  Reg selectWithoutJump(Reg condition, Reg then, Reg otherwise);
  Reg cast(LLVMOpcode op, Reg value, Kind kind);
  Reg resize(Reg integer, Kind kind, bool isSigned = false);
  // The low bits of `value`, or all of them followed by zeros, as a value of any kind.
  Reg reinterpret(Reg value, Kind kind);

  // Memory.
  Reg stackSlot(std::uint64_t size, std::uint64_t alignment);
  Reg stackSlot(Kind kind);
  // Of a size that is known only at run time. It is taken where this is called.
  Reg stackArea(Reg size);
  Reg offset(Reg address, std::uint64_t bytes);
  Reg element(Reg first, Reg index, std::uint64_t stride);
  Reg load(Kind kind, Reg address, AliasClass alias = {});
  // From memory that never changes.
  Reg loadConstant(Kind kind, Reg address);
  void store(Reg value, Reg address, AliasClass alias = {});
  // Gives the sum.
  Reg addAtomically(Reg value, Reg address);
  void copyBytes(Reg target, Reg source, Reg size, std::uint64_t alignment);
  // Harmless for any word, also one that is no address.
  void prefetch(Reg address);
  // Promises that a loaded integer is at least `low` and below `end`.
  void limitRange(Reg load, std::uint64_t low, std::uint64_t end);
  // Makes LLVM assume that anything may have read and written the memory at `address`.
  void obscure(Reg address);

  // Calls.
  Regs call(Callee callee, ListOf<Reg> arguments);
  Regs intrinsic(std::string_view name, ListOf<Kind> overloads, ListOf<Reg> arguments);

  // Control flow.
  BasicBlock newBlock();
  // No jump to the block may follow.
  void enter(BasicBlock block);
  // For a block whose jumps may be still to come.
  void enterEarly(BasicBlock block);
  bool isDead() const { return current_ == discarded_; }
  void jump(BasicBlock target);
  void branch(Reg condition, BasicBlock then, BasicBlock otherwise, Odds odds = Odds::Even);
  // Without `otherwise`, one of the cases must apply.
  void dispatch(Reg integer, std::span<const Case> cases, BasicBlock otherwise);
  void leave(ListOf<Reg> results);
  void unreachable();

  void jump(Merge& merge, ListOf<Reg> values);
  // Gives no values if no path arrives.
  Regs enter(Merge& merge);
  Cycle beginCycle(ListOf<Reg> first);
  void repeat(const Cycle& cycle, ListOf<Reg> next);

  template <class Then, class Otherwise>
  void either(Reg condition, Odds odds, Then then, Otherwise otherwise) {
    BasicBlock thenBlock = newBlock();
    BasicBlock otherBlock = newBlock();
    BasicBlock done = newBlock();
    branch(condition, thenBlock, otherBlock, odds);
    fill(thenBlock, then, done);
    fill(otherBlock, otherwise, done);
    enter(done);
  }

  template <class Then>
  void when(Reg condition, Odds odds, Then then) {
    BasicBlock thenBlock = newBlock();
    BasicBlock done = newBlock();
    branch(condition, thenBlock, done, odds);
    fill(thenBlock, then, done);
    enter(done);
  }

  // Gives `usual`, unless `condition` holds, which is rare: then the result of `instead()`.
  template <class Instead>
  Reg unless(Reg condition, Reg usual, Instead instead) {
    Merge merge;
    either(
        condition, Odds::Unlikely, [&] { jump(merge, {instead()}); },
        [&] { jump(merge, {usual}); });
    const Regs merged = enter(merge);
    return merged.empty() ? usual : merged[0];
  }

  // Runs `body(i)` for each i from `start` up to `end`, of which there is at least one.
  template <class Body>
  void countFrom(Reg start, Reg end, bool inclusive, Body body) {
    const Cycle cycle = beginCycle({start});
    Reg counter = cycle.values[0];
    body(counter);
    Reg next = exact(LLVMAdd, counter, i64(1));
    when(compare(LLVMIntSLT, inclusive ? counter : next, end), Odds::Even,
         [&] { repeat(cycle, {next}); });
  }

  template <class Body>
  void count(Reg start, Reg end, Body body) {
    when(compare(LLVMIntSLT, start, end), Odds::Even, [&] { countFrom(start, end, false, body); });
  }

  // Writes `body()` into a block that then goes on to `next`.
  template <class Body>
  void fill(BasicBlock block, Body&& body, BasicBlock next) {
    enter(block);
    if (!isDead()) body();
    jump(next);
  }

 private:
  void moveTo(BasicBlock block);
  void annotate(Reg instruction, unsigned kind, ListOf<LLVMMetadataRef> operands);
  Reg inEntryBlock(LLVMTypeRef slotType);

  Module& module_;
  Reg function_;
  bool willBeOptimised_;
  LLVMBuilderRef builder_;
  BasicBlock entry_;
  BasicBlock discarded_;
  Reg latestCall_ = nullptr;
  BasicBlock current_ = nullptr;
};

}  // namespace sprout::codegen
