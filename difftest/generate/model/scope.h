#pragma once

// What the function that is being written can name: its variables, newest last, and the loops and
// blocks that a jump may leave.

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "difftest/generate/model/scoped.h"
#include "difftest/generate/model/types.h"

namespace sprout::difftest::generate {

struct Variable {
  std::string name;
  Type type;
  bool isMutable = false;
  bool isSmall = false;  // From 0 to 7.
  bool isPart = false;   // Bound by a pattern, and not yet put into a new value.
  bool isKept = false;   // Code still to come needs its name, so nothing may shadow it.
  bool wasRead = false;  // Since it last changed.
  int hidden = 0;        // While it is shadowed or lent.
  int frozen = 0;        // While a change would undo a check that was made.
  int pinned = 0;        // While only its elements may change.
  int minLength = 0;     // Of a pinned or unchangeable array.
  std::optional<std::size_t> indexInto;  // The pinned array that it is a good index for.
  std::optional<std::size_t> shadows;
};

struct JumpTarget {
  std::string label;
  bool isLoop = true;
  Type value;  // What `break` must give, if anything.
  bool needsLabel = false;
};

class Scope {
 public:
  // References to variables stay valid until they leave the scope.
  Variable& declare(Type type, bool isMutable = false);
  // Forgets the variables from that index on.
  void leave(std::size_t firstVariable);

  std::size_t size() const { return variables_.size(); }
  bool empty() const { return variables_.empty(); }
  Variable& operator[](std::size_t index) { return variables_[index]; }
  auto begin() { return variables_.begin(); }
  auto end() { return variables_.end(); }

  // A name that nothing else in the function has.
  std::string freshName(std::string_view prefix);

  std::vector<JumpTarget>& jumpTargets() { return jumpTargets_; }

  // The variable that statements prefer, if there is a focus type.
  std::size_t preferred() const { return preferred_; }
  void prefer(std::size_t variable) { preferred_ = variable; }
  Scoped<std::size_t> preferring(std::size_t variable) { return {preferred_, variable}; }

  // A pattern can fail if this count went up while it was written.
  int patternTests() const { return patternTests_; }
  void countPatternTest() { ++patternTests_; }

 private:
  std::deque<Variable> variables_;
  std::vector<JumpTarget> jumpTargets_;
  int names_ = 0;
  std::size_t preferred_ = 0;
  int patternTests_ = 0;
};

}  // namespace sprout::difftest::generate
