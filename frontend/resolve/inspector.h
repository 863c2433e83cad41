#pragma once

#include "frontend/resolve/items.h"

namespace sprout::sema {

// An observer that also looks names up for itself.
class Inspector : public Observer {
 public:
  virtual void started(Items& items) = 0;
};

}  // namespace sprout::sema
