// #pragma MUST_ITERATE bounds a loop at every level, and the simulator checks it.
// DEFINE: %{all} = --tight _sum=1.12 --tight _clear=1.12 --tight _at_least_once=1.05 \
// DEFINE:   --tight _send=2.5
// RUN: %compare %{all} -- -O0 %s
// RUN: %compare %{all} -- -O2 %s
// RUN: %compare %{all} -- -O4 -Otime %s
// RUN: %compare %{all} -- -O4 -Ospace %s
// RUN: c2xx-cc -O2 -DEXTRA=2 %s -o %t.out && c2xx-sim %t.out
// RUN: not c2xx-sim --check=loop-bounds %t.out 2>&1 | FileCheck %s
// CHECK: more than its stated bound allows
#ifndef EXTRA
#define EXTRA 0
#endif
enum { SIZE = 8 };

volatile int count = 2 * SIZE + EXTRA, ready = 1, port;
int table[32];

__attribute__((noinline)) int sum(const int *p, int n) {
  int total = 0;
#pragma MUST_ITERATE(1, 2 * SIZE)
  for (int i = 0; i < n; i++)
    total += p[i];
  return total;
}

__attribute__((noinline)) void clear(int *p, int n) {
#pragma MUST_ITERATE(, (SIZE + SIZE), 2)
  while (n--)
    *p++ = 0;
}

__attribute__((noinline)) void at_least_once(int n) {
#pragma MUST_ITERATE(1, 16)
  do
    port = n;
  while (--n);
}

/* The loop that waits starts where the one around it does. */
__attribute__((noinline)) void send(const int *p) {
  for (int i = 0; i < 20; i++) {
#pragma MUST_ITERATE(0, 1)
    while (!ready) {
    }
    port = p[i];
  }
}

int main(void) {
  clear(table, count);
  at_least_once(count);
  send(table);
  return sum(table, count);
}
