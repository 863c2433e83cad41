#pragma once

// `{:#?}` has a value write itself on one line, as for `{:?}`, and then lays that *draft* out by
// its brackets and commas. So no type needs a second way to write itself.
//
// What a program's own `show` gives must stay as it is, whatever brackets it holds. A draft starts
// with a byte that no text has, and in a draft such text stands between two more of them.

#include "runtime/primitives/text_buffer.h"

namespace sprout::runtime {

extern "C" {

Text* sprout_new_draft();
// Appends the text, and marks it if `out` is a draft.
void sprout_write_verbatim(Text** out, const Text* text);
void sprout_lay_out_draft(Text** out, const Text* draft);
}

}  // namespace sprout::runtime
