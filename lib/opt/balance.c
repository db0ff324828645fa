/* Repairs the counts of a function's branches, so that what enters a block also leaves it.
 *
 * The profiled build has counted only the tests that it made. Where it knew the outcome, as after
 * jump threading, runs are missing, and a hot way can seem never to be taken:
 *
 *   A: 900 runs go to B           B has 900 too many, and C 900 too few,
 *   B: 0 go to C, 0 to D    =>    so 900 go from B to C.
 *   C: 900 runs
 *
 * Each surplus flows to the nearest lack, by as few counted ways as can be. A return has any lack,
 * and the entry any surplus, though past its counted calls only as a last resort. This is a greedy
 * form of the minimum-cost flow of Levin, Newman and Haber, "Complementing Missing and Inaccurate
 * Profiling", 2008. */
#include "balance.h"

#include <math.h>

enum { MAX_COUNTED_WAYS = 3, MAX_VISITS = 256 };

struct place {
  LLVMValueRef end;
  double *counts; /* by way; NULL if they are not known */
  double surplus;
  unsigned search; /* the last that came here */
};

struct visit {
  struct place *place;
  unsigned from, way; /* the visit that led here */
  unsigned counted_ways;
};

struct balancer {
  GHashTable *places; /* by block */
  unsigned search, max_counted_ways;
};

static struct place *place_after(const struct balancer *b, const struct place *from, unsigned way) {
  return g_hash_table_lookup(b->places, LLVMGetSuccessor(from->end, way));
}

/* Where ways are equally near, the missing runs are likeliest to be those of this one. */
static unsigned rarest_way(const struct place *place) {
  unsigned rarest = 0;
  for (unsigned way = 1; place->counts && way < LLVMGetNumSuccessors(place->end); way++)
    rarest = place->counts[way] < place->counts[rarest] ? way : rarest;
  return rarest;
}

/* Breadth first. Returns the index of the visit that found a lack, or 0. */
static unsigned find_lack(struct balancer *b, struct visit *visits, bool may_return) {
  unsigned count = 1, exit = 0;
  visits[0].place->search = ++b->search;
  for (unsigned i = 0; i < count; i++) {
    const struct place *place = visits[i].place;
    unsigned ways = LLVMGetNumSuccessors(place->end);
    unsigned counted_ways = visits[i].counted_ways + (place->counts != NULL);
    if (i && place->surplus < 0)
      return i;
    if (!ways && !exit && may_return)
      exit = i;
    unsigned first = rarest_way(place);
    for (unsigned tried = 0; tried < ways && counted_ways <= b->max_counted_ways; tried++) {
      unsigned way = (first + tried) % ways;
      struct place *next = place_after(b, place, way);
      if (next->search != b->search && count < MAX_VISITS) {
        next->search = b->search;
        visits[count++] = (struct visit){next, i, way, counted_ways};
      }
    }
  }
  return exit;
}

/* Returns what is left of `surplus`. */
static double pass_on(struct balancer *b, struct place *start, double surplus, bool may_return) {
  struct visit visits[MAX_VISITS] = {{.place = start}};
  for (unsigned last; surplus > 0 && (last = find_lack(b, visits, may_return));) {
    struct place *end = visits[last].place;
    double runs = end->surplus < 0 ? MIN(surplus, -end->surplus) : surplus;
    surplus -= runs;
    end->surplus += runs;
    for (unsigned i = last; i; i = visits[i].from)
      if (visits[visits[i].from].place->counts)
        visits[visits[i].from].place->counts[visits[i].way] += runs;
  }
  return surplus;
}

void balance_counts(struct arena *arena, LLVMValueRef function, double calls, GHashTable *counts) {
  struct balancer b = {.places = arena_table(arena, NULL, NULL)};
  GPtrArray *places = arena_ptr_array(arena);
  IR_FOR_BLOCKS (block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    struct place place = {end, .counts = g_hash_table_lookup(counts, end)};
    g_ptr_array_add(places, arena_copy(arena, &place, sizeof place));
    g_hash_table_insert(b.places, block, places->pdata[places->len - 1]);
  }
  FOR_EACH (struct place, place, places) {
    for (unsigned way = 0; place->counts && way < LLVMGetNumSuccessors(place->end); way++) {
      place->surplus -= place->counts[way];
      place_after(&b, place, way)->surplus += place->counts[way];
    }
  }
  double entries = calls > 0 ? calls : HUGE_VAL;
  for (; b.max_counted_ways <= MAX_COUNTED_WAYS; b.max_counted_ways++) {
    FOR_EACH (struct place, place, places)
      place->surplus = pass_on(&b, place, place->surplus, true);
    bool is_last = b.max_counted_ways == MAX_COUNTED_WAYS;
    entries = pass_on(&b, places->pdata[0], is_last ? HUGE_VAL : entries, false);
  }
}
