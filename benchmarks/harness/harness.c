/* The main program of every benchmark. Its status is 0 if the results are right. */
#include "harness.h"

#ifdef PRINT_DIGEST
#include <stdio.h>
#endif

enum { ROUNDS = 4 };

/* A profile is made with another seed, and so with other inputs and results. */
#ifndef SEED
#define SEED 0xACE1
#endif

static volatile uint16_t seed = SEED;
static const void *volatile hidden;
static uint32_t digest;

/* Marsaglia's xorshift, with a period of 65,535. */
uint16_t bench_random(void) {
  uint16_t x = seed;
  x ^= (uint16_t)(x << 7);
  x ^= x >> 9;
  x ^= (uint16_t)(x << 8);
  seed = x;
  return x;
}

int16_t bench_signed(int bits) {
  return (int16_t)((int16_t)bench_random() >> (16 - bits));
}

void bench_fill(int16_t *values, int count, int bits) {
  for (int i = 0; i < count; i++)
    values[i] = bench_signed(bits);
}

const void *bench_hide(const void *pointer) {
  hidden = pointer;
  return hidden;
}

void bench_digest(uint16_t value) {
  digest += (digest << 5) + value;
}

void bench_digest_long(uint32_t value) {
  bench_digest((uint16_t)value);
  bench_digest((uint16_t)(value >> 16));
}

void bench_digest_all(const int16_t *values, int count) {
  for (int i = 0; i < count; i++)
    bench_digest((uint16_t)values[i]);
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    bench_prepare();
    bench_run();
    bench_report();
  }
#ifdef PRINT_DIGEST
  printf("0x%08lX\n", (unsigned long)digest);
#endif
  return digest != bench_expected;
}
