/* What the steps of placement share. place.c lists the steps. All lives in the link's arena. */
#ifndef C2XX_LINK_PLACE_PLACER_H
#define C2XX_LINK_PLACE_PLACER_H

#include "c2xx/isa.h"
#include "c2xx/place.h"
#include "c2xx/spm.h"
#include "hooks.h"

#include <jansson.h>

enum { NO_ADDRESS = -1, MAX_PHASES = 8, MAX_AREAS = 12 };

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

/* What can be placed: one input section, or the whole of the stack or the heap. */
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
  bool needs_daram;
  bool is_pinned;
  const char *pinned_memory; /* NULL: any fast one */

  /* Found by reading the code. */
  GPtrArray *routines;
  bool *is_jump_target_word; /* by offset: the second word of a branch or a call */
  bool is_address_taken;     /* code: by anything; data: by an initializer */
  unsigned initialized_words;
  struct function_notes *notes; /* of a compiled function, else NULL */

  bool is_measured; /* a profile has seen this very code run, or not run */
  bool has_entries; /* a profile has seen code of its name */
  double entries, accesses;
};

/* A way of running one kind of instruction, and how often that happens. */
struct use {
  struct place_item *code, *data, *other; /* as in struct timing_case; an operand may be NULL */
  enum isa_op op;
  bool taken;
  unsigned passes; /* under RPT, the mean rounded down; else 0 */
  double count, extra_passes;
};

/* How often control goes from one item to another, or one is entered after the other. */
struct transfer {
  struct place_item *from, *to;
  double count;
};

/* Free words of fast memory, at consecutive addresses in one space or in both. */
struct area {
  const char *name;
  struct spot spot;
  int origins[2]; /* by enum space, or NO_ADDRESS */
  unsigned size_words;
};

/* A function with all that it calls. While it runs, it has the shared words to itself. */
struct phase {
  struct place_item *entry;
  double calls, loads;
  /* By item: */
  double *shares;  /* of code: the part of its work that it does in the phase */
  bool *is_inside; /* code that runs in the phase alone */
  bool *may_overlay;
  bool *is_written; /* data that the phase may change */
  bool *is_used_outside;
};

/* An item in an area, all the time or during a phase. */
struct berth {
  struct place_item *item;
  const struct area *area;
  const struct phase *phase;
  unsigned offset_words;
  struct input_section *copy; /* of overlaid data, which keeps its home too */
};

/* One object of the solver's problem, and what its choices mean. */
struct candidate {
  struct place_item *item;
  const struct phase *phase;
};

struct plan {
  GPtrArray *areas, *phases, *candidates; /* numbered as in the problem, but phases from 0 */
  struct spm_problem *problem;
  struct spm_solution solution;
  GPtrArray *berths;
  int64_t bound;      /* of the problem before any room was set aside for padding */
  double unit;        /* gains in the problem, for one cycle or nanojoule */
  struct cost saving; /* with all overheads; exact once the plan has been applied */
  struct input_section *stubs[MAX_PHASES]; /* by phase, while it is applied */
  GPtrArray *made_sections, *changed_relocations;
};

struct placer {
  struct link *link;
  struct arena *arena;
  const struct place_options *options;

  GPtrArray *items;
  struct place_item **item_of; /* by the index of an input section */
  unsigned section_count;
  struct place_item *stack, *heap, *main; /* or NULL */

  GPtrArray *routines;
  bool has_op[ISA_OP_COUNT];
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
/* Returns its length, or 0 if there is no whole instruction at the offset. */
unsigned item_decode(const struct place_item *item, unsigned offset_words,
                     struct isa_instruction *instruction);
/* By item: whether references lead there from one of the `is_reached` items. */
void items_spread(const struct placer *placer, bool *is_reached, const struct place_item *barrier);

/* rules.c */

/* Decides what must stay, and what the user wants moved. */
void rules_apply(struct placer *placer);
void item_hold(struct place_item *item, const char *reason);
/* Keeps all data that is in the same memory as the item where it is. */
void rules_freeze_memory(struct placer *placer, const struct place_item *item);
void rules_reserve_address(struct placer *placer, unsigned data_address);
/* The program stores a value in which `zeros` are clear, perhaps taking RAM out of the map. */
void rules_check_store(struct placer *placer, unsigned data_address, uint16_t zeros);

/* notes.c */

enum pointee_kind { POINTEE_ITEM, POINTEE_PARAMETER, POINTEE_LOCAL, POINTEE_UNKNOWN };

struct pointee {
  enum pointee_kind kind;
  struct place_item *item; /* NULL if the symbol was not found */
  unsigned parameter;
};

struct use_note {
  struct pointee pointee;
  double accesses;
  bool may_write, escapes;
};

/* A call; if `passes` is set, the passing of one address in it. */
struct call_note {
  struct place_item *callee; /* NULL if it is indirect, or was not found */
  double count;
  struct pointee pointee;
  unsigned parameter;
};

struct function_notes {
  double mean_frequency;
  GPtrArray *uses, *calls, *passes;
};

void notes_read(struct placer *placer);
bool notes_exist(const struct object *object);

/* trace.c */

/* An instruction. An operand that it has but that could not be told is marked as unknown. */
struct traced {
  unsigned offset_words;
  enum isa_op op;
  double frequency, passes, taken_share;
  struct place_item *data, *other;
  bool is_data_unknown, is_other_unknown;
  struct routine *callee; /* of a call, or of a jump out of the item */
};

/* The code that runs from one entry point to its return. */
struct routine {
  unsigned index;
  struct place_item *item;
  unsigned offset_words;
  GArray *steps; /* of struct traced */
  bool is_vector, is_address_taken;
};

void trace_program(struct placer *placer);

/* registers.c */

enum value_kind { VALUE_UNKNOWN, VALUE_NUMBER, VALUE_STACK, VALUE_ITEM };

struct value {
  enum value_kind kind;
  struct place_item *item;
  int number; /* or the offset in the item */
};

/* What is known before an instruction, on one of the paths that lead to it. */
struct registers {
  struct value ar[ISA_AR_COUNT], dp, acc, last_stored;
  uint16_t acc_zeros; /* bits that are known to be clear */
  unsigned arp;
  double passes;
};

struct registers registers_at_entry(void);
/* Fills in the step's operands, checks how it addresses them, and moves the registers past it. */
void registers_step(struct placer *placer, struct place_item *item, struct registers *registers,
                    const struct isa_instruction *instruction, struct traced *step);

/* measured.c, guess.c */

void measured_read(struct placer *placer);
void measured_store_layout(const struct placer *placer, struct coff_object *image);
/* Counts for the code that no profile has measured. */
void guess_counts(struct placer *placer);

/* counts.c */

/* `passes` is the mean. */
void count_use(struct placer *placer, struct use use, double passes);
void count_direct_access(const struct placer *placer, const struct place_item *code,
                         unsigned offset_words, double count);
void count_transfer(struct placer *placer, GHashTable *set, struct transfer transfer);
double counted_transfers(GHashTable *set, struct place_item *from, struct place_item *to);
void counts_start(struct placer *placer);
/* Adds the work of start-up on variables and constants. */
void counts_finish(struct placer *placer);

/* cost.c */

/* `spots` are those of the code and the two operands. */
struct cost cost_of_use(const struct placer *placer, const struct use *use,
                        const struct spot spots[3]);
/* The copying that the berth takes. */
struct cost cost_of_berth(const struct placer *placer, const struct berth *berth);
/* What the berths save after start-up. If `by_item` is given, each one's part is added to it. */
struct cost cost_saved(const struct placer *placer, const GPtrArray *berths, struct cost *by_item);
struct cost cost_of_stub(const struct placer *placer, const struct phase *phase);
struct cost cost_at_home(const struct placer *placer);
double cost_in_goal(const struct placer *placer, struct cost cost);
/* The part of the item's use by `code` that happens in the berth. */
double berth_share(const struct berth *berth, const struct place_item *code);

/* boot_cost.c */

/* Of running the boot table of the present layout. */
struct cost cost_of_boot(const struct placer *placer);

/* areas.c */

/* Of struct area, fastest first. NULL if `with_cnf` is set but code cannot run in B0. */
GPtrArray *areas_find(const struct placer *placer, bool with_cnf);

/* The address of the berth in the item's space. */
struct address berth_address(const struct berth *berth);
bool area_suits(const struct area *area, const struct place_item *item, bool is_overlaid);

/* problem.c */

/* Makes the plan's candidates and problem from its areas and phases. */
void problem_build(const struct placer *placer, struct plan *plan);

/* plan.c */

struct plan *plan_make(struct placer *placer, GPtrArray *areas, GPtrArray *phases,
                       enum spm_method method);
/* Of struct berth, without offsets. */
GPtrArray *plan_berths(const struct placer *placer, const struct plan *plan, const uint8_t *picks);

/* phases.c, overlay.c, stubs.c */

struct phase_finder;
struct phase_finder *phases_start(struct placer *placer);
/* NULL if calls of the function cannot safely go through a stub. */
struct phase *phase_of(struct phase_finder *finder, struct place_item *entry);
bool phases_reach(struct phase_finder *finder, const struct place_item *from,
                  const struct place_item *to);

/* The best plan with phases, or NULL. */
struct plan *overlay_plan(struct placer *placer, GPtrArray *areas);

/* The most words that a stub copies with interrupts held off. */
unsigned stub_run_words(const struct placer *placer);
/* `state` is two zeroed words: which phase is loaded, and the address to return to. */
void stub_write(const struct placer *placer, const struct plan *plan, unsigned phase_number,
                struct input_section *state);

/* apply.c */

/* Moves the sections and lays the link out again. Returns false if it no longer fits. */
bool apply_plan(struct placer *placer, struct plan *plan);
/* Puts all back, but for the layout. */
void apply_undo(struct plan *plan);

/* report.c, report_text.c, report_html.c */

json_t *report_make(struct placer *placer);
void report_text(const json_t *report, GString *out);
void report_html(const json_t *report, GString *out);

#endif
