#pragma once

// LLVM's static constructors register some two thousand options, which takes longer than checking
// and interpreting a small program. So `sprout` is linked with deferred_llvm.ld, which holds them
// back until native code is wanted.

namespace sprout::driver {

// Must come before any use of LLVM. Does nothing the second time, or without the linker script.
void runDeferredConstructors();

}  // namespace sprout::driver
