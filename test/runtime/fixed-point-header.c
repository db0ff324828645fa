// What library.py leaves out of <c2xx/fixed.h>: constants, macros, refusals, and that the step in
// assembly is exactly its blocks.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -c --legacy -w %s -o %t.obj
#define IQ_BITS 20
#include "Inputs/expect.h"

#include <c2xx/fixed.h>

static const q15_t fractions[] = {Q15(0.5), Q15(-1),   Q15(1),   Q15(-7),
                                  Q15(0.1), Q15(-0.1), Q12(-1.5)};
static const iq_t numbers[] = {IQ(1), IQ(-0.1), IQ(2048), IQ(-2048), IQN(8388609, 1), IQN(1.25, 1)};

static void check_constants(void) {
  EXPECT(!memcmp(fractions, (q15_t[]){16384, Q15_MIN, Q15_MAX, Q15_MIN, 3277, -3277, -6144}, 7));
  EXPECT(!memcmp(numbers, (iq_t[]){1L << 20, -104858, IQ_MAX, IQ_MIN, 16777218, 3}, 12));
  EXPECT(Q15_DEGREES(90) == 0x4000 && Q15_DEGREES(270) == -0x4000 && Q15_DEGREES(360) == 0);
}

static void check_macros(void) {
  char text[IQ_TEXT_WORDS], *end = NULL;
  EXPECT(iq_mul(IQ(1.5), IQ(-4)) == IQ(-6) && iq_div(IQ(6), IQ(3)) == IQ(2));
  EXPECT(iq_mul(IQ_MIN + 5, IQ(1)) == IQ_MIN + 5 && iq_mul(IQ_MIN + 5, IQ(1) + 1) == IQ_MIN);
  EXPECT(iq_sqrt(IQ(144)) == IQ(12) && iq_magnitude(IQ(3), IQ(-4)) == IQ(5));
  EXPECT(iq_reciprocal(IQ(8)) == IQ(0.125) && iq_add(IQ_MAX, 1) == IQ_MAX);
  EXPECT(iq_sin(0) == 0 && iq_cos(0) == IQ(1) && iq_exp(0) == IQ(1) && iq_log(IQ(1)) == 0);
  EXPECT(iq_from_q15(Q15(-0.5)) == IQ(-0.5) && iq_to_q15(IQ(3)) == Q15_MAX);
  EXPECT(iq_to_float(IQ(-2.5)) == -2.5 && q15_from_float(0.25) == Q15(0.25));
  EXPECT(q15_reciprocal(Q15(-0.25)) == -4 * 32768L && q15_exp(Q15(0.5)) == 54025);
  EXPECT(q15_log(Q15(0.25)) == -45426 && q15_to_counts(Q15(0.25), 1000) == 250);
  EXPECT_TEXT(q15_to_text(text, Q15_MIN, 2), "-1.00");
  EXPECT_TEXT(iqn_to_text(text, IQ_MIN, 20, 1), "-1073741824.000000000");
  EXPECT(iq_from_text(" -1.5V", &end) == IQ(-1.5) && *end == 'V');
  EXPECT(q15_from_text("-.x", &end) == 0 && *end == '-');
}

static void check_refusals(void) {
  q15_t data[8] = {1};
  EXPECT(!q15_fft((void *)data, 2) && !q15_fft((void *)data, 12) && !q15_fft((void *)data, 1024));
  EXPECT(!q15_fft((void *)data, -4) && !q15_real_fft(data, 4) && !q15_real_fft(data, 2048));
  EXPECT(data[0] == 1 && q15_rms(data, 0) == 0);
}

static void step_by_blocks(struct q15_foc *foc, q15_t a, q15_t b, q15_t angle) {
  struct q15_rotation rotation = q15_sincos(angle);
  foc->current = q15_park(q15_clarke(a, b), rotation);
  foc->voltage.d = q15_pi_step(&foc->d, foc->reference.d, foc->current.d);
  foc->voltage.q = q15_pi_step(&foc->q, foc->reference.q, foc->current.q);
  foc->duty = q15_svm(q15_inverse_park(foc->voltage, rotation));
}

/* Often small, and often at a limit. */
static q15_t any_q15(void) {
  q15_t x = (q15_t)((unsigned)rand() << 1 ^ rand());
  return rand() & 0x100 ? x >> (rand() >> 12) : q15_add(x, x);
}

static void check_step(void) {
  for (int i = 0; i < 300; i++) {
    struct q15_foc foc, expected;
    for (unsigned word = 0; word < sizeof foc; word++)
      ((q15_t *)&foc)[word] = any_q15();
    for (struct q15_pi *pi = &foc.d; pi; pi = pi == &foc.d ? &foc.q : NULL) {
      pi->kp = q15_abs(pi->kp) >> (i & 7);
      pi->ki = q15_abs(pi->ki);
      pi->max = q15_abs(pi->max);
      pi->min = ~q15_abs(pi->min);
    }
    expected = foc;
    q15_t a = any_q15(), b = any_q15(), angle = any_q15();
    q15_foc_step(&foc, a, b, angle);
    step_by_blocks(&expected, a, b, angle);
    EXPECT(!memcmp(&foc, &expected, sizeof foc));
  }
}

int main(void) {
  check_constants();
  check_macros();
  check_refusals();
  check_step();
  return 0;
}
