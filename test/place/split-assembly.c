// asm() may count on the distance between two labels, so its function is never split.
// RUN: %measure -O2 %s -- --spm=static --spm-size=40 | FileCheck %s --implicit-check-not=counted+
// CHECK: counted: stays in
// CHECK: masked: moved to SARAM
// CHECK: masked+0x{{[0-9A-F]+}}: stays in
volatile int total, rare[4];

__attribute__((noinline)) void counted(void) {
  for (int i = 0; i < 900; i++) {
    asm("        CALL    here\n"
        "here:   POP\n"
        "        ADD     #there-here\n"
        "        BACC\n"
        "        .loop   60\n"
        "        ADD     #1\n"
        "        .endloop\n"
        "there:  ADD     #1");
    total++;
  }
}

// Masking interrupts is no reason to stay whole.
__attribute__((noinline)) void masked(void) {
  for (int i = 0; i < 200; i++)
    total += i & 1;
  asm(" SETC INTM");
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++)
    rare[i & 3] = rare[0] * rare[1] + rare[2] * i;
}

int main(void) {
  counted();
  masked();
  return total != 1000;
}
