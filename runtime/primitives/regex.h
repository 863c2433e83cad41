#pragma once

// Regular expressions, on PCRE2. A `Regex` is only its pattern, so that it can be copied like any
// value. Each thread keeps the patterns that it has used of late in compiled form.

#include <cstdint>

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

// Gives what is wrong with the pattern, or nothing. `key` is a hash of it. Group 0 is counted.
Text* sprout_compile_regex(const Text* pattern, std::uint64_t key, std::int64_t* groups);

// Gives the start and the end of the first `groups` groups of each match, or of the first match
// only. Both are -1 for a group that took no part. Panics if the search takes too long.
Array* sprout_search_regex(const Text* pattern, std::uint64_t key, const Text* text,
                           std::int64_t groups, bool findsAll, Site site);
}

}  // namespace sprout::runtime
