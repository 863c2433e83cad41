#pragma once

// Frees structures of any depth in bounded stack.
//
// An engine destroys dead objects by plain recursion, which is fastest, down to a depth of its
// choice. There it hands the object to `sprout_destroy_deep`. The outermost such call runs a work
// list until it is empty, and calls made meanwhile only add to the list, so the stack holds at most
// twice that depth. What one `destroy` call adds is destroyed depth first, in the order added.

namespace sprout::runtime {

// Releases the parts of an object that has no reference left, and frees it.
using Destroy = void (*)(void* object, const void* context);

extern "C" void sprout_destroy_deep(void* object, Destroy destroy, const void* context);

}  // namespace sprout::runtime
