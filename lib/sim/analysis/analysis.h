/* Observers of a run: what follows its calls and stacks, measures it, and checks it.
 *
 * Each is made in an arena, attaches itself to the machine, and sees a step after those that were
 * made before it. */
#ifndef SIM_ANALYSIS_H
#define SIM_ANALYSIS_H

#include "core/machine.h"

/* calls.c: the calls in progress, in each task */

struct cost {
  uint64_t cycles, instructions, energy_fj;
};

enum frame_kind {
  FRAME_ROOT, /* where a task, or the program, began */
  FRAME_CALL,
  FRAME_INTERRUPT,
  FRAME_JUMP, /* to the start of a function, which will return for the frame below as well */
};

struct frame {
  enum frame_kind kind;
  const struct extent *function;
  uint16_t from, to, return_address;
  uint16_t ar[ISA_AR_COUNT]; /* on entry */
  uint64_t instructions;     /* that the machine had run by then */
  uint64_t serial;           /* later frames have higher ones */
  struct cost spent_before;  /* by its task */
  bool is_idle;
};

struct task {
  GArray *frames;    /* the root first */
  struct cost spent; /* without the interrupts that have ended */
};

/* Any of the functions may be NULL. */
struct call_listener {
  void *context;
  void (*entered)(void *context, struct task *task, const struct step *step);
  /* The task's top frame is about to go: by its own return, or because it was abandoned. */
  void (*leaving)(void *context, struct task *task, bool returned);
  /* Frames were abandoned, or a task began: the hardware stack holds nothing that we know. */
  void (*lost_track)(void *context);
};

struct calls {
  struct machine *machine;
  struct arena *arena;
  GPtrArray *tasks;
  struct task *task; /* the one running */
  GArray *listeners;
  uint64_t frame_count;
};

/* The first task begins in calls_start(), once the listeners are there and PC is set. */
struct calls *calls_new(struct arena *arena, struct machine *machine);
void calls_listen(struct calls *calls, struct call_listener listener);
void calls_attach(struct calls *calls);
void calls_start(struct calls *calls);
/* Abandons every frame, at the end of a run. */
void calls_finish(struct calls *calls);

/* 0 is the top. */
static inline struct frame *task_frame(const struct task *task, unsigned depth) {
  return &g_array_index(task->frames, struct frame, task->frames->len - 1 - depth);
}

/* A CALL of a label within its own function, which is no new call of that function. */
static inline bool frame_is_local_call(const struct frame *frame) {
  const struct extent *function = frame->function;
  return frame->kind == FRAME_CALL && frame->to != function->address &&
         extent_holds(function, frame->from);
}

/* costs.c: cycles, instructions and energy */

struct function_cost {
  struct cost self, inclusive;
  struct cost outlined; /* of the outlined code that it ran, which is no part of `self` */
  uint64_t calls, longest_call_cycles, idle_cycles;
  bool is_idle, is_outlined;
};

/* Calls from one instruction to one function. */
struct arc {
  const struct extent *caller, *callee;
  uint16_t from;
  uint64_t calls;
  struct cost inclusive;
};

struct interrupt_record {
  uint64_t count, worst_latency_cycles;
};

/* A time with INTM set. */
struct stretch {
  uint64_t cycles;
  uint16_t address; /* of the SETC INTM or the vector that began it */
};

struct costs {
  struct machine *machine;
  struct calls *calls;
  struct function_cost *functions; /* by index */
  struct cost **by_address;        /* if wanted: by function, then by offset in it */
  GHashTable *arcs;                /* a set; with `by_address` */
  struct arena *arena;
  uint64_t idle_cycles; /* from main on */
  uint64_t first_unmasked_cycle;
  struct interrupt_record interrupts[INTERRUPT_LEVELS];
  uint64_t masked_since; /* a cycle, or NEVER */
  uint16_t masked_at;
  struct stretch longest_masked;
  uint64_t cycle_fj, idle_cycle_fj;
  struct cost charged; /* the machine's counters, as far as they are accounted for */
};

/* Must be made before calls_attach(), so that a call is charged to the caller. */
struct costs *costs_new(struct arena *arena, struct calls *calls, bool by_address);

/* software_stack.c */

/* What I$$SAVE uses, from AR1 up. */
enum { CONTEXT_WORDS = 22 };

/* The .stack section, or the part of a variable in which a task has its stack. */
struct stack_area {
  const struct extent *task; /* the function that it began in; NULL for .stack */
  unsigned base, end;
  unsigned deepest; /* the highest AR1 */
};

struct software_stack {
  struct machine *machine;
  struct arena *arena;
  GPtrArray *areas;
  struct stack_area *area;      /* that AR1 is in, or NULL */
  unsigned deepest_before_load; /* of that area, when AR1 was last loaded */
  unsigned used_top;            /* the highest word of it that may hold something */
  bool checks;
};

/* Checks and dead words need `follows_use`, which slows the run. */
struct software_stack *software_stack_new(struct arena *arena, struct calls *calls,
                                          bool follows_use, bool checks);
/* The words above AR1 that were used since the last call of this, as a count from AR1 + 1. */
unsigned software_stack_take_dead_words(struct software_stack *stack);

/* hardware_stack.c */

enum level_use {
  LEVEL_EMPTY,
  LEVEL_LIVE,
  LEVEL_UNKNOWN, /* may be returned to, but is not counted */
};

struct hardware_stack {
  struct machine *machine;
  uint8_t uses[ISA_STACK_LEVELS];
  unsigned depth, deepest;
  bool checks;
  struct saved_level *saved; /* by data address */
};

struct hardware_stack *hardware_stack_new(struct arena *arena, struct calls *calls, bool checks);

/* The checks */

void convention_check_new(struct calls *calls);

/* loop_bounds.c */

void loop_bounds_check_new(struct calls *calls);

struct unwritten;

/* Words that leave `stack` count as unwritten again, unless that is NULL. */
struct unwritten *unwritten_check_new(struct arena *arena, struct calls *calls,
                                      struct software_stack *stack);
/* What the function reads, and what it calls, counts as written. */
void unwritten_exempt(struct unwritten *check, const struct extent *function);
/* Makes a data word count as destroyed by an interrupt. */
void unwritten_forget(struct unwritten *check, uint16_t address);

/* `unwritten` may be NULL. */
void storm_new(struct arena *arena, struct software_stack *software,
               struct hardware_stack *hardware, struct unwritten *unwritten);

/* Reports */

struct profile_recorder;

void record_profile(struct machine *machine, struct profile_recorder *recorder);
void trace_instructions(struct arena *arena, struct machine *machine, FILE *stream);

struct coverage;

/* NULL after reporting an image without lines. */
struct coverage *coverage_new(struct arena *arena, struct calls *calls);
bool coverage_write(const struct coverage *coverage, const char *path);

bool stats_write(const char *path, const struct costs *costs, const struct software_stack *software,
                 const struct hardware_stack *hardware);
bool callgrind_write(const char *path, const struct costs *costs);

/* The share of cycles from main on that were not idle, and the worst wait of an interrupt. */
double costs_cpu_load(const struct costs *costs);
uint64_t costs_worst_latency_cycles(const struct costs *costs);
struct cost costs_total(const struct costs *costs);

#endif
