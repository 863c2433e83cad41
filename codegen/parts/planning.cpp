#include "codegen/parts/planning.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <ranges>

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

namespace sprout::codegen {
namespace {

// Each part is an open file while the linker runs.
constexpr std::size_t kMostPartsOfKind = 256;
// Code that is not optimised is about this much quicker to compile.
constexpr std::size_t kUnoptimisedSpeed = 8;
// LLVM inlines no larger function unless it is told to, and less still into a callee.
constexpr std::size_t kLargestCopy = 120;

class Planner {
 public:
  Planner(const Definitions& definitions, std::size_t partSize, bool optimises)
      : all_(definitions.all),
        references_(definitions.references),
        partSize_(partSize),
        optimises_(optimises),
        users_(all_.size()),
        partOf_(all_.size()) {}

  std::vector<ModulePart> plan() {
    users_[std::ranges::find(all_, "main", &Definition::name) - all_.begin()].areSeveral = true;
    const std::vector<Component> components = componentsOf(references_);
    for (const Component& component : components | std::views::reverse) place(component.nodes);
    distribute(true);
    distribute(false);
    for (ModulePart& part : parts_) {
      if (part.isOptimised) addCopies(part);
    }
    markExports();
    std::erase_if(parts_, [](const ModulePart& part) { return part.members.empty(); });
    return std::move(parts_);
  }

 private:
  using Role = ModulePart::Role;

  struct Cluster {
    bool isOptimised;
    std::vector<std::uint32_t> members;
    std::size_t size = 0;
  };
  struct Users {
    std::optional<std::size_t> cluster;
    bool areSeveral = false;

    void add(const Users& others) {
      areSeveral |= others.areSeveral || (cluster && others.cluster && cluster != others.cluster);
      if (!cluster) cluster = others.cluster;
    }
  };

  const llvm::Function* functionAt(std::uint32_t position) const {
    return llvm::dyn_cast<llvm::Function>(all_[position].object);
  }
  bool isOptimised(std::uint32_t position) const {
    return optimises_ && functionAt(position) != nullptr && !functionAt(position)->hasOptNone();
  }

  // The users of a cycle, or of one definition, have all been placed by now.
  void place(const std::vector<std::uint32_t>& cycle) {
    Users users;
    std::size_t size = 0;
    for (const std::uint32_t position : cycle) {
      users.add(users_[position]);
      size += all_[position].size;
    }
    if (!users.cluster && !users.areSeveral) return;
    std::optional<std::size_t> homes[2];  // By whether they are optimised.
    if (!users.areSeveral && clusters_[*users.cluster].size + size <= 2 * partSize_)
      homes[clusters_[*users.cluster].isOptimised] = users.cluster;
    for (const std::uint32_t position : cycle) {
      const bool optimised = functionAt(position) != nullptr ? isOptimised(position) : !!homes[1];
      std::optional<std::size_t>& home = homes[optimised];
      if (!home) {
        home = clusters_.size();
        clusters_.push_back({optimised});
      }
      clusters_[*home].members.push_back(position);
      clusters_[*home].size += all_[position].size;
      for (const std::uint32_t target : references_[position]) users_[target].add({home});
    }
  }

  // The number of parts changes only when the program doubles or halves.
  void distribute(bool optimised) {
    std::size_t total = 0;
    for (const Cluster& cluster : clusters_)
      total += cluster.isOptimised == optimised ? cluster.size : 0;
    const std::size_t wanted = total / (partSize_ * (optimised ? 1 : kUnoptimisedSpeed));
    const std::size_t count = std::min(std::bit_ceil(wanted), kMostPartsOfKind);
    const std::size_t first = parts_.size();
    parts_.resize(first + count, {.isOptimised = optimised});
    for (const Cluster& cluster : clusters_) {
      if (cluster.isOptimised != optimised) continue;
      const std::size_t part = first + digestOf(all_[cluster.members.front()].name).low % count;
      parts_[part].size += cluster.size;
      for (const std::uint32_t position : cluster.members) {
        parts_[part].members[all_[position].name] = {position, Role::Private};
        partOf_[position] = part;
      }
    }
  }

  bool isWorthCopying(std::uint32_t position, std::size_t limit) const {
    const llvm::Function* function = functionAt(position);
    if (function == nullptr) {
      return llvm::cast<llvm::GlobalVariable>(all_[position].object)->isConstant() &&
             all_[position].size <= limit;
    }
    return function->hasFnAttribute(llvm::Attribute::AlwaysInline) ||
           (!function->hasFnAttribute(llvm::Attribute::NoInline) && all_[position].size <= limit);
  }

  void addCopies(ModulePart& part) const {
    std::vector<std::uint32_t> users;
    users.reserve(part.members.size());
    for (const auto& [name, member] : part.members) users.push_back(member.definition);
    for (std::size_t limit = kLargestCopy; !users.empty(); limit = limit * 2 / 3) {
      for (const std::uint32_t user : std::exchange(users, {})) {
        for (const std::uint32_t target : references_[user]) {
          if (isWorthCopying(target, limit) &&
              part.members.try_emplace(all_[target].name, target, Role::Copy).second)
            users.push_back(target);
        }
      }
    }
  }

  void markExports() {
    for (std::size_t user = 0; user < parts_.size(); ++user) {
      for (auto& [name, member] : parts_[user].members) {
        if (name == "main") member.role = Role::Exported;
        for (const std::uint32_t target : references_[member.definition]) {
          if (partOf_[target] != user)
            parts_[partOf_[target]].members.at(all_[target].name).role = Role::Exported;
        }
      }
    }
  }

  const std::vector<Definition>& all_;
  const Graph& references_;
  std::size_t partSize_;
  bool optimises_;
  std::vector<Users> users_;
  std::vector<Cluster> clusters_;
  std::vector<ModulePart> parts_;
  std::vector<std::size_t> partOf_;
};

}  // namespace

Digest ModulePart::digest(const Definitions& definitions) const {
  DigestBuilder digest;
  digest.add(isOptimised);
  for (const auto& [name, member] : members) {
    const Definition& definition = definitions.all[member.definition];
    digest.add(name).add(static_cast<unsigned>(member.role));
    digest.add(definition.code).add(definition.aliases);
    for (const std::uint32_t target : definitions.references[member.definition])
      digest.add(definitions.all[target].name).add(definitions.all[target].header);
  }
  return digest.finish();
}

std::vector<ModulePart> planParts(const Definitions& definitions, std::size_t partSize,
                                  bool optimises) {
  return Planner(definitions, partSize, optimises).plan();
}

}  // namespace sprout::codegen
