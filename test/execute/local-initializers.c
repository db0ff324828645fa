// Each way of initializing a local gives the values written, and zero for the rest.
// RUN: %run-all-levels %s
#include <assert.h>

volatile int seven = 7;

__attribute__((noinline)) long weigh(int *words, int count) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    sum += (long)words[i] * (i + 1);
    words[i] = -1;
  }
  return sum;
}

int main(void) {
  for (int turn = 0; turn < 2; turn++) {
    int stored[4] = {1, seven};
    int copied[12] = {1, 1, 1, seven, 1, 1, 1, 1, 1, 1};
    int sparse[40] = {[2] = 5, [39] = 1};
    int filled[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    assert(weigh(stored, 4) == 15 && weigh(copied, 12) == 79);
    assert(weigh(sparse, 40) == 55 && weigh(filled, 8) == -36);
  }
  return 0;
}
