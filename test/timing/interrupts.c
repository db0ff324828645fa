// Deadlines, the time with interrupts off, latencies, response times and the load.
// DEFINE: %{periods} = --period=c_int2:1000,c_int3:3000
// RUN: %compare --tight _c_int2=1 --tight '(off)=1.02' --sim=--max-cycles=400000 -- %s %{periods}
// RUN: %compare --sim=--max-cycles=400000 -- -O4 --device=ezdsp2407 %s --period=c_int2:2000,c_int3:6000 -DSLOWER=2
// RUN: c2xx-cc -g %s -o %t.out %{periods} --deadline=c_int2:400,main@loop:600 --map=%t.map --timing-report=%t.html
// RUN: FileCheck %s --implicit-check-not=enables < %t.map
// RUN: grep "<h2>Worst path of _c_int2" %t.html
// CHECK: WORST-CASE TIMING
// CHECK: Interrupts are off for at most 5{{..}} cycles, from _critical{{.*}} (interrupts.c:
// CHECK: The handlers take at most {{[23].\..}}% of the time.
// CHECK: 2 _c_int2 {{[23]..}} 5{{..}} 1,000 {{[78]..}}
// CHECK: _main none 5{{..}} 600
// CHECK: Worst path of _c_int2
// CHECK: (interrupts.c:{{[0-9]+}}) {{[0-9]+}} 20{{.}}

// RUN: echo old > %t.out && not c2xx-cc %s -o %t.out --deadline=c_int2:200,gone:5 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: grep -x old %t.out
// LATE: error: c_int2 may take 2{{..}} cycles, and its deadline is 200
// LATE: error: --deadline: the program has no function 'gone'
// RUN: c2xx-cc %s -o %t.out --period=c_int2:500 2>&1 | FileCheck %s --check-prefix=TOO-LONG
// TOO-LONG: warning: _c_int2 may finish {{[78]..}} cycles after its request
#include <c2xx.h>

#ifndef SLOWER
#define SLOWER 1
#endif
#define REGISTER(address) (*(volatile unsigned *)(address))

interrupt void c_int2(void) {
  REGISTER(0x742F) = 0x80;
  (void)REGISTER(0x701E);
  __delay_cycles(200);
}

interrupt void c_int3(void) {
  unsigned state = __disable_interrupts(); /* which does not make it nest */
  REGISTER(0x7430) = 1;
  __restore_interrupts(state);
  __delay_cycles(100);
}

__attribute__((noinline)) void critical(void) {
  unsigned state = __disable_interrupts();
  __delay_cycles(500);
  __restore_interrupts(state);
}

int main(void) {
  REGISTER(0x7029) = 0x68, REGISTER(0x7018) = 4;
  REGISTER(0x7403) = 1000 * SLOWER + 6, REGISTER(0x742C) = 0x80, REGISTER(0x7404) = 0x1040;
  REGISTER(0x7407) = 3000 * SLOWER + 2, REGISTER(0x742D) = 1, REGISTER(0x7408) = 0x1040;
  REGISTER(4) = 6;
  __enable_interrupts();
  for (;;)
    critical();
}
