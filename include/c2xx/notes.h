/* What the compiler tells the linker: the `.note` lines of an object (docs/object-files.md).
 *
 * A note is a keyword and its fields, with one blank between any two. Symbols have the names that
 * they have in the object. A reader passes over a note that it does not know or that is cut short.
 */
#ifndef C2XX_NOTES_H
#define C2XX_NOTES_H

#include "c2xx/arena.h"

#include <stdbool.h>

/* What the name of a pool starts with: initialized words of RAM that the code only reads. */
#define POOL_PREFIX "constants$"

enum note_kind {
  NOTE_PRODUCER,   /* the object was compiled by `subject` */
  NOTE_ZERO,       /* start-up zeroes the section `subject` */
  NOTE_DATA,       /* the initialized section `subject` is meant for data space */
  NOTE_EXTENT,     /* the code reaches `number` words into another object's array `subject` */
  NOTE_PAGE,       /* it takes the first `number` words of `subject` to lie in one data page */
  NOTE_BOUND,      /* it may hold a copy of its global `subject`, or count on what that does */
  NOTE_TIMED,      /* the function `subject` has a delay, whose time must not change */
  NOTE_WHOLE,      /* it has an asm() that may count on its words lying in a row */
  NOTE_VARIADIC,   /* other objects can pass it variable arguments */
  NOTE_TYPE,       /* the function `subject` has parameters of the sizes in `object` */
  NOTE_CALLS_TYPE, /* it calls one that has those through a pointer */
  NOTE_CALLS_ONLY, /* its calls through pointers reach `callee`, and no function without such a note
                    */
  NOTE_ADDRESSES_UP,
  NOTE_ADDRESSES_DOWN, /* the program indexes data from the address `number` */

  /* Estimates for placement, for one call of the function `subject` (docs/placement.md) */
  NOTE_FUNCTION, /* its instructions run `count` times on average */
  NOTE_USE,      /* it accesses `count` words of `object` */
  NOTE_CALL,     /* it calls `callee` `count` times */
  NOTE_PASS,     /* `count` times, it passes the address of `object` as `callee`'s `number` */
  NOTE_ADDRESS,  /* the program reaches the data word `number` by its address */
  NOTE_MEASURED, /* a profile has steered it, by which it is called `count` times in a run */
  NOTE_SHARE,    /* then its conditional branch `number` is taken in this share, `count`, of runs */

  /* What a profile of the function `subject` says about the source (c2xx/source_profile.h) */
  NOTE_SOURCE,    /* it is the source's function `object`, and has `number` conditional branches */
  NOTE_PACE,      /* each of its instructions is `count` instructions' worth of work; else 1 */
  NOTE_TAKEN,     /* taking its conditional branch `number` adds `count` to the counter `object` */
  NOTE_NOT_TAKEN, /* passing it does */
  NOTE_TABLED,    /* reading word `number` of its jump tables does */
};

struct note {
  enum note_kind kind;
  const char *subject, *object, *callee;
  unsigned number;
  double count;
  bool may_write, escapes; /* of NOTE_USE */
};

/* Appends the directive. */
void note_write(GString *out, const struct note *note);
/* From the texts of an object's notes to struct note. */
GPtrArray *notes_parse(struct arena *arena, const GPtrArray *texts);
/* Whether they show that the object came from our compiler. */
bool notes_have_producer(const GPtrArray *notes);

#endif
