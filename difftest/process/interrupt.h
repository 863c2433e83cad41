#pragma once

// Ctrl-C does not end difftest on the spot. Every wait for a process kills that process and throws
// Interrupted, so that destructors clean up and a verb can catch it to save what it has.

#include <exception>

namespace sprout::difftest {

struct Interrupted : std::exception {};

// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE interrupt. A forked process calls it again.
void catchInterrupts();
bool wasInterrupted();
// For long loops that start no process.
void throwIfInterrupted();
// Sleeps, but not past an interrupt.
void pauseFor(double seconds);
// Readable once an interrupt has come; -1 before `catchInterrupts`.
int interruptDescriptor();
// Dies by the signal that came, if one did, so that a calling shell stops too.
void exitIfInterrupted();

}  // namespace sprout::difftest
