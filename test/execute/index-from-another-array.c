// In out[q - in] the address is computed from `in`, but does not point into it.
// RUN: %run-all-levels %s
#include <assert.h>

int in[8] = {1, 2, 3, 4, 5, 6, 7, 8}, result[8];

__attribute__((noinline, used)) int copy_and_add(int *out, const int *end) {
  int sum = 0;
  for (int *q = in + 1; q < end; q++) {
    int before = result[2];
    out[q - in] = *q;
    sum += before;
  }
  return sum;
}

int main(void) {
  assert(copy_and_add(result, in + 3) == 0);
}
