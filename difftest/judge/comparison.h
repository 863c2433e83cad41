#pragma once

// Compares outcomes with each other and with what a case expects.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "difftest/engines/runner.h"
#include "difftest/judge/verdict.h"

namespace sprout::difftest {

using Outcomes = std::span<const Outcome>;

// "the build was killed by SIGSEGV".
std::string describeOutcome(const Outcome& outcome);
// "the build for O2 was killed by SIGSEGV".
std::string whatHappened(const Outcome& outcome);
// Its stderr, or the start and the end of that.
std::string stderrExcerpt(const Outcome& outcome);

// Whether two outcomes are the same in every byte that counts.
bool sameOutcome(const Outcome& left, const Outcome& right, const ComparedParts& compared);

// Describes the first way in which two outcomes differ. The signature names only that way, and the
// caller gives the verdict.
Judgement contrast(const Outcome& left, const Outcome& right, const ComparedParts& compared);

// `wrong` if the outcome has another output or status than the case expects.
Judgement compareWithExpected(const Case& subject, const Outcome& outcome);

// Outcomes that are alike, in the order of the engines.
using OutcomeGroup = std::vector<const Outcome*>;
std::vector<OutcomeGroup> groupOutcomes(
    Outcomes outcomes, const std::function<bool(const Outcome&, const Outcome&)>& areAlike);

}  // namespace sprout::difftest
