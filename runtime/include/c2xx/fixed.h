/* Fixed-point arithmetic, and the blocks of control and signal processing. The manual's page
 * "Fixed point" has the cycles, words and errors.
 *
 * Results are rounded to nearest and stop at the limits of their type, unless it says otherwise.
 * Everything is reentrant. */
#ifndef __C2XX_FIXED_H
#define __C2XX_FIXED_H

#include <c2xx.h>

#define __FIXED_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#define __FIXED_BLOCK static __inline__ __attribute__((__unused__))
#define __FIXED_CONST __attribute__((__const__))

/* The integer nearest to x, for constants. */
#define __FIXED_ROUND(x) ((long)(x) + (long)(((x) - (long)(x)) * 2))
#define __FIXED_CONSTANT(x, limit, least, greatest)                                                \
  ((x) >= (limit)-0.5 ? (greatest) : (x) <= -(limit) ? (least) : __FIXED_ROUND(x))

/* ---- Q15: 15 fraction bits in a word, from -1 to just below 1 ---- */

typedef int q15_t;
#define Q15_MAX 0x7FFF
#define Q15_MIN (-0x7FFF - 1)
#define Q15(x) ((q15_t)__FIXED_CONSTANT((x)*32768.0, 32768.0, Q15_MIN, Q15_MAX))

/* Gains from -8 to just below 8, and the coefficients of a biquad, from -2 to just below 2. */
#define Q12(x) Q15((x) / 8.0)
#define Q14(x) Q15((x) / 2.0)

/* An angle is a Q15 fraction of pi, so it wraps as a word does: a turn is 65,536. */
#define Q15_DEGREES(x) ((q15_t)__FIXED_ROUND((x) / 360.0 * 65536))

/* From Q30, as a sum of products is. */
__FIXED_INLINE q15_t q15_from_q30(long x) {
  x += 1 << 14;
  return (q15_t)(__lsadd(x, x) >> 16);
}

__FIXED_INLINE q15_t q15_add(q15_t a, q15_t b) {
  return __sadd(a, b);
}

__FIXED_INLINE q15_t q15_sub(q15_t a, q15_t b) {
  return __ssub(a, b);
}

__FIXED_INLINE q15_t q15_abs(q15_t a) {
  return __sabs(a);
}

__FIXED_INLINE q15_t q15_mul(q15_t a, q15_t b) {
  return q15_from_q30((long)a * b);
}

/* Rounds toward zero. */
__FIXED_CONST q15_t q15_div(q15_t a, q15_t b);

/* The whole part of the square root of an integer. */
__FIXED_CONST unsigned q_isqrt(unsigned long n);

/* These round down. The root of a negative number is 0. */
__FIXED_CONST q15_t q15_sqrt(q15_t x);
__FIXED_CONST q15_t q15_magnitude(q15_t x, q15_t y);

__FIXED_CONST q15_t q15_sin(q15_t angle);
__FIXED_CONST q15_t q15_cos(q15_t angle);
__FIXED_CONST q15_t q15_atan2(q15_t y, q15_t x);

struct q15_rotation {
  q15_t cos, sin;
};

__FIXED_CONST long __q15_sincos(q15_t angle);

__FIXED_INLINE struct q15_rotation q15_sincos(q15_t angle) {
  long both = __q15_sincos(angle);
  struct q15_rotation rotation;
  rotation.cos = (q15_t)both;
  rotation.sin = (q15_t)(both >> 16);
  return rotation;
}

/* ---- IQ: a long with IQ_BITS fraction bits ----
 *
 * Each iq_NAME has a form iqn_NAME, whose last argument is the number of fraction bits: from 1 to
 * 30, and for iqn_mul written as a plain decimal number. */

#ifndef IQ_BITS
#define IQ_BITS 24
#endif
#if IQ_BITS < 1 || IQ_BITS > 30
#error IQ_BITS must be from 1 to 30
#endif

typedef long iq_t;
#define IQ_MAX 0x7FFFFFFFL
#define IQ_MIN (-0x7FFFFFFFL - 1)

/* A floating constant has 24 significant bits. */
#define IQN(x, bits)                                                                               \
  ((iq_t)__FIXED_CONSTANT((x) * (double)(1L << (bits)), 2147483648.0, IQ_MIN, IQ_MAX))
#define IQ(x) IQN(x, IQ_BITS)

#define __IQ_DECLARE(tens)                                                                         \
  __FIXED_CONST iq_t __iq##tens##1_mul(iq_t, iq_t), __iq##tens##2_mul(iq_t, iq_t),                 \
      __iq##tens##3_mul(iq_t, iq_t), __iq##tens##4_mul(iq_t, iq_t), __iq##tens##5_mul(iq_t, iq_t), \
      __iq##tens##6_mul(iq_t, iq_t), __iq##tens##7_mul(iq_t, iq_t), __iq##tens##8_mul(iq_t, iq_t), \
      __iq##tens##9_mul(iq_t, iq_t)
__IQ_DECLARE();
__IQ_DECLARE(1);
__IQ_DECLARE(2);
__FIXED_CONST iq_t __iq10_mul(iq_t, iq_t), __iq20_mul(iq_t, iq_t), __iq30_mul(iq_t, iq_t);
#define __IQ_MUL(bits) __iq##bits##_mul

__FIXED_CONST iq_t __iq_div(iq_t a, iq_t b, int shift);
__FIXED_CONST iq_t __iq_sqrt(int shift, iq_t x);

#define iqn_mul(a, b, bits) __IQ_MUL(bits)(a, b)
#define iqn_div(a, b, bits) __iq_div(a, b, 30 - (bits))
#define iqn_reciprocal(x, bits) iqn_div(1L << (bits), x, bits)
#define iqn_sqrt(x, bits) __iq_sqrt(31 - (bits), x)

__FIXED_CONST iq_t iq_magnitude(iq_t x, iq_t y);

/* Angles are in radians. The logarithm of a number that is not positive is IQ_MIN. */
__FIXED_CONST iq_t iqn_sin(iq_t angle, int bits);
__FIXED_CONST iq_t iqn_cos(iq_t angle, int bits);
void iqn_sincos(iq_t angle, iq_t *sine, iq_t *cosine, int bits);
__FIXED_CONST iq_t iqn_atan2(iq_t y, iq_t x, int bits);
__FIXED_CONST iq_t iqn_exp(iq_t x, int bits);
__FIXED_CONST iq_t iqn_log(iq_t x, int bits);

/* A NaN becomes 0. */
__FIXED_CONST iq_t iqn_from_float(float x, int bits);
__FIXED_CONST float iqn_to_float(iq_t x, int bits);

/* Writes x with 0 to 9 decimals into `text`, which has IQ_TEXT_WORDS, and returns that. */
#define IQ_TEXT_WORDS 22
char *iqn_to_text(char *text, iq_t x, int decimals, int bits);

/* Reads blanks, a sign, and digits with or without a point. As with strtol, *end is then the first
 * character that was not used, or `text` if there was no number; `end` may be null. */
iq_t iqn_from_text(const char *text, char **end, int bits);

#define iq_add(a, b) __lsadd(a, b)
#define iq_sub(a, b) __lssub(a, b)
#define iq_abs(x) __lsabs(x)
#define iq_mul(a, b) iqn_mul(a, b, IQ_BITS)
#define iq_div(a, b) iqn_div(a, b, IQ_BITS)
#define iq_reciprocal(x) iqn_reciprocal(x, IQ_BITS)
#define iq_sqrt(x) iqn_sqrt(x, IQ_BITS)
#define iq_sin(angle) iqn_sin(angle, IQ_BITS)
#define iq_cos(angle) iqn_cos(angle, IQ_BITS)
#define iq_sincos(angle, sine, cosine) iqn_sincos(angle, sine, cosine, IQ_BITS)
#define iq_atan2(y, x) iqn_atan2(y, x, IQ_BITS)
#define iq_exp(x) iqn_exp(x, IQ_BITS)
#define iq_log(x) iqn_log(x, IQ_BITS)
#define iq_from_float(x) iqn_from_float(x, IQ_BITS)
#define iq_to_float(x) iqn_to_float(x, IQ_BITS)
#define iq_to_text(text, x, decimals) iqn_to_text(text, x, decimals, IQ_BITS)
#define iq_from_text(text, end) iqn_from_text(text, end, IQ_BITS)

/* x times a Q15 gain, rounded down. It wraps only for IQ_MIN times -1. */
__FIXED_INLINE iq_t iq_mul_q15(iq_t x, q15_t gain) {
  return 2 * ((long)(int)(x >> 16) * gain) + ((long)(unsigned)x * gain >> 15);
}

#if IQ_BITS >= 15
#define iq_from_q15(x) ((iq_t)(x) * (1L << (IQ_BITS - 15)))
#define iq_to_q15(x) __sat16((iq_t)(x) >> (IQ_BITS - 15)) /* rounds down */
#endif

/* These three are Q15 in a long, as their results can be far from 1. */
#define q15_reciprocal(x) iqn_reciprocal((q15_t)(x), 15)
#define q15_exp(x) iqn_exp(x, 15)
#define q15_log(x) iqn_log(x, 15)

#define q15_from_float(x) __sat16(iqn_from_float(x, 15))
#define q15_to_float(x) iqn_to_float((q15_t)(x), 15)
#define q15_to_text(text, x, decimals) iqn_to_text(text, (q15_t)(x), decimals, 15)
#define q15_from_text(text, end) __sat16(iqn_from_text(text, end, 15))

/* ---- Motor control ---- */

struct q15_abc {
  q15_t a, b, c;
};

struct q15_alpha_beta {
  q15_t alpha, beta;
};

struct q15_dq {
  q15_t d, q;
};

#define __Q15_ONE_OVER_ROOT_3 18919
#define __Q15_HALF_ROOT_3 28378

/* From two of three phases whose sum is 0. A vector is as long as the phases' amplitude. */
__FIXED_INLINE struct q15_alpha_beta q15_clarke(q15_t a, q15_t b) {
  struct q15_alpha_beta v;
  v.alpha = a;
  v.beta = q15_from_q30((long)a * __Q15_ONE_OVER_ROOT_3 + 2 * ((long)b * __Q15_ONE_OVER_ROOT_3));
  return v;
}

__FIXED_INLINE struct q15_abc q15_inverse_clarke(struct q15_alpha_beta v) {
  long across = (long)v.beta * __Q15_HALF_ROOT_3, along = (long)v.alpha << 14;
  struct q15_abc phases;
  phases.a = v.alpha;
  phases.b = q15_from_q30(across - along);
  phases.c = q15_from_q30(-across - along);
  return phases;
}

__FIXED_INLINE struct q15_dq q15_park(struct q15_alpha_beta v, struct q15_rotation r) {
  struct q15_dq turned;
  turned.d = q15_from_q30((long)v.alpha * r.cos + (long)v.beta * r.sin);
  turned.q = q15_from_q30((long)v.beta * r.cos - (long)v.alpha * r.sin);
  return turned;
}

__FIXED_INLINE struct q15_alpha_beta q15_inverse_park(struct q15_dq v, struct q15_rotation r) {
  struct q15_alpha_beta turned;
  turned.alpha = q15_from_q30((long)v.d * r.cos - (long)v.q * r.sin);
  turned.beta = q15_from_q30((long)v.q * r.cos + (long)v.d * r.sin);
  return turned;
}

/* The output is kp * error + integral, within min and max. Each step adds ki * error to the
 * integral, unless the output is at a limit. The gains are not negative. */
struct q15_pi {
  q15_t ki;      /* Q15, for each step */
  long integral; /* Q31 */
  int kp;        /* Q12 */
  q15_t max, min;
};

#define Q15_PI(kp, ki, min, max)                                                                   \
  { Q15(ki), 0, Q12(kp), Q15(max), Q15(min) }

__FIXED_BLOCK q15_t q15_pi_step(struct q15_pi *pi, q15_t reference, q15_t measured) {
  q15_t error = __ssub(reference, measured);
  long integral = __lsadd(pi->integral, 2 * ((long)pi->ki * error));
  long output = (long)pi->kp * error + ((long)(q15_t)(integral >> 16) << 12);
  if (output > (long)pi->max << 12) {
    if ((q15_t)(pi->integral >> 16) > pi->max)
      pi->integral = (long)pi->max << 16;
    return pi->max;
  }
  if (output < (long)pi->min << 12) {
    if ((q15_t)(pi->integral >> 16) < pi->min)
      pi->integral = (long)pi->min << 16;
    return pi->min;
  }
  pi->integral = integral;
  return (q15_t)(output >> 12);
}

/* Moves `value` toward `target`, by at most `step`, which is not negative. */
__FIXED_INLINE q15_t q15_ramp(q15_t value, q15_t target, q15_t step) {
  long distance = (long)target - value;
  return distance > step ? value + step : distance < -step ? value - step : target;
}

__FIXED_INLINE iq_t iq_ramp(iq_t value, iq_t target, iq_t step) {
  long distance = __lssub(target, value);
  return distance > step ? value + step : distance < -step ? value - step : target;
}

/* From its doubled distance to one half. */
__FIXED_INLINE q15_t __q15_duty(q15_t distance) {
  return (distance >> 1) + 0x4000;
}

/* Space-vector modulation: the share of the period for which each phase is high, from 0 to Q15_MAX.
 * A vector of length 1 is the bus voltage over the root of 3, the most that stays undistorted. */
__FIXED_BLOCK struct q15_abc q15_svm(struct q15_alpha_beta v) {
  /* Doubled, and with h = alpha / root 3, the phases are 2 h, -h + beta and -h - beta. Adding half
   * the middle one centres them. */
  q15_t apart = 3 * (q15_t)((long)v.alpha * __Q15_ONE_OVER_ROOT_3 >> 16);
  q15_t reach = (q15_t)((v.beta < 0 ? -(long)v.beta : v.beta) >> 1);
  q15_t middle = apart > reach ? reach : apart < -reach ? -reach : apart;
  struct q15_abc duty;
  duty.a = __q15_duty(__sadd(middle, apart));
  duty.b = __q15_duty(__sadd(middle - apart, v.beta));
  duty.c = __q15_duty(__ssub(middle - apart, v.beta));
  return duty;
}

/* A duty cycle in counts of a timer. */
__FIXED_INLINE unsigned q15_to_counts(q15_t duty, unsigned period) {
  return (unsigned)((unsigned long)(unsigned)duty * period >> 15);
}

/* Field-oriented control of the currents of a three-phase machine. */
struct q15_foc {
  struct q15_pi d, q;
  struct q15_dq reference;
  struct q15_dq current, voltage; /* of the last step */
  struct q15_abc duty;
};

/* One step, from the currents of phases a and b and the rotor's electrical angle to `duty`: Clarke,
 * Park, the two controllers, inverse Park and modulation. */
void q15_foc_step(struct q15_foc *foc, q15_t a, q15_t b, q15_t angle);

/* ---- Signal processing ---- */

/* Rounds down. 0 if `count` is not positive. */
__attribute__((__pure__)) q15_t q15_rms(const q15_t *samples, int count);

/* Takes a sample into the delay line, which has `taps` words, the newest first, and returns its sum
 * of products with the coefficients. That sum must stay between -2 and 2. */
__FIXED_INLINE q15_t q15_fir(const q15_t *coefficients, q15_t *delay, int taps, q15_t sample) {
  long sum = 0;
  int i;
  for (i = taps - 1; i > 0; i--) {
    delay[i] = delay[i - 1];
    sum += (long)coefficients[i] * delay[i];
  }
  delay[0] = sample;
  return q15_from_q30(sum + (long)coefficients[0] * sample);
}

/* y = b0 x + b1 x1 + b2 x2 - a1 y1 - a2 y2, in direct form I. The sum must stay between -4 and 4.
 */
struct q15_biquad {
  int b0, b1, b2, a1, a2; /* Q14 */
  q15_t x1, x2, y1, y2;
};

#define Q15_BIQUAD(b0, b1, b2, a1, a2)                                                             \
  { Q14(b0), Q14(b1), Q14(b2), Q14(a1), Q14(a2), 0, 0, 0, 0 }

__FIXED_BLOCK q15_t q15_biquad_step(struct q15_biquad *f, q15_t x) {
  long sum = (long)f->b0 * x + (long)f->b1 * f->x1 + (long)f->b2 * f->x2 - (long)f->a1 * f->y1 -
             (long)f->a2 * f->y2 + (1 << 13);
  f->x2 = f->x1;
  f->x1 = x;
  f->y2 = f->y1;
  sum = __lsadd(sum, sum);
  return f->y1 = (q15_t)(__lsadd(sum, sum) >> 16);
}

__FIXED_BLOCK q15_t q15_biquad_cascade(struct q15_biquad *sections, int count, q15_t x) {
  for (; count > 0; count--)
    x = q15_biquad_step(sections++, x);
  return x;
}

struct q15_complex {
  q15_t re, im;
};

/* Replaces the data by their discrete Fourier transform over `points`. No input may be longer than
 * 1. Returns 0, and changes nothing, unless `points` is a power of two from 4 to 512. */
int q15_fft(struct q15_complex *data, int points);

/* The same for real data, with 8 to 1024 points. The result is the first `points` / 2 complex
 * numbers; the imaginary part of the first is replaced by the real number at half the rate. */
int q15_real_fft(q15_t *data, int points);

#endif
