/* Sums of atoms, each made once, and the ranges that they are known to lie in. */
#include "terms.h"

#include <string.h>

enum { FIRST_BUCKETS = 256, MAX_PARTS = 2048, MAX_PARTS_IN_ALL = 1 << 23 };

/* A bound this far out is no bound. */
static const int64_t UNBOUNDED = INT64_C(1) << 61;

void terms_init(struct terms *terms, struct arena *arena) {
  *terms = (struct terms){.algebra = {terms_defer},
                          .arena = arena,
                          .buckets = ARENA_ARRAY(arena, struct sum *, FIRST_BUCKETS),
                          .bucket_count = FIRST_BUCKETS};
  scope_activate(terms, scope_below(terms, NULL));
}

/* Scopes */

struct scope *scope_below(struct terms *terms, struct scope *parent) {
  return arena_copy(terms->arena, &(struct scope){parent, parent ? parent->depth + 1 : 0, false},
                    sizeof(struct scope));
}

struct scope *scope_common(struct scope *a, struct scope *b) {
  while (a != b) {
    if (a->depth > b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  return a;
}

void scope_activate(struct terms *terms, struct scope *scope) {
  struct scope *common = scope;
  for (; common && !common->is_active; common = common->parent)
    common->is_active = true;
  for (struct scope *left = terms->scope; left != common; left = left->parent)
    left->is_active = false;
  terms->scope = scope;
}

/* Ranges */

static bool is_bounded(struct interval range) {
  return range.min > -UNBOUNDED && range.max < UNBOUNDED;
}

static struct interval bounded(__int128 min, __int128 max) {
  return min > -UNBOUNDED && max < UNBOUNDED ? (struct interval){(int64_t)min, (int64_t)max}
                                             : (struct interval){-UNBOUNDED, UNBOUNDED};
}

/* sum + factor * range */
static struct interval add_scaled(struct interval sum, int64_t factor, struct interval range) {
  if (!is_bounded(sum) || !is_bounded(range))
    return bounded(-UNBOUNDED, UNBOUNDED);
  __int128 a = (__int128)factor * range.min, b = (__int128)factor * range.max;
  return bounded(sum.min + MIN(a, b), sum.max + MAX(a, b));
}

struct interval interval_product(struct interval a, struct interval b) {
  if (!is_bounded(a))
    return a;
  struct interval low = add_scaled((struct interval){0}, a.min, b),
                  high = add_scaled((struct interval){0}, a.max, b);
  return (struct interval){MIN(low.min, high.min), MAX(low.max, high.max)};
}

static struct interval moved(struct interval range, int64_t distance) {
  return is_bounded(range) ? bounded((__int128)range.min + distance, (__int128)range.max + distance)
                           : range;
}

static struct interval range_of_sum(const struct sum *sum) {
  return !sum                                  ? (struct interval){0}
         : sum->scope && sum->scope->is_active ? sum->known
                                               : sum->always;
}

struct interval term_range(struct bits term) {
  return moved(range_of_sum(sum_of(term)), term.number);
}

struct interval term_range_always(struct bits term) {
  return moved(term.node ? sum_of(term)->always : (struct interval){0}, term.number);
}

struct bits term_narrow(struct terms *terms, struct bits term, struct interval range) {
  struct sum *sum = sum_of(term);
  struct interval old = range_of_sum(sum);
  range = moved(range, -term.number);
  range = (struct interval){MAX(old.min, range.min), MIN(old.max, range.max)};
  if (sum && range.min <= range.max && (range.min > old.min || range.max < old.max)) {
    sum->known = range;
    sum->scope = terms->scope;
  }
  return term;
}

/* Making sums */

static unsigned mixed(unsigned hash, int64_t value) {
  return (unsigned)((((uint64_t)hash << 32 ^ hash ^ (uint64_t)value) * 0x9E3779B97F4A7C15) >> 32);
}

static struct sum **bucket_of(const struct terms *terms, unsigned hash) {
  return &terms->buckets[hash & (terms->bucket_count - 1)];
}

static void put_in_bucket(struct terms *terms, struct sum *sum) {
  sum->next_in_bucket = *bucket_of(terms, sum->hash);
  *bucket_of(terms, sum->hash) = sum;
}

static void grow(struct terms *terms) {
  struct sum **old = terms->buckets;
  unsigned count = terms->bucket_count;
  terms->buckets = ARENA_ARRAY(terms->arena, struct sum *, terms->bucket_count *= 4);
  for (unsigned i = 0; i < count; i++) {
    for (struct sum *sum = old[i], *next; sum; sum = next) {
      next = sum->next_in_bucket;
      put_in_bucket(terms, sum);
    }
  }
}

static struct sum *sum_new(struct terms *terms, enum sum_kind kind, unsigned count, unsigned hash) {
  struct sum *sum = arena_alloc(terms->arena, sizeof *sum + count * sizeof *sum->parts);
  sum->kind = kind;
  sum->id = ++terms->count;
  sum->hash = hash;
  sum->count = count;
  terms->parts += count;
  sum->largest = 1;
  sum->parts[0] = (struct part){1, sum};
  if (terms->count > terms->bucket_count)
    grow(terms);
  if (kind != ATOM_VARIABLE)
    put_in_bucket(terms, sum);
  return sum;
}

struct bits term_variable(struct terms *terms, struct interval range) {
  struct sum *sum = sum_new(terms, ATOM_VARIABLE, 1, 0);
  sum->newest = sum->id;
  sum->always = range;
  return term_of(sum);
}

static unsigned id_of(struct bits term) {
  return term.node ? sum_of(term)->id : 0;
}

struct bits term_atom(struct terms *terms, enum sum_kind kind, int64_t detail, struct bits x,
                      struct bits y, struct interval always) {
  unsigned hash =
      mixed(mixed(mixed(mixed(mixed(kind, detail), id_of(x)), x.number), id_of(y)), y.number);
  for (struct sum *sum = *bucket_of(terms, hash); sum; sum = sum->next_in_bucket) {
    if (sum->hash == hash && sum->kind == kind && sum->detail == detail &&
        terms_identical(sum->x, x) && terms_identical(sum->y, y))
      return term_of(sum);
  }
  struct sum *sum = sum_new(terms, kind, 1, hash);
  sum->detail = detail;
  sum->x = x;
  sum->y = y;
  sum->newest = MAX(x.node ? sum_of(x)->newest : 0, y.node ? sum_of(y)->newest : 0);
  sum->always = always;
  return term_of(sum);
}

struct bits term_from_parts(struct terms *terms, const struct part *parts, unsigned count,
                            int64_t number) {
  if (!count || (count == 1 && parts->factor == 1))
    return (struct bits){count ? parts->atom : NULL, number};
  terms->is_exhausted |= count > MAX_PARTS || terms->parts > MAX_PARTS_IN_ALL;
  if (terms->is_exhausted)
    return term_plus(term_variable(terms, (struct interval){0, 0}), number);
  unsigned hash = 0;
  struct interval range = {0};
  for (unsigned i = 0; i < count; i++) {
    hash = mixed(hash + parts[i].atom->id, parts[i].factor);
    range = add_scaled(range, parts[i].factor, range_of_sum(parts[i].atom));
  }
  struct sum *sum = *bucket_of(terms, hash);
  while (sum && (sum->hash != hash || sum->count != count ||
                 memcmp(sum->parts, parts, count * sizeof *parts) != 0))
    sum = sum->next_in_bucket;
  if (!sum) {
    sum = sum_new(terms, SUM_LINEAR, count, hash);
    for (unsigned i = 0; i < count; i++) {
      sum->parts[i] = parts[i];
      sum->newest = MAX(sum->newest, parts[i].atom->newest);
      sum->largest = MAX(sum->largest, ABS(parts[i].factor));
      sum->always = add_scaled(sum->always, parts[i].factor, parts[i].atom->always);
    }
  }
  return term_plus(term_narrow(terms, term_of(sum), range), number);
}

struct bits term_combine(struct terms *terms, int64_t j, struct bits a, int64_t k, struct bits b) {
  const struct sum *x = j ? sum_of(a) : NULL, *y = k ? sum_of(b) : NULL;
  int64_t number = j * a.number + k * b.number;
  if (!y && (!x || j == 1))
    return (struct bits){x ? a.node : NULL, number};
  if (!x && k == 1)
    return (struct bits){b.node, number};
  unsigned left = x ? x->count : 0, right = y ? y->count : 0, count = 0;
  struct part parts[left + right];
  for (unsigned m = 0, n = 0; m < left || n < right;) {
    unsigned first = m < left ? x->parts[m].atom->id : UINT_MAX,
             second = n < right ? y->parts[n].atom->id : UINT_MAX;
    struct part part = {0, first <= second ? x->parts[m].atom : y->parts[n].atom};
    part.factor += first <= second ? j * x->parts[m++].factor : 0;
    part.factor += second <= first ? k * y->parts[n++].factor : 0;
    if (part.factor)
      parts[count++] = part;
  }
  struct interval range =
      add_scaled(add_scaled((struct interval){0}, j, range_of_sum(x)), k, range_of_sum(y));
  return term_plus(term_narrow(terms, term_from_parts(terms, parts, count, 0), range), number);
}

struct bits term_scale(struct terms *terms, int64_t k, struct bits a) {
  return term_combine(terms, k, a, 0, bits_number(0));
}

/* Brings each factor into (-2^(bits-1), 2^(bits-1)]. */
static struct sum *reduce_sum(struct terms *terms, struct sum *sum, unsigned bits) {
  int64_t half = two_to(bits - 1);
  if (!sum || sum->largest < half)
    return sum;
  if (bits == WORD_BITS && sum->has_low)
    return sum->low;
  struct part parts[sum->count];
  unsigned count = 0;
  for (unsigned i = 0; i < sum->count; i++) {
    int64_t factor = ((sum->parts[i].factor + half - 1) & (2 * half - 1)) - (half - 1);
    if (factor)
      parts[count++] = (struct part){factor, sum->parts[i].atom};
  }
  struct sum *reduced = sum_of(term_from_parts(terms, parts, count, 0));
  if (bits == WORD_BITS) {
    sum->has_low = true;
    sum->low = reduced;
  }
  return reduced;
}

struct bits term_reduce(struct terms *terms, struct bits term, unsigned bits) {
  return (struct bits){reduce_sum(terms, sum_of(term), bits), term.number & (two_to(bits) - 1)};
}

unsigned term_alignment(struct bits term) {
  uint64_t factors = UINT64_C(1) << 62;
  for (unsigned i = 0; term.node && i < sum_of(term)->count; i++)
    factors |= (uint64_t)sum_of(term)->parts[i].factor;
  return __builtin_ctzll(factors);
}

struct bits term_divide(struct terms *terms, struct bits term, unsigned bits) {
  const struct sum *sum = sum_of(term);
  if (!sum || !bits)
    return (struct bits){term.node, term.number >> bits};
  struct part parts[sum->count];
  for (unsigned i = 0; i < sum->count; i++)
    parts[i] = (struct part){sum->parts[i].factor >> bits, sum->parts[i].atom};
  struct bits result = term_from_parts(terms, parts, sum->count, 0);
  struct interval range = range_of_sum(sum);
  if (is_bounded(range))
    term_narrow(terms, result, (struct interval){-(-range.min >> bits), range.max >> bits});
  return term_plus(result, term.number >> bits);
}
