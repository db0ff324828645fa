// A struct that a call of the runtime copies to the stack leaves no gap before the next argument.
// RUN: %run-all-levels %s --max-repeat=0
#include <assert.h>

struct block {
  long words[4];
};

struct block blocks[2] = {{{1, 2, 3, 4}}, {{5, 6, 7, 8}}};
volatile int one = 1;

__attribute__((noinline)) long ends(struct block first, int middle, struct block last) {
  return first.words[0] * 100 + middle * 10L + last.words[3];
}

int main(void) {
  assert(ends(blocks[one], one, blocks[one - 1]) == 514);
}
