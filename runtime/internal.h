/* What the C files of the library share. Every name that leaves a file is reserved, so that none
 * can meet one of the user's.
 *
 * Start-up code of a user's own applies .cinit, but zeroes nothing and may not load .const. So each
 * variable that must start as zero has an initializer up to its last word, and tables are __flash.
 */
#ifndef C2XX_RUNTIME_INTERNAL_H
#define C2XX_RUNTIME_INTERNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

/* Declares `name` as a second name of the function `original` of this file. */
#define ALIAS(name, original) __typeof__(name) name __attribute__((alias(#original)))

/* Defines a name that the compiler asks for, to bring this file into the link. It is a mere number,
 * so the code still stays only if a weak reference to it does. */
#define OFFER(name) __asm__(" .def " #name "\n" #name " .set 0")

/* The ends of a program, under names that a user's own exit or abort does not replace. */
_Noreturn void __c2xx_halt(int status);
_Noreturn void __c2xx_abort(void);

/* Long numbers are arrays of up to four words (seven to multiply), lowest first. These are in
 * integer/words.asm. */

/* number = number * factor + addend. Returns the word that no longer fits. `count` is not 0. */
unsigned __c2xx_multiply_words(unsigned *number, int count, unsigned factor, unsigned addend);
/* number /= divisor, which is below 0x8000. Returns the remainder. `count` is not 0. */
unsigned __c2xx_divide_words(unsigned *number, int count, unsigned divisor);
/* How many of the words are left without the leading zeros. */
int __c2xx_significant_words(const unsigned *number, int count);
/* number = -number. `count` is not 0. */
void __c2xx_negate_words(unsigned *number, int count);
/* a * b / 2^32, rounded down. */
uint32_t __c2xx_multiply_high(uint32_t a, uint32_t b);

/* Polynomials of x / 2^32, in units of 2^-31. libm/kernels.asm gives their ranges. */
uint32_t __c2xx_sine_series(uint32_t square);
uint32_t __c2xx_cosine_series(uint32_t square);
uint32_t __c2xx_exp_series(uint32_t x);
uint32_t __c2xx_atanh_series(uint32_t square);
uint32_t __c2xx_atan_series(uint32_t square);

/* An integer of any type, and its words. */
union integer {
  unsigned words[4];
  unsigned as_int;
  unsigned long as_long;
  unsigned long long as_long_long;
};

/* IEEE 754 single precision. */
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };
#define SIGN_BIT 0x80000000UL
#define HIDDEN_BIT 0x00800000UL
#define INFINITY_BITS 0x7F800000UL
#define NAN_BITS 0x7FC00000UL
#define ONE_BITS 0x3F800000UL

/* A sign is kept as it lies in a float's high word. */
#define NEGATIVE 0x8000U

union float_bits {
  float value;
  uint32_t bits;
};

static inline uint32_t bits_of(float x) {
  return (union float_bits){.value = x}.bits;
}

static inline float float_of(uint32_t bits) {
  return (union float_bits){.bits = bits}.value;
}

static inline uint32_t magnitude_of(float x) {
  return bits_of(x) & ~SIGN_BIT;
}

static inline unsigned sign_of(float x) {
  return (unsigned)(bits_of(x) >> 16) & NEGATIVE;
}

static inline int biased_exponent_of(float x) {
  return (unsigned)(bits_of(x) >> 16) >> (FRACTION_BITS - 16) & 0xFF;
}

static inline float with_sign(unsigned sign, uint32_t magnitude) {
  return float_of((uint32_t)sign << 16 | magnitude);
}

/* digits * 2^exponent, rounded once. `digits` is not 0, and the exponent within 30000 of 0. */
float __c2xx_compose(unsigned sign, uint32_t digits, int exponent);

#endif
