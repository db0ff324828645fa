/* Arithmetic on what is known of values. Each result allows all that the chip could compute. */
#include "value.h"

#include <glib.h>

/* A larger index on the stack says nothing, and the address is just somewhere in its frame. */
enum { MAX_OFFSET_SPAN = 1024 };

static uint32_t mask_of(struct value value) {
  return bits_mask(value.bits);
}

bool interval_meet(struct interval *a, struct interval b, unsigned bits) {
  uint32_t mask = bits_mask(bits);
  uint64_t start = (b.low - a->low) & mask, end = start + b.span;
  bool has_head = start <= a->span, has_tail = end > mask;
  if (has_head && has_tail)
    *a = b.span < a->span ? b : *a;
  else if (has_head)
    *a = (struct interval){b.low, MIN(end, a->span) - start};
  else if (has_tail)
    a->span = MIN(end - mask - 1, a->span);
  return has_head || has_tail;
}

static struct interval interval_join(struct interval a, struct interval b, unsigned bits) {
  uint32_t mask = bits_mask(bits);
  uint64_t from_a = MAX((uint64_t)((b.low - a.low) & mask) + b.span, a.span);
  uint64_t from_b = MAX((uint64_t)((a.low - b.low) & mask) + a.span, b.span);
  if (MIN(from_a, from_b) >= mask)
    return (struct interval){0, mask};
  return from_a <= from_b ? (struct interval){a.low, from_a} : (struct interval){b.low, from_b};
}

static bool interval_covers(struct interval a, struct interval b, unsigned bits) {
  return a.span == bits_mask(bits) ||
         (uint64_t)((b.low - a.low) & bits_mask(bits)) + b.span <= a.span;
}

static struct interval interval_of(uint64_t low, uint64_t span, unsigned bits) {
  return span < bits_mask(bits) ? (struct interval){low & bits_mask(bits), span}
                                : (struct interval){0, bits_mask(bits)};
}

struct reach reach_join(struct reach a, struct reach b) {
  return !a.high ? b : !b.high ? a : (struct reach){MIN(a.low, b.low), MAX(a.high, b.high)};
}

/* The bits from bit 0 up to the first that is not in `known`. */
static uint32_t trailing(uint32_t known) {
  return known & ~(known + 1);
}

/* Lets the interval and the bits sharpen each other. */
static struct value settle(struct value value) {
  uint32_t mask = mask_of(value), low_bits = trailing(value.zeros | value.ones);
  struct interval *range = &value.range;
  if (range->span && (value.zeros | value.ones)) {
    interval_meet(range, (struct interval){value.ones, ~value.zeros & ~value.ones & mask},
                  value.bits);
    uint32_t skipped = (value.ones - range->low) & low_bits;
    if (skipped <= range->span)
      *range =
          (struct interval){(range->low + skipped) & mask, (range->span - skipped) & ~low_bits};
  }
  if ((uint64_t)range->low + range->span <= mask) {
    uint32_t differing = range->low ^ (range->low + range->span);
    uint32_t common = differing ? mask & ~bits_mask(g_bit_storage(differing)) : mask;
    value.ones = (value.ones & ~common) | (range->low & common);
    value.zeros = (value.zeros & ~common) | (~range->low & common);
  }
  if (!range->span)
    value.symbol = value.offset = value.offset_span = value.relation = 0;
  return value;
}

static struct value unrelated(struct value value) {
  value.symbol = value.offset = value.offset_span = value.relation = 0;
  return value;
}

/* For a result that is no longer an address, but from which one could be made again. */
static struct value made_from(struct value result, struct value a, struct value b) {
  result.reach = reach_join(a.reach, b.reach);
  return result;
}

struct value value_between(unsigned bits, int64_t least, int64_t most) {
  return settle((struct value){interval_of(least, most - least, bits), .bits = bits});
}

struct value value_from_bits(unsigned bits, uint32_t zeros, uint32_t ones) {
  uint32_t mask = bits_mask(bits);
  return settle((struct value){{0, mask}, zeros & mask, ones & mask, .bits = bits});
}

struct value value_blurred(struct value value) {
  value.range = (struct interval){0, mask_of(value)};
  value.zeros = value.ones = 0;
  return unrelated(value);
}

static int64_t bias_of(struct value value, bool is_signed) {
  return is_signed ? (int64_t)1 << (value.bits - 1) : 0;
}

int64_t value_least(struct value value, bool is_signed) {
  int64_t bias = bias_of(value, is_signed), low = (value.range.low + bias) & mask_of(value);
  return (low + value.range.span > mask_of(value) ? 0 : low) - bias;
}

int64_t value_most(struct value value, bool is_signed) {
  int64_t bias = bias_of(value, is_signed), low = (value.range.low + bias) & mask_of(value);
  return MIN(low + value.range.span, mask_of(value)) - bias;
}

bool value_narrow(struct value *value, struct interval interval) {
  if (!interval_meet(&value->range, interval, value->bits))
    return false;
  if (!value->range.span && (value->range.low & value->zeros || ~value->range.low & value->ones))
    return false;
  *value = settle(*value);
  return true;
}

static struct interval interval_negated(struct interval interval, unsigned bits) {
  return (struct interval){-(interval.low + interval.span) & bits_mask(bits), interval.span};
}

static struct interval word_interval(struct value value, unsigned position) {
  uint64_t below = value.range.low & ((1U << position) - 1);
  return interval_of(value.range.low >> position, (below + value.range.span) >> position,
                     ISA_WORD_BITS);
}

bool value_bounds_symbol(struct value value, struct interval *symbol) {
  *symbol = word_interval(value, value.relation & RELATION_HIGH ? ISA_WORD_BITS : 0);
  symbol->low = (uint16_t)(symbol->low - value.offset);
  if (value.relation & RELATION_NEGATED)
    *symbol = interval_negated(*symbol, ISA_WORD_BITS);
  return value.symbol >= FIRST_SYMBOL && symbol->span < UINT16_MAX;
}

bool value_follow_symbol(struct value *value, struct interval symbol) {
  if (value->range.span > UINT16_MAX || value->relation & RELATION_HIGH)
    return true;
  if (value->relation & RELATION_NEGATED)
    symbol = interval_negated(symbol, ISA_WORD_BITS);
  symbol.low = (uint16_t)(symbol.low + value->offset);
  if (value->bits == ISA_WORD_BITS)
    return value_narrow(value, symbol);
  struct interval part = {0, value->range.span};
  symbol.low = (uint16_t)(symbol.low - value->range.low);
  if (!interval_meet(&part, symbol, ISA_WORD_BITS))
    return false;
  return part.low + part.span > value->range.span ||
         value_narrow(value, (struct interval){value->range.low + part.low, part.span});
}

struct value value_extend(struct value word, bool is_signed) {
  enum { SIGN = 1 << (ISA_WORD_BITS - 1) };
  const uint32_t high_bits = ~(uint32_t)UINT16_MAX;
  int64_t least = value_least(word, is_signed);
  word.range = (struct interval){least, value_most(word, is_signed) - least};
  word.zeros |= !is_signed || word.zeros & SIGN ? high_bits : 0;
  word.ones |= is_signed && word.ones & SIGN ? high_bits : 0;
  word.bits = LONG_BITS;
  return word;
}

struct value value_shift_left(struct value value, unsigned count) {
  if (!count)
    return value;
  struct value result =
      count == ISA_WORD_BITS && !(value.relation & RELATION_HIGH) ? value : unrelated(value);
  result.relation |= result.symbol ? RELATION_HIGH : 0;
  result.range = interval_of((uint64_t)value.range.low << count,
                             (uint64_t)value.range.span << count, value.bits);
  result.zeros = (value.zeros << count | bits_mask(count)) & mask_of(value);
  result.ones = (value.ones << count) & mask_of(value);
  result.region = result.number = 0;
  return settle(result);
}

struct value value_shift_right(struct value value, unsigned count, bool is_signed) {
  struct value result = value_between(value.bits, value_least(value, is_signed) >> count,
                                      value_most(value, is_signed) >> count);
  result.zeros |= value.zeros >> count;
  result.ones |= value.ones >> count;
  return made_from(settle(result), value, value);
}

struct value value_word_at(struct value value, unsigned position) {
  bool is_related = position == (value.relation & RELATION_HIGH ? ISA_WORD_BITS : 0);
  struct value word = is_related ? value : unrelated(value);
  word.relation &= ~RELATION_HIGH;
  word.range = word_interval(value, position);
  word.zeros = (uint16_t)(value.zeros >> position);
  word.ones = (uint16_t)(value.ones >> position);
  word.bits = ISA_WORD_BITS;
  if (position)
    word.region = word.number = 0;
  return settle(word);
}

static bool has_known_low_word(struct value value) {
  return (uint16_t)(value.zeros | value.ones) == UINT16_MAX;
}

/* Gives `sum` the symbol of `a`, if `b` just moves its offset. */
static bool inherit_symbol(struct value *sum, struct value a, struct value b) {
  bool is_high = a.relation & RELATION_HIGH;
  struct interval by = has_known_low_word(b) ? (struct interval){b.ones, 0} : word_interval(b, 0);
  if (is_high && value_is_constant(b) && !(uint16_t)b.ones)
    by.low = b.ones >> ISA_WORD_BITS;
  else if (!a.symbol || is_high ||
           by.span + a.offset_span > (value_is_on_stack(a) ? MAX_OFFSET_SPAN : 0))
    return false;
  sum->symbol = a.symbol;
  sum->relation = a.relation;
  sum->offset = a.offset + by.low;
  sum->offset_span = a.offset_span + by.span;
  if (value_is_on_stack(a) && !sum->offset_span && sum->reach.high)
    sum->reach.low = MIN(sum->reach.low, sum->offset);
  return true;
}

static bool symbols_cancel(struct value a, struct value b) {
  return a.symbol && a.symbol == b.symbol && (a.relation ^ b.relation) == RELATION_NEGATED &&
         !(a.relation & RELATION_HIGH) && !a.offset_span && !b.offset_span;
}

struct value value_add(struct value a, struct value b) {
  uint32_t known = trailing((a.zeros | a.ones) & (b.zeros | b.ones)), bits = a.ones + b.ones;
  struct value sum = {interval_of((uint64_t)a.range.low + b.range.low,
                                  (uint64_t)a.range.span + b.range.span, a.bits),
                      .region = a.region && b.region ? REGION_MANY : a.region | b.region,
                      .reach = reach_join(a.reach, b.reach), .number = MAX(a.number, b.number),
                      .bits = a.bits};
  if (symbols_cancel(a, b)) {
    known = UINT16_MAX;
    bits = a.offset + b.offset;
    sum = (struct value){sum.range, .bits = a.bits};
  } else if (!inherit_symbol(&sum, a, b)) {
    inherit_symbol(&sum, b, a);
  }
  sum.zeros = ~bits & known;
  sum.ones = bits & known;
  return settle(sum);
}

struct value value_subtract(struct value a, struct value b) {
  uint32_t known = trailing(b.zeros | b.ones);
  struct value negative = b;
  negative.range = interval_negated(b.range, b.bits);
  negative.zeros = ~-b.ones & known;
  negative.ones = -b.ones & known;
  negative.offset = -b.offset;
  negative.relation ^= b.symbol ? RELATION_NEGATED : 0;
  negative.region = negative.number = 0;
  if (b.offset_span || (b.relation & RELATION_HIGH && (uint16_t)b.zeros != UINT16_MAX))
    negative = unrelated(negative);
  struct value difference = value_add(a, negative);
  /* What may be the distance between two addresses is no address. */
  if (b.region || b.range.span > INT16_MAX)
    difference.region = difference.number = 0;
  return difference;
}

static bool is_word(struct value value) {
  return (value.zeros | UINT16_MAX) == UINT32_MAX;
}

/* A mask leaves an address in its section, as with a circular buffer. */
static struct value masked(struct value result, struct value a, struct value b) {
  result.region = a.region && b.region ? REGION_MANY : a.region | b.region;
  if (result.range.span <= UINT8_MAX && !result.ones)
    result.region = REGION_NONE;
  return made_from(result, a, b);
}

struct value value_and(struct value a, struct value b) {
  if ((a.zeros | b.ones) == mask_of(a))
    return a;
  if (a.bits == LONG_BITS && value_is_constant(b) && b.ones == UINT16_MAX)
    return value_extend(value_word_at(a, 0), false);
  struct value result = value_between(a.bits, 0, MIN(value_most(a, false), value_most(b, false)));
  result.zeros |= a.zeros | b.zeros;
  result.ones = a.ones & b.ones;
  /* x & (x - 1) clears the lowest bit that is set. */
  if (a.symbol && a.symbol == b.symbol && !a.relation && !b.relation && !a.offset_span &&
      !b.offset_span &&
      ((uint16_t)(a.offset - b.offset) == 1 || (uint16_t)(b.offset - a.offset) == 1))
    result.zeros |=
        (uint16_t)(trailing((uint16_t)(a.offset - b.offset) == 1 ? a.zeros : b.zeros) << 1 | 1);
  return masked(settle(result), a, b);
}

struct value value_or(struct value a, struct value b) {
  if ((a.zeros | b.zeros) == mask_of(a))
    return value_add(a, b);
  return masked(value_from_bits(a.bits, a.zeros & b.zeros, a.ones | b.ones), a, b);
}

struct value value_xor(struct value a, struct value b) {
  if ((a.zeros | b.zeros) == mask_of(a))
    return value_add(a, b);
  if (is_word(a) && is_word(b)) {
    struct value x = value_word_at(a, 0), y = value_word_at(b, 0);
    if (value_is_constant(y) && y.ones == (uint16_t)INT16_MIN)
      return value_extend(value_add(x, y), false);
    if (value_is_constant(y) && y.ones == UINT16_MAX)
      return value_extend(value_subtract(y, x), false);
    struct value difference = value_subtract(x, y);
    if (value_is_constant(difference) && !value_is_constant(x))
      return value_between(a.bits, difference.ones != 0, difference.ones ? UINT16_MAX : 0);
  }
  return made_from(value_from_bits(a.bits, (a.zeros & b.zeros) | (a.ones & b.ones),
                                   (a.zeros & b.ones) | (a.ones & b.zeros)),
                   a, b);
}

struct value value_multiply(struct value a, struct value b, bool is_signed) {
  int64_t ends[2][2] = {{value_least(a, is_signed), value_most(a, is_signed)},
                        {value_least(b, is_signed), value_most(b, is_signed)}};
  int64_t least = INT64_MAX, most = INT64_MIN;
  for (unsigned i = 0; i < 4; i++) {
    int64_t product = ends[0][i / 2] * ends[1][i % 2];
    least = MIN(least, product);
    most = MAX(most, product);
  }
  return made_from(value_between(LONG_BITS, least, most), a, b);
}

static bool is_null(struct value value) {
  return value_is_constant(value) && !value.ones && !value.region;
}

static uint32_t joined_region(struct value a, struct value b) {
  return a.region == b.region || is_null(b) ? a.region : is_null(a) ? b.region : REGION_MANY;
}

struct value value_join(struct value a, struct value b) {
  struct value both = {interval_join(a.range, b.range, a.bits),
                       a.zeros & b.zeros,
                       a.ones & b.ones,
                       joined_region(a, b),
                       .reach = reach_join(a.reach, b.reach),
                       .number =
                           a.number && b.number ? MIN(a.number, b.number) : a.number | b.number,
                       .bits = a.bits};
  struct interval offsets =
      interval_join((struct interval){a.offset, a.offset_span},
                    (struct interval){b.offset, b.offset_span}, ISA_WORD_BITS);
  if (a.symbol && a.symbol == b.symbol && a.relation == b.relation &&
      offsets.span <= (value_is_on_stack(a) ? MAX_OFFSET_SPAN : 0)) {
    both.symbol = a.symbol;
    both.relation = a.relation;
    both.offset = offsets.low;
    both.offset_span = offsets.span;
  }
  return both;
}

struct value value_widen(struct value a, struct value b, bool is_coarse) {
  static const uint32_t limits[] = {15, 63, 255, 1023, INT16_MAX};
  struct value both = value_join(a, b);
  if (both.offset_span != a.offset_span)
    both = unrelated(both);
  if (both.range.span == a.range.span && both.zeros == a.zeros && both.ones == a.ones)
    return both;
  int64_t most = value_most(both, false);
  both.range = (struct interval){0, mask_of(both)};
  both.zeros = both.ones = 0;
  for (size_t i = G_N_ELEMENTS(limits); !is_coarse && i-- > 0 && most <= limits[i];) {
    both.range.span = limits[i];
    both.zeros = ~limits[i] & mask_of(both);
  }
  return both;
}

bool value_covers(struct value a, struct value b, uint32_t first_free) {
  struct reach reach = reach_join(a.reach, b.reach);
  bool keeps_relation =
      !a.symbol || a.symbol >= first_free ||
      (a.symbol == b.symbol && a.relation == b.relation &&
       interval_covers((struct interval){a.offset, a.offset_span},
                       (struct interval){b.offset, b.offset_span}, ISA_WORD_BITS));
  return keeps_relation && interval_covers(a.range, b.range, a.bits) && !(a.zeros & ~b.zeros) &&
         !(a.ones & ~b.ones) && joined_region(a, b) == a.region && reach.low == a.reach.low &&
         reach.high == a.reach.high;
}
