#pragma once

// Stable sorts that compare nothing but numbers, and so can distribute by leading bits: two or
// three passes do the work of a comparison sort's twenty. The array must be unshared.

#include <cstdint>

#include "runtime/memory/array.h"

namespace sprout::runtime {

extern "C" {

// `size` is that of an element, in bytes.
void sprout_sort_integers(Array** array, std::int64_t size, bool isSigned);
// By `cmp`: the two zeros are equal, and NaN comes last.
void sprout_sort_floats(Array** array, std::int64_t size);
// The number that orders floats in that way.
std::uint64_t sprout_rank_float(double value);
// The first eight bytes, as a number.
std::uint64_t sprout_rank_text(const Array* text);

// Orders elements of any type by their ranks, a [u64] that it uses up. Where ranks are equal or too
// close to tell apart, the elements keep their order, and the result has the start and the end of
// that run, for a comparison sort to finish.
Array* sprout_sort_by_ranks(Array** array, std::int64_t size, std::int64_t alignment,
                            Array** ranks);
}

}  // namespace sprout::runtime
