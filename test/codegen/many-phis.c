// More variables meet at the head of the loop than one block can set. Each still keeps one place,
// so the cases copy none of them.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -O1 -S %s -o - | grep -c SACL | FileCheck %s
// CHECK: {{^[12]?[0-9][0-9]$}}
#define TEN(f, tens)                                                                               \
  f(tens##0) f(tens##1) f(tens##2) f(tens##3) f(tens##4) f(tens##5) f(tens##6) f(tens##7)          \
      f(tens##8) f(tens##9)
#define ALL(f) TEN(f, 1) TEN(f, 2) TEN(f, 3) TEN(f, 4) TEN(f, 5)
#define DECLARE(k) unsigned x##k = k;
#define COUNT(k)                                                                                   \
  case k:                                                                                          \
    x##k += port;                                                                                  \
    break;
#define ADD(k) sum = sum * 3 + x##k;

volatile unsigned port = 2;

int main(void) {
  ALL(DECLARE)
  for (unsigned i = 0; i < 99; i++) {
    switch (i * port % 61) { ALL(COUNT) }
  }
  unsigned sum = 0;
  ALL(ADD)
  return sum != 45523U;
}
