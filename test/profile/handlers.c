// What an ISR reaches is not cold for having been missed by the run, in which no interrupt came.
// The function `rare` is the same, and was missed too.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=SUBC --implicit-check-not=DIV
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: c2xx-cc -c -DISR %s -o isr.obj && c2xx-cc -c %s -o rest.obj
// RUN: c2xx-cc isr.obj rest.obj && c2xx-sim a.out --watchdog=off --profile=a.prof
//
// The profile says so to a file that does not have the ISR.
// RUN: c2xx-cc -Werror -S %s --profile-use=a.prof -o - | %{check}
//
// RUN: c2xx-cc -O4 -c -DISR %s -o isr.obj && c2xx-cc -O4 -c %s -o rest.obj
// RUN: c2xx-cc -O4 isr.obj rest.obj --profile-use=a.prof --keep-asm && \
// RUN:   %{check} < a.asm

extern volatile unsigned in, out;
extern unsigned (*volatile hook)(unsigned);
unsigned direct(unsigned x);

#ifdef ISR
interrupt void c_int1(void) {
  out = direct(in) + hook(in);
}
#else
// Only `rare` divides by subtraction, which is short. The others multiply, which is fast.
// CHECK: {{^}}_rare:
// CHECK: SUBC
volatile unsigned in, out;

__attribute__((noinline)) unsigned direct(unsigned x) {
  return x / 10;
}

unsigned hooked(unsigned x) {
  return x / 11;
}
unsigned (*volatile hook)(unsigned) = hooked;

__attribute__((noinline)) unsigned rare(unsigned x) {
  return x / 12;
}

// A goal of its own holds against the profile.
__attribute__((noinline, optimize("Otime"))) unsigned urgent(unsigned x) {
  return x / 13;
}

int main(void) {
  for (int i = 0; i < 30000; i++)
    if (in)
      out = rare(in) + urgent(in);
}
#endif
