#pragma once

// Builds one Match. Each arm, or each alternative of an arm's `a | b`, is a *case*, and the cases
// are tried in order. A pattern is walked once to test it and once more to bind its variables.
//
// A case has a *key* if it wants one variant or one number of the subject. With many such cases a
// table jumps straight to the first whose key fits, and a case that then fails goes on to the next
// with the same key.

#include <optional>
#include <vector>

#include "interp/translate/tree_builder.h"

namespace sprout::interp {

class TreeBuilder::Matcher {
 public:
  Matcher(TreeBuilder& builder, const ir::Match& match);

  // A match that only maps keys to constants needs no branch.
  std::optional<Value> asLookUp();
  void build(const Target& result);

 private:
  using Pattern = ir::Pattern;

  // The subject: a value where it lies. For `match (a, b)` the tuple is never built, and this has
  // a part for each field.
  struct View {
    Value value;
    ir::TypeId type;
    std::vector<View> parts;
    bool isTuple = false;
    ir::LocalId local;  // If the value is all of that local.
    // It stays as it is for as long as anything bound from it is in use.
    bool staysUnchanged = false;
  };

  // One way into an arm: its pattern, or one alternative of that.
  struct Case {
    const ir::Arm* arm;
    const Pattern* pattern;
    std::optional<Word> key;  // The variant or number that the first part of the subject must be.
    JoinPoint* start;
    JoinPoint* keyHolds;
    JoinPoint* fails;  // Once its key holds.
  };

  // The first case for each value of `key`, counting from `first`; the last is for all others.
  struct Table {
    Value key;
    Word first;
    std::vector<const Case*> cases;
  };

  // The state of the test of one case.
  struct CaseTest {
    JoinPoint* fails;
    // Where a failed guard goes: to the next way for the pattern to match. Null without a guard.
    JoinPoint* retry;
    bool isCertain;  // It is known to match, as the last arm is.
    bool binds;      // Variables get their bytes as they are met, since alternatives differ.
  };

  enum class Access : std::uint8_t {
    Copy,  // The subject lives on.
    Move,  // The subject dies, so its parts are moved out or dropped.
    Lend,  // The subject is unshared, and its parts are bound by address.
  };

  struct Rest {
    ir::LocalId local;
    Value array;
    Value start;
    Value end;
  };

  // matcher.cpp
  View view(const ir::Expr& subject, HashSet<ir::LocalId>& seen);
  const View& keyView() const;
  const Pattern* keyPattern(const Pattern& pattern) const;
  void listCases();
  std::optional<Table> tabulate(std::size_t leastCases) const;
  void dispatch();
  std::optional<Word> constantResult(const Case& matchCase) const;
  bool bindsDuringTest(const ir::Arm& arm, const Pattern& pattern) const;
  void buildCase(const Case& matchCase, const Case* following);
  void runGuard(const ir::Arm& arm, JoinPoint* retry);

  // pattern_tests.cpp
  void test(const Pattern& pattern, const View& subject, CaseTest& caseTest);
  void testAlternatives(const ir::OrPattern& pattern, const View& subject, CaseTest& caseTest);
  void testHead(const Pattern& pattern, const Value& value, JoinPoint* fails);
  Test isVariant(const Pattern& pattern, const Value& value);
  Value loaded(const Pattern& pattern, const Value& value);
  Value partOf(const Pattern& pattern, const Value& value, std::size_t position);
  Value minus(const Value& left, Word right);

  // pattern_bindings.cpp
  void declare(ir::LocalId local);
  void lend(ir::LocalId local, const Value& place);
  void lendChosen(const ir::OrPattern& pattern, const Value& value);
  void bindView(const Pattern& pattern, const View& subject, std::vector<ir::LocalId>& dying,
                Access access);
  void bind(const Pattern& pattern, const Value& value, Access access, bool staysUnchanged);
  void moveParts(const Pattern& pattern, const Value& value, bool staysUnchanged);
  void bindLocal(ir::LocalId local, const Value& value, Access access, bool staysUnchanged);
  Value copyOfFields(const Pattern& pattern, const Value& box);
  bool owns(ir::LocalId id) const;
  bool ownsParts(const Pattern& pattern) const;
  void bindBytes(ir::LocalId local, const Value& value);
  void retainBindings(const Pattern& pattern);
  void findRests(const Pattern& pattern);
  bool isRest(ir::LocalId local) const;
  void noteRange(ir::LocalId local, const Value& array, std::size_t front, std::size_t back);
  void makeRests();

  TreeBuilder& builder_;
  Emitter& code_;
  NodeFactory& nodes_;
  const ir::Match& match_;
  bool isLent_;
  View subject_;
  std::vector<Case> cases_;

  // Of the case being built.
  const Pattern* tested_ = nullptr;        // Its key has been tested already.
  HashMap<const Pattern*, Value> loaded_;  // The slots that hold boxes and arrays.
  bool hasOwnSlots_ = false;               // The arm's variables were given slots beforehand.
  std::vector<WordSource> copies_;         // Into the variables' slots, still to be made.
  std::vector<Rest> rests_;
  // Of a lent subject: the slots that tell which alternatives have matched.
  HashMap<const ir::OrPattern*, Value> chosen_;
};

bool bindsAny(const ir::Pattern& pattern);
// The fields of a variant pattern or the elements of an array pattern.
ir::PatternList partsOf(const ir::Pattern& pattern);
// The variable of an array pattern's `rest @ ..`, if it has one.
ir::LocalId restOf(const ir::Pattern& pattern);

}  // namespace sprout::interp
