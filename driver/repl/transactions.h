#pragma once

// Makes each entry of a REPL all or nothing.
//
// The process that the user started only reads entries, and sends them to a worker that holds the
// session. Before each entry the worker forks a snapshot of itself, which sleeps. If the entry
// succeeds, the snapshot is killed. If not, the worker ends, and with it whatever the compiler or
// the program had half done; the snapshot wakes and becomes the worker.
//
// It is the worker that goes on after a success, and not its fork, because Linux merges no memory
// mappings across generations: each fork in a long line of them is slower than the last.

#include <functional>
#include <optional>
#include <string>

#include <sys/types.h>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/support/file_descriptor.h"

namespace sprout::driver {

class Transactions {
 public:
  // Runs in the worker, and returns whether its changes to the process should last.
  using Evaluator = std::function<bool(const std::string& entry, unsigned number)>;

  Transactions(const RenderOptions& style, const Evaluator& evaluate);
  Transactions(const Transactions&) = delete;
  Transactions& operator=(const Transactions&) = delete;
  ~Transactions();

  // Waits for the entry to end. Gives a status if the session must end too, because the entry has
  // called `exit` or stdout cannot be written.
  std::optional<int> submit(const std::string& entry);
  // Whether the latest entry has taken effect.
  bool hasSucceeded() const { return hasSucceeded_; }

 private:
  FileDescriptor channel_;
  pid_t worker_;
  bool hasSucceeded_ = false;
};

}  // namespace sprout::driver
