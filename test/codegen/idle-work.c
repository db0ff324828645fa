// Nothing is computed, copied or set twice.
// RUN: c2xx-cc -O4 %s -o %t.out && c2xx-objdump -d %t.out | FileCheck --check-prefix=LINKED %s
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 -Ospace --whole-program -S %s -o - | FileCheck --check-prefix=SPACE %s
#define APART __attribute__((noinline)) static

volatile int port;
int gains[3];
static int x1, x2;

// LINKED-LABEL: _filter:
// LINKED:       LTD
// LINKED-LABEL: _rise:
APART int filter(int x) {
  long sum = (long)gains[0] * x + (long)gains[1] * x1 + (long)gains[2] * x2;
  x2 = x1;
  x1 = x;
  return (int)(sum >> 16);
}

// CHECK-LABEL: _rise:
// CHECK:       TBLR
// CHECK-NEXT:  {{ADD|SUB}} #1
// CHECK-NEXT:  TBLR
APART int rise(int row, int column) {
  static const int map[8][8] = {{1, 5, 2}, {7, 3, 9}, {4, 4, 8}};
  return map[row][column + 1] - map[row][column];
}

// CHECK-LABEL: _reduce:
// CHECK:       SUBS
// CHECK-NOT:   SUBS
// CHECK-LABEL: _are_unlike:
// CHECK-NOT:   {{ROL|SFR}}
// CHECK:       RET
APART void reduce(unsigned long *time, unsigned long period) {
  unsigned long now = *time + port;
  if (now >= period)
    *time = now - period;
}

APART void are_unlike(unsigned a, unsigned b) {
  if (!(a & 4) != !(b & 0x100))
    port = 1;
}

// SPACE-LABEL: _pulse:
// SPACE:       LDP #frames$_main
// SPACE-NEXT:  RET
APART void pulse(void) {
  *(volatile int *)0x7098 = 1;
}

APART int key(void) {
  return port & 7;
}

// CHECK-LABEL: _main:
// CHECK:       CALL _key
// CHECK-NEXT:  BCND
int main(void) {
  static unsigned long time;
  gains[port] = port;
  int sum = filter(port) + rise(port, port);
  reduce(&time, port);
  are_unlike(port, port);
  for (int i = 1; i < 5; i++) {
    if (key())
      port = sum;
    pulse();
    port = sum + 1;
    pulse();
    port = sum ^ i;
    pulse();
    port = sum;
  }
  return 0;
}
