#include "common.h"

static volatile int32_t hidden;

void bench_prepare(void) {}

void bench_report(void) {}

void *hide(void *pointer) {
  return (void *)bench_hide(pointer);
}

int16_t hide_word(int16_t value) {
  return (int16_t)hide_long(value);
}

int32_t hide_long(int32_t value) {
  hidden = value;
  return hidden;
}

uint16_t any_unsigned(int bits) {
  return (uint16_t)hide_long(bench_random() >> (16 - bits));
}

int16_t any_signed(int bits) {
  return hide_word(bench_signed(bits));
}

int32_t any_long(int bits) {
  uint32_t high = bench_random();
  return hide_long((int32_t)(high << 16 | bench_random()) >> (32 - bits));
}
