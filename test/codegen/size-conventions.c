// For size, arguments arrive in registers if that shortens the calls, and main keeps no register.
// RUN: c2xx-cc -O4 -Ospace --whole-program -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 -Ospace %s -o %t.out && c2xx-sim --check=all %t.out
// Assembly that calls main gets TI's convention.
// RUN: echo ' .ref _main' > %t.asm && echo ' CALL _main' >> %t.asm
// RUN: c2xx-cc -O4 -Ospace %s %t.asm -o %t.out && c2xx-objdump -d %t.out | grep 'SAR *AR6'
#define KEPT __attribute__((noinline))
volatile int port;
int a[9], b[9], c[9], d[9], e[9];
KEPT void pause(void) {
  port = 0;
}
KEPT void show(int value, int place) {
  pause();
  port = value;
  port = place;
}
KEPT void mix(void) {
  for (int i = 0; i < 9; i++)
    a[i] += b[i]++ + c[i]++ + d[i]++ + e[i]++;
}
int main(void) {
  show(1, 16), show(2, 17), show(3, 18), show(4, 32);
  mix();
  return a[8];
}
// CHECK-LABEL: _main:
// CHECK-NOT:   {{SPLK|SAR}}
// CHECK:       RET
