/* What is known of a word, or of the 32 bits of ACC or P, without running the program.
 *
 * An interval bounds counters, and known bits follow masks and status words. A symbol ties unknown
 * values to each other: it tells that `end - p` is 16, and lets a test of ACC narrow the word that
 * ACC was loaded from. An address also keeps the section that it was made from. */
#ifndef C2XX_LINK_VALUE_H
#define C2XX_LINK_VALUE_H

#include "c2xx/isa_sizes.h"

#include <stdbool.h>
#include <stdint.h>

/* The numbers from `low` to `low + span`, which may wrap around. */
struct interval {
  uint32_t low, span;
};

/* Offsets on the stack, from `low` to `high`. There are none if `high` is 0. */
struct reach {
  uint16_t low, high;
};

enum { LONG_BITS = 2 * ISA_WORD_BITS };
enum { NO_SYMBOL, STACK_SYMBOL, FIRST_SYMBOL };
/* REGION_STATUS marks a copy of ST0, which no unknown pointer is taken to change. From
 * REGION_SECTIONS on, a region is that plus the index of an input section. */
enum { REGION_NONE, REGION_STACK, REGION_STATUS, REGION_MANY, REGION_SECTIONS };
enum { RELATION_NEGATED = 1, RELATION_HIGH = 2 };

/* It has no padding, so that memcmp compares two. */
struct value {
  struct interval range;
  uint32_t zeros, ones;
  uint32_t region;
  /* The low word, or the high one, is the symbol or its negative, plus `offset`. Only on the stack
   * may the offset be up to `offset_span` more. */
  uint32_t symbol;
  uint16_t offset, offset_span;
  struct reach reach; /* the frames that it may point into */
  uint16_t number;    /* a plain number that it was made from and that may be an address, or 0 */
  uint8_t relation, bits;
};

static inline uint32_t bits_mask(unsigned bits) {
  return UINT32_MAX >> (LONG_BITS - bits);
}

static inline bool value_is_constant(struct value value) {
  return !value.range.span;
}

static inline bool value_is_on_stack(struct value value) {
  return value.symbol == STACK_SYMBOL && !value.relation;
}

static inline struct value value_constant(unsigned bits, uint32_t number) {
  number &= bits_mask(bits);
  return (struct value){{number, 0}, ~number & bits_mask(bits), number, .bits = bits};
}

static inline struct value value_unknown(unsigned bits) {
  return (struct value){{0, bits_mask(bits)}, .bits = bits};
}

static inline struct interval interval_complement(struct interval interval, unsigned bits) {
  return (struct interval){(interval.low + interval.span + 1) & bits_mask(bits),
                           bits_mask(bits) - interval.span - 1};
}

/* Narrows `a` to what it has in common with `b`, or more. Returns false if that is nothing. */
bool interval_meet(struct interval *a, struct interval b, unsigned bits);
struct reach reach_join(struct reach a, struct reach b);

struct value value_between(unsigned bits, int64_t least, int64_t most);
struct value value_from_bits(unsigned bits, uint32_t zeros, uint32_t ones);
/* Anything, but still an address within its section or frame if it was one. */
struct value value_blurred(struct value value);
int64_t value_least(struct value value, bool is_signed);
int64_t value_most(struct value value, bool is_signed);
/* Returns false if the value cannot lie in the interval. */
bool value_narrow(struct value *value, struct interval interval);
/* Where its symbol lies, as the value shows. Returns false if it shows nothing. */
bool value_bounds_symbol(struct value value, struct interval *symbol);
/* The reverse, for a value with that symbol. Returns false if it is impossible. */
bool value_follow_symbol(struct value *value, struct interval symbol);

struct value value_extend(struct value word, bool is_signed);
struct value value_shift_left(struct value value, unsigned count);
struct value value_shift_right(struct value value, unsigned count, bool is_signed);
/* The 16 bits from bit `position` up. */
struct value value_word_at(struct value value, unsigned position);
struct value value_add(struct value a, struct value b);
struct value value_subtract(struct value a, struct value b);
struct value value_and(struct value a, struct value b);
struct value value_or(struct value a, struct value b);
struct value value_xor(struct value a, struct value b);
struct value value_multiply(struct value a, struct value b, bool is_signed);

struct value value_join(struct value a, struct value b);
/* A join that grows in few and large steps, so that repeating it comes to an end. */
struct value value_widen(struct value a, struct value b, bool is_coarse);
/* Whether `a` allows all that `b` does. Symbols from `first_free` on may stand for anything. */
bool value_covers(struct value a, struct value b, uint32_t first_free);

#endif
