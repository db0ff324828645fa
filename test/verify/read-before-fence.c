// The plain read of `pointer` is not the volatile one after the fence, although the write between
// them changes nothing and so holds nothing up.
// RUN: c2xx-cc -O2 -Ospace -S %s -o %t.asm --verify=- | FileCheck %s
// CHECK: "result": "proved"
int before[7], after[9];
long *pointer;

void f(int value) {
  *pointer ^= before + 7 == after + 8;
  after[8] = value;
  asm("");
  **(volatile long *volatile *)&pointer |= 5;
  before[0] += after[0]; /* puts both on one page, where their addresses are known to differ */
  before[1] += after[1];
}
