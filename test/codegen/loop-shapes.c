// RUN: c2xx-cc -S %s -o - | FileCheck %s
int pairs[2][5];
volatile int out;

// A column is walked by a stride in AR0.
int column_sum(const int *top, int stride) {
  int sum = 0;
  for (int i = 0; i < 20; i++)
    sum += top[i * stride];
  return sum;
}
// CHECK-LABEL: _column_sum:
// CHECK:       ADD{{S?}} *0+

// A loop of two turns is counted like any other, though LLVM leaves it a flag to test.
void two_turns(void) {
#pragma UNROLL(1)
  for (int i = 0; i < 2; i++) {
    out = pairs[i][0] * pairs[i][1];
    out = pairs[i][2] * pairs[i][3];
    out = pairs[i][4];
  }
}
// CHECK-LABEL: _two_turns:
// CHECK-NOT:   BCND
// CHECK:       BANZ
