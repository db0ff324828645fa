// At -O4 an internal function need not preserve AR6 and AR7. One that follows TI's convention must
// then call it and restore them, not jump to it.
// RUN: %run-all-levels %s
#include <assert.h>

int a[8] = {1, 2, 3}, b[8] = {4, 5, 6}, c[8], d[8], e[8], f[8];
volatile int count = 4;

__attribute__((noinline)) static void use_every_register(void) {
  for (int i = 0, n = count; i < n; i++) {
    c[i] = a[i] + b[i];
    d[i] = c[i] ^ e[i];
    f[i] += d[i] - i;
  }
}

void task(void) {
  count++;
  use_every_register();
}

void (*volatile entry)(void) = task;

int main(void) {
  entry();
  assert(f[1] == 6);
}
