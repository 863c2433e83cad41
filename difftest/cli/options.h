#pragma once

// The options that several verbs share.

#include "difftest/engines/engine_set.h"
#include "difftest/support/shard.h"
#include "host/options/options.h"

namespace sprout::difftest {

using host::Options;

// --engines, --config, --timeout and --checked-heap.
void addEngineOptions(Options& options, EngineChoice& choice);
// Those, and --sprout.
void addEngineAndBinaryOptions(Options& options, EngineChoice& choice);
void addJobsOption(Options& options, unsigned& jobs);

}  // namespace sprout::difftest
