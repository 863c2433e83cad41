#include "codegen/match/decision_graph.h"

#include <algorithm>
#include <map>
#include <optional>

#include "codegen/match/demands.h"
#include "frontend/ir/walk.h"

namespace sprout::codegen::match {
namespace {

// The work that a tree may cost: this much, and so much more for each node of its patterns.
constexpr std::int64_t kBaseBudget = 2000;
constexpr std::int64_t kBudgetPerPattern = 24;

// One way in which an arm may still match.
struct Row {
  std::uint32_t arm;
  std::vector<Demand> demands;
  std::vector<Choose> choices;
};
using Rows = std::vector<Row>;

struct RowsKey {
  std::vector<std::uintptr_t> words;

  explicit RowsKey(const Rows& rows) {
    for (const Row& row : rows) {
      words.insert(words.end(), {row.arm, row.demands.size(), row.choices.size()});
      for (const Demand& demand : row.demands) add(demand.pattern, demand.path.index);
      for (const Choose& choose : row.choices) add(choose.choice, choose.alternative);
    }
  }
  void add(const ir::Pattern* pattern, std::uint32_t number) {
    words.insert(words.end(), {reinterpret_cast<std::uintptr_t>(pattern), number});
  }
  bool operator==(const RowsKey&) const = default;
  std::size_t hash() const {
    std::uint64_t hash = 1;
    for (const std::uintptr_t word : words) hash = mixHash(hash, word);
    return hash;
  }
};

std::int64_t nodesIn(const ir::Pattern& pattern) {
  std::int64_t count = 1;
  ir::forEachChild(pattern, [&](const ir::Pattern* part) { count += nodesIn(*part); });
  return count;
}

// Builds one decision tree for some of the arms, unless the budget runs out.
class TreeBuilder {
 public:
  TreeBuilder(Demands& demands, DecisionGraph& graph, std::span<const ir::Arm> arms, NodeId failure)
      : demands_(demands), graph_(graph), arms_(arms), failure_(failure) {}

  std::optional<NodeId> run(std::uint32_t first, std::uint32_t end) {
    Rows rows;
    for (std::uint32_t arm = first; arm < end; ++arm) {
      demands_.addWhole(*arms_[arm].pattern, rows.emplace_back(arm).demands);
      budget_ += kBudgetPerPattern * nodesIn(*arms_[arm].pattern);
    }
    const NodeId root = build(std::move(rows));
    return budget_ < 0 ? std::nullopt : std::optional(root);
  }

 private:
  NodeId build(Rows rows) {
    const auto certain = std::ranges::find_if(rows, [&](const Row& row) { return isCertain(row); });
    if (certain != rows.end()) rows.erase(certain + 1, rows.end());
    if (rows.empty() || budget_ < 0) return failure_;
    RowsKey key(rows);
    if (const auto known = built_.find(key); known != built_.end()) return known->second;
    const NodeId node = rows[0].demands.empty() ? accept(std::move(rows)) : branch(rows);
    built_.emplace(std::move(key), node);
    return node;
  }

  bool isCertain(const Row& row) const {
    return row.demands.empty() && arms_[row.arm].guard == nullptr;
  }

  NodeId accept(Rows rows) {
    Row first = std::move(rows[0]);
    rows.erase(rows.begin());
    budget_ -= std::ssize(rows);
    NodeId node = graph_.nodes.add(Accept{first.arm, build(std::move(rows))});
    for (Choose& choose : first.choices) {
      choose.next = node;
      node = graph_.nodes.add(choose);
    }
    return node;
  }

  static const Demand* demandAt(const Row& row, PathId path) {
    const auto found = std::ranges::find(row.demands, path, &Demand::path);
    return found != row.demands.end() ? &*found : nullptr;
  }

  // The row with one demand replaced by those that `fill` adds.
  template <class Fill>
  Row replacing(const Row& row, const Demand* met, Fill fill) {
    Row changed{row.arm, {row.demands.data(), met}, row.choices};
    fill(changed.demands);
    changed.demands.insert(changed.demands.end(), met + 1, row.demands.data() + row.demands.size());
    budget_ -= 1 + std::ssize(changed.demands);
    return changed;
  }

  void addAlternatives(const Row& row, PathId path, Rows& out) {
    const Demand* demand = demandAt(row, path);
    if (demand == nullptr || !demand->isChoice()) return out.push_back(row);
    const ir::PatternList alternatives = demand->pattern->as<ir::OrPattern>()->alternatives;
    const bool isNoted = bindsAnything(*demand->pattern);
    for (std::uint32_t i = 0; i < alternatives.size() && budget_ >= 0; ++i) {
      Row one = replacing(row, demand, [&](auto& to) { demands_.add(path, *alternatives[i], to); });
      if (isNoted) one.choices.push_back({demand->pattern, i});
      addAlternatives(one, path, out);
    }
  }

  // Tests what the first row needs first.
  NodeId branch(const Rows& rows) {
    const Demand lead = rows[0].demands[0];
    const auto choosesHere = [&](const Row& row) {
      const Demand* demand = demandAt(row, lead.path);
      return demand != nullptr && demand->isChoice();
    };
    if (std::ranges::any_of(rows, choosesHere)) {
      Rows expanded;
      for (const Row& row : rows) addAlternatives(row, lead.path, expanded);
      return build(std::move(expanded));
    }

    Test test = demands_.testFor(lead);
    test.outcomes = outcomesOf(test, rows);
    std::vector<Rows> remaining(test.outcomes.size() + 1);
    for (const Row& row : rows) {
      if (budget_ >= 0) distribute(row, test, remaining);
    }
    for (std::size_t i = 0; i < test.outcomes.size(); ++i) {
      test.outcomes[i].next = build(std::move(remaining[i]));
    }
    const bool isComplete = test.of == Test::Of::Variant &&
                            test.outcomes.size() == demands_.variantCount(lead.pattern->type);
    if (!isComplete) test.otherwise = build(std::move(remaining.back()));
    return graph_.nodes.add(std::move(test));
  }

  // What the row wants of this test. A `[u8]` may have both text and array patterns, and the row
  // waits for a later test if it has the other sort.
  std::optional<Outcome> wantedBy(const Row& row, const Test& test) const {
    const Demand* demand = demandAt(row, test.path);
    if (demand == nullptr) return std::nullopt;
    const Test own = demands_.testFor(*demand);
    return own.of == test.of ? std::optional(own.outcomes[0]) : std::nullopt;
  }

  // Cuts the rows' ranges wherever one begins or ends.
  std::vector<Outcome> outcomesOf(const Test& test, const Rows& rows) const {
    std::map<std::string_view, int> texts;
    std::map<std::uint64_t, int> changes;
    for (const Row& row : rows) {
      const std::optional<Outcome> wanted = wantedBy(row, test);
      if (!wanted || wanted->low > wanted->high) continue;
      ++texts[wanted->text];
      ++changes[wanted->low];
      if (wanted->high != UINT64_MAX) --changes[wanted->high + 1];
    }
    std::vector<Outcome> outcomes;
    if (test.of == Test::Of::Text) {
      for (const auto& [text, count] : texts) outcomes.push_back({.text = text});
      return outcomes;
    }
    int open = 0;
    for (const auto& [start, change] : changes) {
      if (open != 0) outcomes.back().high = start - 1;
      open += change;
      if (open != 0) outcomes.push_back({start, UINT64_MAX});
    }
    return outcomes;
  }

  void distribute(const Row& row, const Test& test, std::vector<Rows>& remaining) {
    const auto append = [&](Rows& rows, const Row& added) {
      budget_ -= 1 + std::ssize(added.demands);
      if (rows.empty() || !isCertain(rows.back())) rows.push_back(added);
    };
    const std::optional<Outcome> wanted = wantedBy(row, test);
    if (!wanted) {
      for (Rows& rows : remaining) append(rows, row);
      return;
    }
    const Demand* met = demandAt(row, test.path);
    const Row rest = replacing(row, met, [&](auto& to) { demands_.addParts(*met, to); });
    const auto order = [](const Outcome& outcome) { return std::pair(outcome.text, outcome.low); };
    for (auto outcome = std::ranges::lower_bound(test.outcomes, order(*wanted), {}, order);
         outcome != test.outcomes.end() && outcome->text == wanted->text &&
         outcome->high <= wanted->high;
         ++outcome) {
      append(remaining[outcome - test.outcomes.begin()], rest);
    }
  }

  Demands& demands_;
  DecisionGraph& graph_;
  std::span<const ir::Arm> arms_;
  NodeId failure_;
  std::int64_t budget_ = kBaseBudget;
  HashMap<RowsKey, NodeId> built_;
};

class GraphBuilder {
 public:
  GraphBuilder(const ir::Program& program, std::span<const ir::Arm> arms)
      : demands_(program, graph_), arms_(arms) {}

  DecisionGraph run() {
    graph_.start = build(0, arms_.size(), reserve());
    return std::move(graph_);
  }

 private:
  // The node that is to be filled in next, and where to look for the next way to match from there.
  struct Cursor {
    NodeId open;
    NodeId retry;
  };

  NodeId reserve() { return graph_.nodes.add(Impossible{}); }

  NodeId build(std::uint32_t first, std::uint32_t end, NodeId failure) {
    const auto tree = TreeBuilder(demands_, graph_, arms_, failure).run(first, end);
    if (tree) return *tree;
    if (end - first == 1) return backtrack(first, failure);
    const std::uint32_t middle = first + ((end - first) / 2);
    return build(first, middle, build(middle, end, failure));
  }

  NodeId backtrack(std::uint32_t arm, NodeId failure) {
    std::vector<Demand> demands;
    demands_.addWhole(*arms_[arm].pattern, demands);
    const NodeId start = reserve();
    const Cursor end = chain(demands, {start, failure});
    graph_.nodes[end.open] = Accept{arm, end.retry};
    return start;
  }

  Cursor chain(std::span<const Demand> demands, Cursor at) {
    for (const Demand& demand : demands) {
      at = demand.isChoice() ? chainChoice(demand, at) : chainTest(demand, at);
    }
    return at;
  }

  Cursor chainTest(Demand demand, Cursor at) {
    Test test = demands_.testFor(demand);
    const NodeId passed = reserve();
    test.outcomes[0].next = passed;
    test.otherwise = at.retry;
    graph_.nodes[at.open] = std::move(test);
    std::vector<Demand> parts;
    demands_.addParts(demand, parts);
    return chain(parts, {passed, at.retry});
  }

  Cursor chainChoice(Demand demand, Cursor at) {
    const ir::PatternList alternatives = demand.pattern->as<ir::OrPattern>()->alternatives;
    const NodeId matched = reserve();
    Resume resume{demand.pattern};
    NodeId entry = at.open;
    for (std::uint32_t i = 0; i < alternatives.size(); ++i) {
      const NodeId next = i + 1 < alternatives.size() ? reserve() : at.retry;
      std::vector<Demand> parts;
      demands_.add(demand.path, *alternatives[i], parts);
      const Cursor end = chain(parts, {entry, next});
      graph_.nodes[end.open] = Choose{demand.pattern, i, matched};
      resume.targets.push_back(end.retry);
      entry = next;
    }
    return {matched, graph_.nodes.add(std::move(resume))};
  }

  DecisionGraph graph_;
  Demands demands_;
  std::span<const ir::Arm> arms_;
};

}  // namespace

DecisionGraph decide(const ir::Program& program, std::span<const ir::Arm> arms) {
  return GraphBuilder(program, arms).run();
}

}  // namespace sprout::codegen::match
