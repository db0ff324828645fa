/* Symbolic values in a normal form, so that two ways to compute a value mostly give one term.
 *
 * A term is an integer: a number plus a sum of multiples of atoms. Nothing wraps in it. A value of
 * the machine is any term that is congruent to it, and where wrapping matters it is spelled out
 * with rounded quotients. So the low word of x is x - 65536 * (x >> 16), and adding the high word
 * to that gives back x. */
#ifndef CODEGEN_VERIFY_TERMS_H
#define CODEGEN_VERIFY_TERMS_H

#include "../program.h"

#include "c2xx/semantics.h"

enum sum_kind {
  SUM_LINEAR,
  SUM_DEFERRED, /* not a struct sum: an operation whose result nobody has asked for yet */
  ATOM_VARIABLE,
  ATOM_QUOTIENT, /* x >> `detail` */
  ATOM_NEGATIVE, /* x < 0 */
  ATOM_ZERO,     /* the low `detail` bits of x are 0 */
  ATOM_CLAMPED,  /* x, or the nearest long */
  ATOM_PRODUCT,
  ATOM_LOGIC,   /* the enum bits_op `detail`, on the low words of x and y */
  ATOM_POWER,   /* 1 << x, or 0 from 32 on */
  ATOM_SHIFTED, /* x >> y */
  ATOM_STEP,    /* BITS_DIVIDE_STEP */
  ATOM_OPAQUE,  /* a word that depends on `detail` and on the low longs of x and y */
};

struct interval {
  int64_t min, max;
};

/* What is assumed on a path holds in its scope, and in the scopes of the paths that continue it. */
struct scope {
  struct scope *parent;
  unsigned depth;
  bool is_active;
};

struct part {
  int64_t factor;
  struct sum *atom;
};

/* The `node` of a term. Each exists once. An atom is the sum of itself alone. */
struct sum {
  enum sum_kind kind;
  unsigned id, hash;
  unsigned newest; /* the id of the latest variable in it */
  unsigned count;
  unsigned mark;
  int64_t largest; /* of its factors, in size */
  int64_t detail;
  struct bits x, y;
  struct interval always, known;
  const struct scope *scope; /* of `known` */
  struct sum *low;           /* modulo 2^16, once it is known; may be NULL */
  bool has_low;
  struct view *views;
  int64_t *samples;
  struct sum *next_in_bucket;
  struct part parts[]; /* by the ids of the atoms */
};

struct terms {
  struct algebra algebra;
  struct arena *arena;
  struct scope *scope;
  struct sum **buckets;
  unsigned bucket_count, count, marks;
  struct bits borrow; /* the latest result of term_is_negative() */
  size_t parts;       /* of all sums */
  bool is_exhausted;  /* sums have grown so large that terms mean nothing any more */
  struct diagram *diagram;
  unsigned hard_proofs; /* that have been given up */
};

static inline struct sum *sum_of(struct bits term) {
  return term.node;
}

static inline bool terms_identical(struct bits a, struct bits b) {
  return a.node == b.node && a.number == b.number;
}

static inline struct bits term_plus(struct bits term, int64_t number) {
  return (struct bits){term.node, term.number + number};
}

static inline struct bits term_of(struct sum *sum) {
  return (struct bits){sum, 0};
}

static inline int64_t two_to(unsigned bits) {
  return INT64_C(1) << bits;
}

static inline bool interval_within(struct interval inner, int64_t min, int64_t max) {
  return inner.min >= min && inner.max <= max;
}

/* terms.c */
void terms_init(struct terms *terms, struct arena *arena);
struct scope *scope_below(struct terms *terms, struct scope *parent);
struct scope *scope_common(struct scope *a, struct scope *b);
void scope_activate(struct terms *terms, struct scope *scope);
struct bits term_variable(struct terms *terms, struct interval range);
struct bits term_atom(struct terms *terms, enum sum_kind kind, int64_t detail, struct bits x,
                      struct bits y, struct interval always);
struct bits term_from_parts(struct terms *terms, const struct part *parts, unsigned count,
                            int64_t number);
/* j * a + k * b */
struct bits term_combine(struct terms *terms, int64_t j, struct bits a, int64_t k, struct bits b);
struct bits term_scale(struct terms *terms, int64_t k, struct bits a);
/* The one term for all that are congruent to it part by part, modulo 2^bits. */
struct bits term_reduce(struct terms *terms, struct bits term, unsigned bits);
/* The low zero bits that all of its factors have. */
unsigned term_alignment(struct bits term);
/* Divides the factors by 2^bits, which must go into them, and the number too, rounding down. */
struct bits term_divide(struct terms *terms, struct bits term, unsigned bits);
struct interval term_range(struct bits term);
struct interval term_range_always(struct bits term);
/* Notes that it lies in `range`, in the current scope. Returns it. */
struct bits term_narrow(struct terms *terms, struct bits term, struct interval range);
struct interval interval_product(struct interval a, struct interval b);

/* integers.c */
struct bits term_quotient(struct terms *terms, struct bits term, unsigned bits);
struct bits term_is_negative(struct terms *terms, struct bits term);
struct bits term_is_zero(struct terms *terms, struct bits term, unsigned bits);
/* One of them must be small. */
struct bits term_exact_product(struct terms *terms, struct bits a, struct bits b);
/* Right modulo 2^32. */
struct bits term_product(struct terms *terms, struct bits a, struct bits b);
/* The integer that the low 16 or 32 bits stand for. */
struct bits term_view(struct terms *terms, struct bits term, unsigned bits, bool is_signed);
/* Assumes that `exact` lies in `range`, which a value of `bits` can hold. Returns false if it
 * cannot. */
bool term_assume(struct terms *terms, struct bits exact, unsigned bits, struct interval range);
/* What a word of 16 bits, as a signed number, is assumed to lie in. */
struct interval term_assumed_range(struct bits reduced);
/* term >> 16 */
struct bits term_high(struct terms *terms, struct bits term);

/* operations.c */
struct bits terms_defer(struct algebra *algebra, enum bits_op op, const struct bits *operands);
/* The term for a value of the algebra. */
struct bits term_force(struct terms *terms, struct bits value);
/* The same, reduced to a word. */
struct bits term_word(struct terms *terms, struct bits value);
struct bits term_opaque(struct terms *terms, int64_t function, struct bits x, struct bits y);

/* samples.c: whether the low `bits` of a term are 0 wherever the truth value `given` is 1. */
bool term_seems_zero(struct terms *terms, struct bits term, unsigned bits, struct bits given);
/* Whether the low words of two terms are equal in all samples. */
bool term_samples_agree(struct terms *terms, struct bits a, struct bits b);
/* The value of an atom of that kind, where its operands have these. */
int64_t atom_evaluate(enum sum_kind kind, int64_t detail, int64_t x, int64_t y);

/* diagrams.c: likewise, but for certain; false if it is not, or too hard to tell. */
bool term_proves_zero(struct terms *terms, struct bits term, unsigned bits, struct bits given);

#endif
