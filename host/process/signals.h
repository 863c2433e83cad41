#pragma once

// An ignored or blocked signal stays so across `fork` and `exec`. A command therefore has to undo
// what its parent left it, and must not pass on what it chose for itself.

namespace sprout::host {

// While SIGCHLD is ignored, the system discards the exit status of every child. The functions here
// that start a process call this first.
void allowWaitingForChildren();

// Gives every signal its default action and unblocks it. It is safe between `vfork` and `exec`.
void restoreDefaultSignals();

}  // namespace sprout::host
