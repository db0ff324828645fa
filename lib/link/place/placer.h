/* What all steps of placement share: the things to place. place.c lists the steps. All lives in the
 * link's arena. */
#ifndef C2XX_LINK_PLACE_PLACER_H
#define C2XX_LINK_PLACE_PLACER_H

#include "c2xx/isa.h"
#include "c2xx/place.h"
#include "hooks.h"
#include "values/values.h"

/* Where words lie, as far as their cost goes. Without a memory: anywhere fast. */
struct spot {
  const struct device_memory *memory;
  unsigned block;
};

struct cost {
  double cycles, energy_nj;
};

static inline void cost_add(struct cost *sum, struct cost cost, double factor) {
  sum->cycles += factor * cost.cycles;
  sum->energy_nj += factor * cost.energy_nj;
}

enum item_kind { ITEM_CODE, ITEM_TABLE, ITEM_VARIABLE, ITEM_CONSTANT, ITEM_FRAMES, ITEM_STACK };

/* A function or variable within an item. */
struct part {
  const char *name; /* as in C */
  unsigned offset_words, size_words;
  double direct_accesses;
};

/* What can be placed: an input section, a fragment of one, or the whole stack or heap. */
struct place_item {
  unsigned index;
  const char *name;
  enum item_kind kind;
  struct input_section *section;
  GPtrArray *sections; /* all of them, starting with `section` */
  GPtrArray *symbols;  /* their names, as in C */
  GArray *parts;       /* of struct part, by offset; never empty */
  unsigned size_words;
  bool in_program;
  struct spot home;
  const struct relocation **relocation_at; /* by offset */

  const char *stays; /* why it must not move, or NULL */
  const char *stays_unless_pinned;
  bool needs_daram;
  bool is_pinned;
  const char *pinned_memory; /* NULL: any fast one */

  /* Found by reading the code. */
  GPtrArray *routines;
  bool is_address_taken; /* code: by anything; data: by an initializer */
  unsigned initialized_words;
  struct function_notes *notes; /* of a compiled function, else NULL */

  bool is_measured; /* a profile has seen this very code run, or not run */
  bool has_entries; /* a profile has seen code of its name */
  bool is_on_worst_path;
  double entries, accesses;

  GArray *sites;          /* of a compiled function: struct use, for each instruction apart */
  struct code_word *code; /* by offset, if it may be split */

  struct place_item *whole; /* itself, unless it is a fragment */
  /* Of a fragment: */
  unsigned offset_words;
  struct place_item *next; /* or NULL */
  double falls;            /* how often control falls through to `next` */
};

struct placer {
  struct link *link;
  struct arena *arena;
  const struct place_options *options;

  GPtrArray *items;
  struct place_item **item_of; /* by the index of an input section */
  unsigned section_count;
  struct place_item *stack, *heap, *main; /* or NULL */

  struct graph *graph;
  const struct values *values;
  const struct values *timing_values; /* NULL unless worst-case cycles matter */
  GPtrArray *routines;
  struct traced_routine **traced; /* by the index of a routine of the graph; or NULL */
  bool *is_reserved; /* by device memory: the program reaches into it by number, or unmaps it */

  GPtrArray *uses;
  GHashTable *use_table;
  GHashTable *calls, *alternations; /* sets of struct transfer */
  unsigned profile_count;
  GPtrArray *stale_items;

  struct plan *plan; /* the one that is applied; NULL if placement is off */
  struct cost boot_at_home;
  double gap;         /* proved: no plan gains more than this part more in the model */
  const char *remark; /* why less was done than asked for, or NULL */
};

/* items.c */

void items_collect(struct placer *placer);
/* NULL for no section, or one that takes no memory. */
struct place_item *item_of(const struct placer *placer, const struct input_section *section);
/* The item that the word at `offset_words` refers to, or NULL. */
struct place_item *item_target(const struct placer *placer, const struct place_item *item,
                               unsigned offset_words);
struct spot spot_at(const struct placer *placer, struct address address);
/* By item: whether references lead there from one of the `is_reached` items. */
void items_spread(const struct placer *placer, bool *is_reached, const struct place_item *barrier);

/* rules.c */

/* Decides what must stay, and what the user wants moved. */
void rules_apply(struct placer *placer);
void item_hold(struct place_item *item, const char *reason);
/* `item` may be NULL. */
void item_hold_unless_pinned(struct place_item *item, const char *reason);
/* Keeps all data that is in the same memory as the item where it is. */
void rules_freeze_memory(struct placer *placer, const struct place_item *item);
void rules_reserve_address(struct placer *placer, unsigned data_address);
/* The program stores a value in which `zeros` are clear, perhaps taking RAM out of the map. */
void rules_check_store(struct placer *placer, unsigned data_address, uint16_t zeros);

#endif
