// Takeuchi's function: the cost of a call. Each call's result feeds another, so none can be merged.
#include <cstdio>
#include <cstdlib>

static long tak(long x, long y, long z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

int main(int, char** argv) {
  const long n = std::atol(argv[1]);
  std::printf("tak(%ld) = %ld\n", n, tak(3 * n, 2 * n, n));
}
