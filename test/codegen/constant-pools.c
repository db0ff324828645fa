// At -O4, constants that would take a second word lie in the data page of the static frames.
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s
// RUN: %run-all-levels %s
// They stay in the code of old projects, and wherever main may run without start-up.
// RUN: c2xx-cc -O4 --legacy -w --whole-program -S %s -o - | FileCheck --check-prefix=NONE %s
// RUN: c2xx-cc -O4 %s -o %t.out && c2xx-objdump -t %t.out | FileCheck --check-prefix=SOME %s
// RUN: printf '\t.global _main\n\tB _main\n' >%t.asm
// RUN: c2xx-cc -O4 %s %t.asm -o %t.out && c2xx-objdump -t %t.out | FileCheck --check-prefix=NONE %s
// NONE-NOT: constants$
// SOME: constants$
volatile int input = 2000, output;

__attribute__((noinline)) static void scale(void) {
  output = (int)((long)(input ^ 0x1234) * 23170 >> 15);
}

int main(void) {
  for (int i = 0; i < 100; i++)
    scale();
  return output != 3939;
}
// CHECK:     XOR constants$
// CHECK-NOT: SPLK
// CHECK:     {{MPY|LT}} constants$
