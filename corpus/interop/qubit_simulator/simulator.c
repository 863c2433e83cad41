/* A state vector of three qubits with real amplitudes. A Qubit is the number of its wire. */
#include <math.h>
#include <stdbool.h>

enum { kStates = 8 };
static double amplitudes[kStates] = {1};
static int wires_in_use;

void qubit_new(int* qubit) { *qubit = wires_in_use++; }

void hadamard(int* qubit) {
  const int bit = 1 << *qubit;
  for (int state = 0; state < kStates; ++state) {
    if (state & bit) continue;
    const double zero = amplitudes[state], one = amplitudes[state | bit];
    amplitudes[state] = (zero + one) * M_SQRT1_2;
    amplitudes[state | bit] = (zero - one) * M_SQRT1_2;
  }
}

void controlled_not(int* control, int* target) {
  const int bit = 1 << *target;
  for (int state = 0; state < kStates; ++state) {
    if (!(state >> *control & 1) || (state & bit)) continue;
    const double zero = amplitudes[state];
    amplitudes[state] = amplitudes[state | bit];
    amplitudes[state | bit] = zero;
  }
}

double chance_of_one(const int* qubit) {
  double chance = 0;
  for (int state = 0; state < kStates; ++state) {
    if (state >> *qubit & 1) chance += amplitudes[state] * amplitudes[state];
  }
  return chance;
}

/* `draw`, from 0 up to 1, stands for the random number. */
bool measure(const int* qubit, double draw) {
  const double chance = chance_of_one(qubit);
  const bool one = draw < chance;
  for (int state = 0; state < kStates; ++state) {
    const bool agrees = (state >> *qubit & 1) == one;
    amplitudes[state] = agrees ? amplitudes[state] / sqrt(one ? chance : 1 - chance) : 0;
  }
  return one;
}
