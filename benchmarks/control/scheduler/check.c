#include "kernel.h"

const uint32_t bench_expected = 0x39CE2E8B;

static uint16_t history;

static void count(void) {
  history++;
}

static void invert(void) {
  history = ~history;
}

void bench_run(void) {
  for (int i = 0; i < TASKS; i++) {
    tasks[i].countdown = tasks[i].period = 1 + i + any_unsigned(3);
    tasks[i].run = any_unsigned(1) ? count : invert;
  }
  for (int i = 0; i < 30; i++) {
    kernel();
    bench_digest(history);
  }
}
