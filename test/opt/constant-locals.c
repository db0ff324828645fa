// A local array of constants that callees only read is set once, by start-up, and kept once.
// RUN: c2xx-cc -O4 -Ospace %s -o %t.out --map=%t.map && c2xx-sim --check=all %t.out
// RUN: FileCheck %s < %t.map
// CHECK: 0000000f {{.*}}(.bss:constant_locals)
// Not if RAM is short, nor if start-up does not apply the records.
// RUN: echo 'MEMORY { PAGE 0: P: o=44h, l=4000h PAGE 1: S: o=200h, l=100h D: o=300h, l=50h }' > %t.cmd
// RUN: echo 'SECTIONS { .text > P PAGE 0 .stack > S PAGE 1 .bss > D PAGE 1 } -stack 100h' >> %t.cmd
// RUN: c2xx-cc -w -O4 -Ospace -DBALLAST=12 %s %t.cmd -o %t.out --map=%t.map && c2xx-sim %t.out
// RUN: not grep '0000000f .*constant_locals' %t.map
// RUN: c2xx-cc -w -O4 -Ospace %s -Wl,-cr -o %t.out --map=%t.map && not grep constant_locals %t.map
#include <string.h>
#define KEPT __attribute__((noinline))
#ifdef BALLAST
volatile int ballast[BALLAST + 4];
#else
volatile int ballast[1];
#endif

KEPT int sum(const char *text) {
  int total = (int)strlen(text);
  while (*text)
    total += *text++;
  return total;
}
KEPT int bump(char *text) {
  return ++text[ballast[0]];
}
KEPT int are_same(const char *a, const char *b) {
  return a == b;
}
KEPT int read_only(void) {
  char title[] = "Saved data", again[] = "Saved data", word[] = "Set";
  return sum(title) - sum(again) + sum(word);
}
KEPT int others(void) {
  char written[] = "Written text", first[] = "Compared text", second[] = "Compared text";
  return bump(written) + are_same(first, second);
}
int main(void) {
  return read_only() != 'S' + 'e' + 't' + 3 || others() != 'X' || others() != 'X';
}
