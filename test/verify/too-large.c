// A function that no chip can hold gets the assembler's error, and none of the check's.
// RUN: c2xx-cc -O1 -S %s -o %t.asm --verify=- | FileCheck %s
// RUN: not c2xx-cc -c %t.asm -o %t.obj 2>&1 | FileCheck %s --check-prefix=ERROR
// CHECK: "reason": "the function is larger than program memory"
// ERROR: error: section '.text:_f' is larger than the 65536 words
#define TEN(x) x x x x x x x x x x
#define CASE(k)                                                                                    \
  case k:                                                                                          \
    TEN(TEN(TEN(a += b + (k); b += a;))) break;

volatile long a, b;

void f(int n) {
  switch (n) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) }
}
