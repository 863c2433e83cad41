#pragma once

// Makes each entry of a REPL all or nothing. A process holds the session, and tries an entry in a
// fork of itself. If that goes well, the fork holds the session from then on and its parent leaves.
// If not, the fork ends, and with it whatever the compiler or the program had half done.
// The process that the user started only reads entries and sends them to the holder.

#include <functional>
#include <optional>
#include <string>

#include "frontend/base/diagnostics/render/render.h"
#include "frontend/base/support/file_descriptor.h"

namespace sprout::driver {

class Transactions {
 public:
  // Runs in a fork, and returns whether its changes to the process should last.
  using Evaluator = std::function<bool(const std::string& entry, unsigned number)>;

  Transactions(const RenderOptions& style, const Evaluator& evaluate);

  // Waits for the entry to end. Gives the status if it has called `exit`.
  std::optional<int> submit(const std::string& entry);

 private:
  FileDescriptor holder_;
};

}  // namespace sprout::driver
