/* The atoms that stand for rounding, comparing and multiplying integers, each in one form. */
#include "terms.h"

enum {
  MAX_QUOTIENT_BITS = 40,
  MAX_FACTOR_BITS = 56,
  MAX_LOW_BITS = 19,
  MAX_HIGH_BITS = 10,
  MAX_GATED_PARTS = 8
};

static const struct bits NONE = {0};
static const struct interval TRUTH = {0, 1};

/* The integer that a reduced term stands for, as first worked out or as assumed. */
struct view {
  int64_t number;
  uint8_t bits;
  bool is_signed, is_assumed;
  struct bits exact;
  struct interval range;
  const struct scope *scope;
  struct view *next;
};

static struct bits difference(struct terms *terms, struct bits a, struct bits b) {
  return term_combine(terms, 1, a, -1, b);
}

static struct bits from(struct terms *terms, int64_t number, struct bits subtracted) {
  return difference(terms, bits_number(number), subtracted);
}

static struct interval shifted_down(struct interval range, unsigned bits) {
  bool is_bounded = interval_within(range, -two_to(60), two_to(60));
  return is_bounded ? (struct interval){range.min >> bits, range.max >> bits} : range;
}

/* Of a reduced term and its negation, one does. */
static bool leads_negative(struct bits reduced, unsigned bits) {
  for (unsigned i = 0; i < sum_of(reduced)->count; i++) {
    if (sum_of(reduced)->parts[i].factor != two_to(bits - 1))
      return sum_of(reduced)->parts[i].factor < 0;
  }
  return false;
}

static struct bits sign_test(struct terms *terms, struct bits term) {
  struct interval range = term_range(term);
  if (range.min >= 0 || range.max < 0)
    return bits_number(range.max < 0);
  term = term_divide(terms, term, term_alignment(term));
  if (interval_within(term_range(term), -1, 0))
    return from(terms, 0, term);
  if (sum_of(term)->parts[0].factor < 0)
    return from(terms, 1, sign_test(terms, from(terms, -1, term)));
  return term_atom(terms, ATOM_NEGATIVE, 0, term, NONE, TRUTH);
}

/* (u >> j) + v is (u + (v << j)) >> j. Returns j, or 0 if the term has no such part. */
static unsigned undo_quotient(struct terms *terms, struct bits *term, unsigned bits) {
  const struct sum *sum = sum_of(*term);
  for (unsigned i = sum->count; i-- > 0;) {
    struct part part = sum->parts[i];
    unsigned j = part.atom->detail;
    if (part.atom->kind != ATOM_QUOTIENT || ABS(part.factor) != 1 || j + bits > MAX_QUOTIENT_BITS)
      continue;
    struct bits rest = term_combine(terms, 1, *term, -part.factor, term_of(part.atom));
    struct bits inner = part.factor > 0 ? part.atom->x : from(terms, two_to(j) - 1, part.atom->x);
    *term = term_combine(terms, 1, inner, two_to(j), rest);
    return j;
  }
  return 0;
}

static struct bits quotient_of_reduced(struct terms *terms, struct bits term, unsigned bits) {
  unsigned zeros = term_alignment(term);
  if (!term.node)
    return NONE;
  if (zeros)
    return term_quotient(terms, term_divide(terms, term, zeros), bits - zeros);
  struct interval always = shifted_down(term_range_always(term), bits);
  struct bits undone = term;
  unsigned more = undo_quotient(terms, &undone, bits);
  if (more)
    return term_quotient(terms, undone, bits + more);
  if (always.max == always.min + 1)
    return from(terms, always.max, sign_test(terms, term_plus(term, -always.max * two_to(bits))));
  if (leads_negative(term, bits))
    return from(terms, -1, term_quotient(terms, from(terms, -1, term), bits));
  return term_atom(terms, ATOM_QUOTIENT, bits, term, NONE, always);
}

struct bits term_quotient(struct terms *terms, struct bits term, unsigned bits) {
  struct interval range = shifted_down(term_range(term), bits);
  if (!bits || range.min == range.max)
    return bits ? bits_number(range.min) : term;
  struct bits rest = term_reduce(terms, term, bits);
  struct bits whole = term_divide(terms, difference(terms, term, rest), bits);
  struct interval rest_range = shifted_down(term_range(rest), bits);
  rest = rest_range.min == rest_range.max
             ? bits_number(rest_range.min)
             : term_narrow(terms, quotient_of_reduced(terms, rest, bits), rest_range);
  return term_narrow(terms, term_combine(terms, 1, whole, 1, rest), range);
}

/* Twice a term plus the latest borrow, which is how the code compares longs, is halved. */
static bool halve(struct terms *terms, struct bits *term) {
  struct bits borrow = terms->borrow;
  if (!borrow.node || term_alignment(*term) || term_alignment(borrow))
    return false;
  struct bits rest = difference(terms, *term, borrow);
  if (!rest.node || !term_alignment(rest))
    return false;
  *term = term_narrow(terms,
                      term_combine(terms, 1, term_divide(terms, rest, 1), rest.number & 1, borrow),
                      shifted_down(term_range(*term), 1));
  return true;
}

/* The sign of a word is its top bit, and that of anything wider is that of its high part. */
static struct bits sign_of(struct terms *terms, struct bits term) {
  struct interval range = term_range(term);
  if (!term.node || range.min >= 0 || range.max < 0 || interval_within(range, -1, 0) ||
      sum_of(term)->largest < two_to(WORD_BITS) ||
      !interval_within(range, -two_to(MAX_FACTOR_BITS), two_to(MAX_FACTOR_BITS)))
    return sign_test(terms, term);
  if (interval_within(range, INT16_MIN, INT16_MAX))
    return from(terms, 0, term_quotient(terms, term, MAX_SHIFT));
  return sign_of(terms, term_high(terms, term));
}

struct bits term_is_negative(struct terms *terms, struct bits term) {
  halve(terms, &term);
  struct interval range = term_range(term);
  unsigned bits = range.max - range.min <= WORD_MASK ? WORD_BITS : LONG_BITS;
  /* At the end of its range, a test of the sign is one for zero. */
  if (range.max - range.min <= UINT32_MAX && range.min < 0 && range.max >= 0 &&
      (range.min == -1 || !range.max))
    return terms->borrow = range.max ? term_is_zero(terms, term_plus(term, 1), bits)
                                     : from(terms, 1, term_is_zero(terms, term, bits));
  return terms->borrow = term_narrow(terms, sign_of(terms, term), TRUTH);
}

struct bits term_is_zero(struct terms *terms, struct bits term, unsigned bits) {
  struct bits reduced = term_reduce(terms, term, bits);
  if (!reduced.node)
    return bits_number(!reduced.number);
  unsigned zeros = term_alignment(term);
  if (term.number & (two_to(zeros) - 1))
    return NONE;
  if (zeros)
    return term_is_zero(terms, term_divide(terms, term, zeros), bits - zeros);
  struct interval range = term_range(term);
  int64_t wraps = (range.min + two_to(bits - 1)) >> bits;
  if (wraps && range.max - range.min < two_to(bits - 1)) {
    term.number -= wraps * two_to(bits);
    range = term_range(term);
  }
  if (interval_within(range, 1, two_to(bits) - 1) || interval_within(range, 1 - two_to(bits), -1))
    return NONE;
  if (interval_within(range, 0, 1))
    return from(terms, 1, term);
  if (interval_within(range, -1, 0))
    return term_plus(term, 1);
  if (bits > WORD_BITS && interval_within(range, -WORD_MASK, WORD_MASK))
    return term_is_zero(terms, term, WORD_BITS);
  if (leads_negative(reduced, bits))
    reduced = term_reduce(terms, from(terms, 0, reduced), bits);
  return term_atom(terms, ATOM_ZERO, bits, reduced, NONE, TRUTH);
}

static bool has_two_values(struct bits term) {
  return term.node && sum_of(term)->count == 1 &&
         interval_within(sum_of(term)->parts->atom->always, 0, 1);
}

static struct bits product_atom(struct terms *terms, struct bits a, struct bits b) {
  if (sum_of(a)->id > sum_of(b)->id || (a.node == b.node && a.number > b.number))
    return product_atom(terms, b, a);
  return term_narrow(terms,
                     term_atom(terms, ATOM_PRODUCT, 0, a, b,
                               interval_product(term_range_always(a), term_range_always(b))),
                     interval_product(term_range(a), term_range(b)));
}

/* A truth value goes into each part of a sum, so that a choice is as linear as what it chooses. */
static struct bits gated(struct terms *terms, struct sum *truth, struct bits term) {
  if (sum_of(term)->count > MAX_GATED_PARTS)
    return product_atom(terms, term_of(truth), term);
  struct bits result = term_scale(terms, term.number, term_of(truth));
  for (unsigned i = 0; i < sum_of(term)->count; i++) {
    struct sum *atom = sum_of(term)->parts[i].atom;
    bool has_it =
        atom == truth || (atom->kind == ATOM_PRODUCT && (terms_identical(atom->x, term_of(truth)) ||
                                                         terms_identical(atom->y, term_of(truth))));
    result =
        term_combine(terms, 1, result, sum_of(term)->parts[i].factor,
                     has_it ? term_of(atom) : product_atom(terms, term_of(truth), term_of(atom)));
  }
  return result;
}

struct bits term_exact_product(struct terms *terms, struct bits a, struct bits b) {
  if (!a.node || !b.node)
    return a.node ? term_scale(terms, b.number, a) : term_scale(terms, a.number, b);
  if (!has_two_values(a))
    return has_two_values(b) ? term_exact_product(terms, b, a) : product_atom(terms, a, b);
  struct part part = sum_of(a)->parts[0];
  return term_narrow(terms,
                     term_combine(terms, part.factor, gated(terms, part.atom, b), a.number, b),
                     interval_product(term_range(a), term_range(b)));
}

static bool is_small(struct bits term, unsigned bits) {
  return interval_within(term_range_always(term), -two_to(bits), two_to(bits));
}

/* These two keep products far from overflow, at the price of their ranges. */
static struct bits small_word(struct terms *terms, struct bits term) {
  return is_small(term, MAX_LOW_BITS) ? term : term_view(terms, term, WORD_BITS, false);
}

static struct bits scaled(struct terms *terms, struct bits term, int32_t k) {
  unsigned bits = MAX_FACTOR_BITS - g_bit_storage(ABS((int64_t)k));
  if (is_small(term, bits) || !term.node)
    return term.node ? term_scale(terms, k, term)
                     : bits_number((int32_t)bits_evaluate(BITS_MUL, k, term.number));
  term = term_reduce(terms, term, LONG_BITS);
  term = term_reduce(terms, term_scale(terms, k, (struct bits){term.node, (int32_t)term.number}),
                     LONG_BITS);
  return (struct bits){term.node, (int32_t)term.number};
}

/* It goes by words, so that the low word of a product does not depend on how its
 * operands were extended. */
struct bits term_product(struct terms *terms, struct bits a, struct bits b) {
  if (!a.node || !b.node)
    return scaled(terms, a.node ? a : b, (int32_t)(a.node ? b : a).number);
  if ((has_two_values(a) && interval_within(term_range_always(a), -1, 1)) ||
      (has_two_values(b) && interval_within(term_range_always(b), -1, 1)))
    return term_exact_product(terms, a, b);
  struct bits halves[2][2], sum = NONE;
  bool is_exact = true;
  for (unsigned i = 0; i < 2; i++) {
    struct bits whole = i ? b : a;
    halves[i][0] = small_word(terms, term_reduce(terms, whole, WORD_BITS));
    halves[i][1] = term_divide(terms, difference(terms, whole, halves[i][0]), WORD_BITS);
    is_exact &= is_small(halves[i][1], MAX_HIGH_BITS);
  }
  for (unsigned i = 0; i < 2 && !is_exact; i++)
    halves[i][1] = small_word(terms, term_reduce(terms, halves[i][1], WORD_BITS));
  for (unsigned i = 0; i < (is_exact ? 4 : 3); i++)
    sum = term_combine(terms, 1, sum, two_to(WORD_BITS * ((i & 1) + (i >> 1))),
                       term_exact_product(terms, halves[0][i & 1], halves[1][i >> 1]));
  return is_exact ? term_narrow(terms, sum, interval_product(term_range(a), term_range(b))) : sum;
}

static void add_view(struct terms *terms, struct bits reduced, struct view view) {
  view.number = reduced.number;
  view.range = term_range(view.exact);
  view.scope = terms->scope;
  view.next = sum_of(reduced)->views;
  sum_of(reduced)->views = arena_copy(terms->arena, &view, sizeof view);
}

static const struct view *find_view(struct bits reduced, unsigned bits, bool is_signed) {
  for (struct view **link = &sum_of(reduced)->views, *view; (view = *link);) {
    if (view->scope->is_active && view->number == reduced.number && view->bits == bits &&
        view->is_signed == is_signed)
      return view;
    if (view->scope->is_active || view->is_assumed)
      link = &view->next;
    else
      *link = view->next;
  }
  return NULL;
}

struct interval term_assumed_range(struct bits reduced) {
  const struct view *view = find_view(reduced, WORD_BITS, true);
  return view ? view->range : (struct interval){INT16_MIN, INT16_MAX};
}

struct bits term_view(struct terms *terms, struct bits term, unsigned bits, bool is_signed) {
  int64_t least = is_signed ? -two_to(bits - 1) : 0;
  struct bits reduced = term_reduce(terms, term, bits);
  if (!reduced.node)
    return bits_number(((reduced.number - least) & (two_to(bits) - 1)) + least);
  const struct view *view = find_view(reduced, bits, is_signed);
  if (view)
    return term_narrow(terms, view->exact, view->range);
  struct interval wraps = shifted_down(term_range(term_plus(term, -least)), bits);
  struct bits exact = term_plus(term, wraps.min == wraps.max ? -wraps.min * two_to(bits) : 0);
  if (wraps.min != wraps.max && bits == WORD_BITS)
    exact = term_combine(terms, 1, term, -two_to(bits),
                         term_quotient(terms, term_plus(term, -least), bits));
  else if (wraps.min != wraps.max)
    exact = term_combine(terms, 1, term_view(terms, term, WORD_BITS, false), two_to(WORD_BITS),
                         term_view(terms, term_high(terms, term), WORD_BITS, is_signed));
  term_narrow(terms, exact, (struct interval){least, least + two_to(bits) - 1});
  add_view(terms, reduced, (struct view){.bits = bits, .is_signed = is_signed, .exact = exact});
  return exact;
}

static void assume_zero(struct terms *terms, struct bits term) {
  if (!term.node)
    return;
  term = term_divide(terms, term, term_alignment(term));
  term_narrow(terms, sum_of(term)->parts->factor < 0 ? from(terms, 0, term) : term,
              (struct interval){0, 0});
}

bool term_assume(struct terms *terms, struct bits exact, unsigned bits, struct interval range) {
  struct interval old = term_range(exact);
  if (old.max < range.min || old.min > range.max)
    return false;
  range = term_range(term_narrow(terms, exact, range));
  bool is_long = bits == LONG_BITS;
  for (; bits; bits -= WORD_BITS) {
    struct bits reduced = term_reduce(terms, exact, bits);
    for (unsigned is_signed = 0; reduced.node && is_signed < 2; is_signed++) {
      int64_t least = is_signed ? -two_to(bits - 1) : 0;
      struct interval wraps =
          shifted_down((struct interval){range.min - least, range.max - least}, bits);
      const struct view *known = find_view(reduced, bits, is_signed);
      struct bits view = term_plus(exact, -wraps.min * two_to(bits));
      if (wraps.min == wraps.max && known)
        assume_zero(terms, difference(terms, known->exact, view));
      if (wraps.min == wraps.max &&
          !(known && known->is_assumed && terms_identical(known->exact, view) &&
            known->range.max - known->range.min <= range.max - range.min))
        add_view(
            terms, reduced,
            (struct view){.bits = bits, .is_signed = is_signed, .is_assumed = true, .exact = view});
    }
  }
  if (is_long && !interval_within(range, INT16_MIN, WORD_MASK))
    term_assume(terms, term_high(terms, exact), WORD_BITS, shifted_down(range, WORD_BITS));
  return true;
}

/* By way of the low word, so that the two always add up to the whole. */
struct bits term_high(struct terms *terms, struct bits term) {
  struct bits low = term_view(terms, term, WORD_BITS, false);
  return term_narrow(terms, term_divide(terms, difference(terms, term, low), WORD_BITS),
                     shifted_down(term_range(term), WORD_BITS));
}
