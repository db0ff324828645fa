/* What the loop passes share: values as functions of the turn, and the uses after a loop. */
#ifndef CODEGEN_LOOP_H
#define CODEGEN_LOOP_H

#include "passes.h"

enum { MAX_AFFINE_TERMS = 6 };
enum { MIN_STRIDING_PASSES = 3 }; /* of a loop that is worth loading AR0 for */

/* A word as the sum of a constant and multiples of terms, modulo 2^16. A term is either the same on
 * every turn, or a recurrence: it grows by the same amount on each. */
struct affine {
  unsigned count;
  struct affine_term {
    struct node *node;
    uint16_t factor;
  } terms[MAX_AFFINE_TERMS]; /* by id */
  uint16_t constant;
};

struct use {
  struct node *user;
  unsigned index;
};

/* A loop with one preheader and one latch. */
struct loop_job {
  struct function *fn;
  struct loop *loop;
  struct builder before;  /* the end of the preheader */
  unsigned entry, back;   /* of the header's predecessors */
  GArray *escapes;        /* of struct use: of its values, after it */
  struct node *last;      /* how often the latch goes back, if no other exit is taken; or NULL */
  struct block *counting; /* whose test that is; every iteration passes it */
};

static inline bool is_outside(const struct loop *loop, const struct node *node) {
  return !node->block || !loop_contains(loop, node->block);
}

static inline bool is_invariant(const struct loop_job *job, const struct node *node) {
  return is_outside(job->loop, node);
}

static inline struct node *used_value(struct use use) {
  return arg(use.user, use.index);
}

/* affine.c */
/* What a phi of the header grows by, or NULL if it is no recurrence. */
struct node *step_of_phi(const struct loop_job *job, struct node *phi);
bool affine_of(const struct loop_job *job, struct node *node, struct affine *out);
bool have_same_terms(const struct affine *a, const struct affine *b);
bool affine_varies(const struct loop_job *job, const struct affine *value);
/* These build their results before the loop. */
struct node *affine_start(struct loop_job *job, const struct affine *value);
struct node *affine_step(struct loop_job *job, const struct affine *value);
struct node *affine_end(struct loop_job *job, const struct affine *value); /* on the last turn */

/* count.c */
/* In a loop of two turns, LLVM makes each counter a choice of two numbers, and the test a flag. */
void restore_two_turn_counters(struct loop_job *job);
/* Sets `last` and `counting`. */
void find_last_turn(struct loop_job *job);
void bound_counters(struct loop_job *job);
/* Computes before the loop what is used after it. With `always` false, only what is constant. */
void replace_exit_values(struct loop_job *job, bool always);
/* Ends the block of `b` with a COUNT to `header`, which makes `last` + 1 turns. */
void end_with_count(struct builder *before, struct builder *b, struct node *last);
/* Returns whether it has done so. */
bool count_down(struct loop_job *job);

/* invariants.c */
void hoist_invariants(struct function *fn, const struct loop *loop);

/* extremes.c */
void expect_records_to_stand(struct loop_job *job);

/* exit_test.c */
void test_next_value(struct loop_job *job);

/* idioms.c: returns whether the loop is gone. */
bool replace_idiom(struct loop_job *job);

/* rings.c: returns whether it has done so; the loop is then to be optimized again. */
bool split_at_ring_end(struct loop_job *job);

/* runs.c */
/* In the `value` of a FILL or REDUCE, until it is split: one RPT may not be enough. */
enum { RUN_OF_ANY_LENGTH = 2 * REDUCE_DOWNWARDS };
void split_long_runs(struct function *fn);

/* delay_lines.c */
/* claim_daram_for() the object at `address`, if that is known. */
bool claim_daram(struct function *fn, struct node *address);
/* The address from which `words` words of program memory are those at `table`, last first. */
struct node *reversed_table(struct function *fn, struct node *table, unsigned words);
void fuse_delay_lines(struct function *fn);

/* walk.c */
void walk_pointers(struct loop_job *job);

/* cursors.c */
void make_cursors(struct loop_job *job);

/* unroll.c: returns whether it has replaced the loop. */
bool unroll(struct loop_job *job);

#endif
