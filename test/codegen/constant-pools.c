// At -O4, constants that would take a second word lie in the data page of the static frames.
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s
// RUN: %run-all-levels %s
// They stay in the code of old projects, and wherever main may run without start-up.
// RUN: c2xx-cc -O4 --legacy -w --whole-program -S %s -o - | FileCheck --check-prefix=NONE %s
// RUN: c2xx-cc -O4 %s -o %t.out && c2xx-objdump -d %t.out | FileCheck --check-prefix=POOLED %s
// RUN: printf '\t.global _main\n\tB _main\n' >%t.asm
// RUN: c2xx-cc -O4 %s %t.asm -o %t.out && c2xx-objdump -d %t.out | FileCheck --check-prefix=KEPT %s
// So they do where the program could clear its variables.
// RUN: echo 'SECTIONS { .bss: { _first = .; *(.bss) } PAGE 1 }' >%t.cmd
// RUN: c2xx-cc -O4 %s %t.cmd -o %t.out && c2xx-objdump -d %t.out | FileCheck --check-prefix=KEPT %s
// RUN: echo '_last = end;' >%t.cmd
// RUN: c2xx-cc -O4 %s %t.cmd -o %t.out && c2xx-objdump -d %t.out | FileCheck --check-prefix=KEPT %s
// NONE-NOT:   constants$
// POOLED-NOT: #1235h
// KEPT:       #1235h
volatile int input = 2000, output;

__attribute__((noinline)) static void scale(void) {
  output = (int)((long)(input ^ 0x1235) * 23170 >> 15);
}

int main(void) {
  for (int i = 0; i < 100; i++)
    scale();
  return output != 3963;
}
// CHECK:     {{XOR|LACL|LACC}} constants$
// CHECK-NOT: SPLK
// CHECK:     {{MPY|LT}} constants$
