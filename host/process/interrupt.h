#pragma once

// After `catchInterrupts`, Ctrl-C does not end the command on the spot. Every wait for a process
// kills that process and throws Interrupted, so that destructors clean up and the command can save
// what it has.

#include <exception>

namespace sprout::host {

struct Interrupted : std::exception {};

// From now on SIGINT, SIGTERM, SIGHUP and SIGPIPE interrupt. A forked process calls it again.
void catchInterrupts();
bool wasInterrupted();
// For long loops that start no process.
void throwIfInterrupted();
// Sleeps, but wakes at an interrupt.
void pauseFor(double seconds);
// Becomes readable when an interrupt comes. It is -1 before `catchInterrupts`.
int interruptDescriptor();
// Dies of the signal that came, if one did, so that a calling shell stops too.
void exitIfInterrupted();

}  // namespace sprout::host
