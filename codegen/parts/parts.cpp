#include "codegen/parts/parts.h"

#include <algorithm>
#include <mutex>

#include "codegen/llvm/machine.h"
#include "codegen/parts/extraction.h"
#include "codegen/parts/merging.h"

namespace sprout::codegen {
namespace {

// A smaller program builds in a second or two anyway, and runs a little faster as a whole.
constexpr std::size_t kFewestParts = 6;

std::string compilePart(std::string_view bitcode, const std::string& cpu, unsigned level) {
  Module module(bitcode);
  Bisect unlimited(std::nullopt);
  const CallSites calls;
  Machine machine(module, cpu, level, unlimited, &calls);
  machine.optimise();
  return machine.generate(LLVMObjectFile);
}

}  // namespace

bool isWorthSplitting(const Module& module, const PartOptions& options) {
  std::size_t size = 0;
  return std::ranges::any_of(module.functions(), [&](Reg function) {
    return (size += instructionCount(function)) >= kFewestParts * options.size;
  });
}

std::vector<std::string> compileInParts(const Module& module, const PartTarget& target,
                                        const PartOptions& options) {
  Definitions definitions(module, options);
  mergeDuplicates(definitions);
  std::vector<ModulePart> parts = planParts(definitions, options.size, target.level > 0);
  // With the longest first, no thread is left to work alone for long.
  std::ranges::stable_sort(parts, std::greater(), [](const ModulePart& part) {
    return std::pair(part.isOptimised, part.size);
  });

  std::vector<std::string> objects(parts.size());
  std::mutex wholeInUse;
  options.forEach(parts.size(), [&](std::size_t index) {
    const ModulePart& part = parts[index];
    const unsigned level = part.isOptimised ? target.level : 0;
    const Digest key =
        DigestBuilder().add(target.description).add(level).add(part.digest(definitions)).finish();
    objects[index] = options.remember(key, [&] {
      std::unique_lock lock(wholeInUse);
      const std::string bitcode = extractPart(module, definitions, part);
      lock.unlock();
      return compilePart(bitcode, target.cpu, level);
    });
  });
  return objects;
}

}  // namespace sprout::codegen
