#include "codegen/parts/merging.h"

#include <algorithm>

#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>

namespace sprout::codegen {
namespace {

// For each definition, a digest of its code and of all the code that it reaches.
std::vector<Digest> deepDigests(const Definitions& definitions) {
  std::vector<Digest> digests(definitions.all.size());
  for (const Component& component : componentsOf(definitions.references)) {
    // Within a cycle, a reference is a position.
    for (std::size_t place = 0; place < component.nodes.size(); ++place)
      digests[component.nodes[place]] = {place, 0};
    DigestBuilder cycle;
    for (const std::uint32_t node : component.nodes) {
      cycle.add(definitions.all[node].code);
      for (const std::uint32_t target : definitions.references[node]) cycle.add(digests[target]);
    }
    const Digest whole = cycle.finish();
    for (const std::uint32_t node : component.nodes)
      digests[node] = DigestBuilder().add(whole).add(digests[node]).finish();
  }
  return digests;
}

// Each access of the function that is kept must be right for the other's types too.
void widenAliasClasses(llvm::Function& kept, llvm::Function& other) {
  constexpr unsigned kAliasClass = llvm::LLVMContext::MD_tbaa;
  for (auto [own, theirs] : llvm::zip(llvm::instructions(kept), llvm::instructions(other))) {
    if (llvm::MDNode* before = own.getMetadata(kAliasClass)) {
      own.setMetadata(kAliasClass,
                      llvm::MDNode::getMostGenericTBAA(before, theirs.getMetadata(kAliasClass)));
    }
  }
}

std::string withoutTypeArguments(const std::string& name) { return name.substr(0, name.find('$')); }

// The first of the group is kept.
void mergeFunctions(Definitions& definitions, std::span<const std::uint32_t> group) {
  Definition& kept = definitions.all[group.front()];
  std::string name = withoutTypeArguments(kept.name);
  HashSet<Digest> covered{kept.aliases};
  for (const std::uint32_t position : group.subspan(1)) {
    const Definition& other = definitions.all[position];
    name = std::min(name, withoutTypeArguments(other.name));
    if (!covered.insert(other.aliases).second) continue;
    widenAliasClasses(*llvm::cast<llvm::Function>(kept.object),
                      *llvm::cast<llvm::Function>(other.object));
  }
  if (covered.size() > 1) definitions.rereadAliases(group.front());
  kept.name = name + "$merged." + kept.code.text().substr(0, 8);
}

// LLVM has numbered the globals in the order in which they were made.
std::string nameOfGlobal(const Definitions& definitions, std::uint32_t global) {
  DigestBuilder digest;
  digest.add(definitions.all[global].code);
  for (const std::uint32_t position : definitions.references[global]) {
    const Definition& target = definitions.all[position];
    digest.add(llvm::isa<llvm::Function>(target.object) ? digestOf(target.name) : target.code);
  }
  return "data." + digest.finish().text().substr(0, 16);
}

}  // namespace

void mergeDuplicates(Definitions& definitions) {
  const std::vector<Digest> digests = deepDigests(definitions);
  HashMap<Digest, std::vector<std::uint32_t>> groups;
  for (std::uint32_t position = 0; position < digests.size(); ++position)
    groups[digests[position]].push_back(position);
  const auto keptFor = [&](std::uint32_t position) { return groups[digests[position]].front(); };

  HashMap<std::string, unsigned> namesakes;
  // The functions come first, and the names of globals are made from theirs.
  for (std::uint32_t position = 0; position < digests.size(); ++position) {
    Definition& definition = definitions.all[position];
    definitions.positions[definition.object] = keptFor(position);
    if (keptFor(position) != position) continue;
    for (std::uint32_t& target : definitions.references[position]) target = keptFor(target);
    if (!llvm::isa<llvm::Function>(definition.object)) {
      definition.name = nameOfGlobal(definitions, position);
    } else if (const auto& group = groups[digests[position]]; group.size() > 1) {
      mergeFunctions(definitions, group);
    }
    if (const unsigned earlier = namesakes[definition.name]++; earlier != 0)
      definition.name += '#' + std::to_string(earlier);
  }
}

}  // namespace sprout::codegen
