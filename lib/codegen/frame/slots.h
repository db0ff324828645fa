/* The words of a frame, and which variables have each at which times. */
#ifndef CODEGEN_SLOTS_H
#define CODEGEN_SLOTS_H

#include "liveness.h"

/* A variable that needs a place in the frame. */
struct slot {
  struct variable *variable;
  bool is_used, is_placed;
  bool is_movable; /* once it is placed */
  double weight;   /* the cost of an instruction at each access */
};

struct frame_map {
  struct function *fn;
  struct liveness *live;
  struct slot *slots; /* by variable */
  GArray *always;     /* the set of all positions in the code */
  GPtrArray *words;   /* for each, from the lowest argument up, its tenancies in order of time */
  int first, end;     /* as positions in the frame */
};

/* slots.c */
struct frame_map frame_map_new(struct function *fn, struct liveness *live, int first);
/* The variable that `insn` needs the frame's register for, or NULL. */
struct slot *slot_of(const struct frame_map *map, const struct insn *insn);
/* Whether `slot` may start at `position` at all: on words that are on offer, or right above them.
 */
bool slot_is_within(const struct frame_map *map, const struct slot *slot, int position);
/* One that is in the way of `slot` at `position`, or NULL. */
struct slot *slot_rival(const struct frame_map *map, const struct slot *slot, int position);
bool slot_fits(const struct frame_map *map, const struct slot *slot, int position);
void slot_place(struct frame_map *map, struct slot *slot, int position);
void slot_lift(struct frame_map *map, struct slot *slot);
/* Puts the words of an argument on offer. */
void offer_words(struct frame_map *map, const struct variable *argument);

/* neighbours.c */
void bring_neighbours_together(struct frame_map *map);

#endif
