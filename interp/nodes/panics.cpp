#include "interp/nodes/evaluation.h"

namespace sprout::interp {

void panicOverflow(const Site& site, Frame frame) {
  runtime::sprout_panic_overflow(resolve(site, frame));
}

void panicDivisionByZero(const Site& site, Frame frame) {
  runtime::sprout_panic_division_by_zero(resolve(site, frame));
}

void panicShift(const Site& site, Frame frame) {
  runtime::sprout_panic_shift(resolve(site, frame));
}

void panicIndex(const Site& site, Frame frame, Word array, Word index) {
  runtime::sprout_panic_index(resolve(site, frame), asSigned(index),
                              toPointer<runtime::Array>(array)->length);
}

}  // namespace sprout::interp
