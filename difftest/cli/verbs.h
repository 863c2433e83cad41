#pragma once

// To add a verb, write its function in a file of its own, declare it here, and give it a row in
// the table in verbs.cpp. It returns the exit status; an error that it throws becomes status 2.

#include "difftest/cli/options.h"

namespace sprout::difftest {

inline constexpr int kAllPassed = 0;
inline constexpr int kSomeFailed = 1;

int runCorpusVerb(Options& options);
int genVerb(Options& options);
int reduceVerb(Options& options);
int explainVerb(Options& options);
int fuzzVerb(Options& options);
int reproduceVerb(Options& options);
int bisectPassesVerb(Options& options);
int bisectCommitsVerb(Options& options);
int bisectVersionsVerb(Options& options);
int mergeVerb(Options& options);

// The whole command, given the arguments after its name.
int runDifftest(const Words& arguments);

}  // namespace sprout::difftest
