// Each step of the hash uses the one before it twice. The walks that keep its first operands from
// being overwritten must not follow every path.
// RUN: %run-all-levels %s
#define STEP(x) hash = (hash << 5) + hash + (x);
#define FOUR(x) STEP(x) STEP((x) >> 8) STEP(inputs[0]) STEP((x) ^ 1)
#define SIXTEEN(x)                                                                                 \
  sample = (x);                                                                                    \
  FOUR(sample) FOUR(sample + 1) FOUR(sample + 2) FOUR(sample + 3)

struct samples {
  unsigned a, b, c;
};

unsigned inputs[3] = {0x1234, 0x5678};
unsigned long state = 5381;
volatile struct samples fresh = {7, 8, 9}, copy, *volatile target = &copy;

__attribute__((noinline)) static void mix(void) {
  unsigned first = inputs[0], second = inputs[1], sample;
  *target = fresh;
  inputs[0] = 48;
  inputs[2] = 0;
  unsigned long hash = state;
  STEP(first)
  STEP(second)
  SIXTEEN(copy.a)
  SIXTEEN(copy.b)
  SIXTEEN(copy.c)
  state = hash;
}

int main(void) {
  mix();
  return state != 0xF6D0F055UL;
}
