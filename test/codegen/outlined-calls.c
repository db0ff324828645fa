// A fragment may make calls and go on after them, where the hardware stack has room.
// RUN: c2xx-cc -O4 -Ospace --whole-program -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 -Ospace %s -o %t.out && c2xx-sim --check=all --stats=%t.json %t.out
// RUN: grep '"hardware_stack_levels": [1-6],' %t.json
#define KEPT __attribute__((noinline))
volatile int total, turn;
#define LEVEL(name, below)                                                                         \
  KEPT void name(void) {                                                                           \
    below(), total += 1, below(), turn = 1;                                                        \
    below(), total += 1, below(), turn = 2;                                                        \
    below(), total += 1, below(), turn = 3;                                                        \
  }
KEPT void leaf(void) {
  turn = 0;
}
LEVEL(one, leaf)
LEVEL(two, one)
LEVEL(three, two)
LEVEL(four, three)
LEVEL(five, four)
int main(void) {
  five();
  return total != 4665;
}
// CHECK:      {{^}}outlined{{.*}}:
// CHECK:      CALL outlined
// CHECK-NEXT: B _one
