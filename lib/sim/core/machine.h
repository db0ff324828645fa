/* The processor and its memories.
 *
 * The core runs undisturbed until a deadline, and three things attach to it from outside: alarms
 * go off at a cycle (peripherals, stimuli), traps at a program address (semihosting), and observers
 * see every step (checks, profiles, the debugger). A run without observers pays nothing for them.
 */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "program.h"

#include "c2xx/timing.h"

#define NEVER UINT64_MAX
#define FEMTOJOULES_A_NANOJOULE 1e6

enum { AR_FRAME = 0, AR_STACK = 1 };
enum { VECTOR_WORDS = 2, VECTOR_TRAP = 17, VECTOR_NMI = 18, INTERRUPT_LEVELS = 6 };
enum { ADDRESS_IMR = 4, ADDRESS_GREG = 5, ADDRESS_IFR = 6 };
enum { ST1_C = 1 << 9, ST1_TC = 1 << 11 };

struct cpu {
  uint32_t acc, p;
  uint16_t t, pc, dp, ar[ISA_AR_COUNT];
  uint16_t stack[ISA_STACK_LEVELS]; /* the top first */
  uint16_t imr, ifr, greg;
  uint8_t arp, arb, pm;
  bool ov, ovm, intm, cnf, tc, sxm, c, xf;
};

struct machine;

enum addressing {
  ADDRESSING_NONE,
  ADDRESSING_DIRECT,
  ADDRESSING_INDIRECT,
  ADDRESSING_PAGE_ZERO,   /* a direct SST */
  ADDRESSING_UPDATE_LATE, /* indirect, but the instruction makes the update itself */
};

/* What a first word means, in the form that is quickest to run. */
struct decoded {
  void (*execute)(struct machine *machine);
  uint16_t constant; /* short; for BCND, CC and RETC the condition */
  uint8_t op, words, addressing, offset, update, next_arp, ar, shift;
  bool sets_arp;
  bool reads_operand, writes_operand; /* the direct or indirect one */
  bool has_other;                     /* a second address, in `other_space` */
  bool writes_other;
  uint8_t other_space;
  int8_t stack_effect; /* levels pushed; if it can jump, only when it does */
};

enum step_kind {
  STEP_INSTRUCTION, /* or one pass of a repeated one */
  STEP_INTERRUPT,   /* taken from the hardware; `operand` is the vector's number */
  STEP_SLEEP,       /* some cycles in IDLE */
  STEP_RESET,
  STEP_HOST_READ,      /* the host relies on the bits `operand` of the data word at `address` */
  STEP_HOST_WRITE,     /* it has set the data word at `address` */
  STEP_HOST_RESULT,    /* it has set ACC */
  STEP_HOST_REGISTERS, /* the user has set some */
  STEP_EXIT,
  STEP_PAUSE, /* the run is broken off, perhaps for good */
};

struct step {
  enum step_kind kind;
  const struct decoded *instruction;
  uint16_t pc;
  uint16_t address, other_address;
  uint16_t *cell;        /* the word at `address`, if a store needs no more than that; else NULL */
  uint16_t operand;      /* the word that was read at `address`; else the constant */
  uint16_t other_value;  /* the word that was read at `other_address` */
  bool taken;            /* it jumped */
  bool moved;            /* DMOV, LTD or MACD wrote the word after `address` */
  uint32_t pass, passes; /* from 0; `passes` is 0 without RPT */
  uint64_t cycles;       /* those of a repeat all count in its last pass */
  uint64_t raised_at;    /* when a maskable interrupt was requested; else NEVER */
};

/* Addresses that are alike: in one window, and one block of its memory. */
struct region {
  uint16_t *words; /* the one at `origin` */
  unsigned origin, size_words;
  bool plain_reads, plain_writes;     /* an access does nothing but that */
  const struct device_window *window; /* NULL for illegal addresses */
  struct timing_place place;
  uint32_t read_fj, write_fj;
};

enum { BUS_MAX_REGIONS = UINT8_MAX + 1 };

struct bus {
  uint8_t region_at[SPACE_COUNT][ISA_SPACE_WORDS];
  struct region regions[BUS_MAX_REGIONS]; /* the first is that of illegal addresses */
  unsigned region_count;
  uint16_t *cells; /* all memories, one after the other */
  unsigned cell_count;
  unsigned switches;
  uint16_t wait_register;
};

/* The registers and ports beyond the core. */
struct outside {
  void *context;
  /* `value` comes as the word last written there. Reading `quietly` has no effects. */
  void (*read)(void *context, enum space space, uint16_t address, bool quietly, uint16_t *value);
  void (*write)(void *context, enum space space, uint16_t address, uint16_t value);
  void (*reset)(void *context);
  void (*illegal_access)(void *context);
  void (*acknowledge)(void *context, unsigned level);
  void (*set_xf)(void *context, bool level);
};

struct alarm {
  uint64_t due; /* a cycle, or NEVER; it becomes NEVER as the alarm rings */
  void (*ring)(void *context);
  void *context;
  bool cannot_wake; /* it never leads to an interrupt */
};

struct observer {
  void (*observe)(void *context, const struct step *step);
  void *context;
};

enum trap { TRAP_NO_CODE = 1, TRAP_MAIN = 2, TRAP_EXIT = 4, TRAP_REQUEST = 8 };

enum stop {
  STOP_NONE,
  STOP_PAUSE,       /* for the debugger */
  STOP_INTERRUPTED, /* by a signal */
  STOP_CYCLE_LIMIT,
  STOP_END_OF_STIMULUS,
  STOP_FAULT,
  STOP_EXIT,
};

struct machine {
  struct cpu cpu;
  struct step step;  /* the one under way */
  struct cpu before; /* as the last step that observers saw began */
  uint64_t cycles, instructions;
  uint64_t access_energy_fj; /* of fetches and operands; complete only with observers */
  uint16_t highest_ar1;      /* since an observer last cleared this */
  uint64_t deadline;         /* of undisturbed running */
  uint64_t now;              /* in an alarm, the cycle that it was due; else NEVER */

  uint32_t repeat_passes; /* that RPT has asked of the next instruction */
  uint64_t unmasked_at;   /* the count of instructions just after the last CLRC INTM */
  uint64_t raised_at[INTERRUPT_LEVELS]; /* when each level's flag was last set and enabled */
  bool asleep, nmi_pending, reset_pending, bio_low;

  bool in_main; /* start-up is over, or the program has no main */
  bool has_main;
  uint64_t main_cycle;
  unsigned resets;
  enum stop stop;
  int exit_status;

  const struct device *device;
  struct program *program;
  struct diagnostics *diag;
  double clock_hz;
  uint16_t fill; /* of RAM at power-up */
  bool corners_are_faults, has_cycle_limit;
  GHashTable *warned; /* of the sets of addresses at which each warning was given */

  struct outside outside;
  struct observer request_handler; /* for TRAP_REQUEST */
  GPtrArray *alarms;
  GArray *observers;
  bool shows_every_step;
  struct slot *slots;       /* by program address */
  GArray *costed_addresses; /* of uint16_t: those whose slots have figures */
  uint8_t traps[ISA_SPACE_WORDS];
  struct bus bus;
};

/* machine.c */

/* NULL after an error. Before it can run it needs `outside`, its observers, machine_load() and
 * machine_reset(), in this order. */
struct machine *machine_new(struct diagnostics *diag, const struct device *device,
                            struct program *program, uint16_t fill);
void machine_free(struct machine *machine);
/* Puts each section at its load address, as a debugger would. */
bool machine_load(struct machine *machine);
void machine_reset(struct machine *machine);

void machine_observe(struct machine *machine, void (*observe)(void *, const struct step *),
                     void *context);

/* Such an observer may miss instructions, which keeps the run quick. It does see each one that
 * leaves its function, uses the hardware stack, loads AR1 or clears INTM. */
void machine_observe_landmarks(struct machine *machine,
                               void (*observe)(void *, const struct step *), void *context);

static inline void machine_notify(struct machine *machine, const struct step *step) {
  for (unsigned i = 0; i < machine->observers->len; i++) {
    const struct observer *observer = &g_array_index(machine->observers, struct observer, i);
    observer->observe(observer->context, step);
  }
}

/* The alarm stays the caller's, and starts unset. */
void machine_add_alarm(struct machine *machine, struct alarm *alarm, void (*ring)(void *),
                       void *context);
void machine_set_alarm(struct machine *machine, struct alarm *alarm, uint64_t due);

/* Makes the run loop look up after this instruction. */
static inline void machine_alert(struct machine *machine) {
  machine->deadline = 0;
}

/* The time as peripherals see it: alarms ring between instructions, but act as of their cycle. */
static inline uint64_t machine_now(const struct machine *machine) {
  return MIN(machine->now, machine->cycles);
}

/* Of several reasons, the later in enum stop wins. */
void machine_stop(struct machine *machine, enum stop reason);
void machine_set_interrupts(struct machine *machine, uint16_t imr, uint16_t ifr);
void machine_request_nmi(struct machine *machine);
void machine_request_reset(struct machine *machine);

/* Whether the image or the program has put anything at a program address. */
bool machine_has_code(const struct machine *machine, uint16_t address);

/* report.c: messages, with the place of the current instruction. */

/* Given once for each instruction, and only for the first few. */
void machine_warn(struct machine *machine, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Given once in a run. */
void machine_warn_once(struct machine *machine, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Behaviour that is not known for this chip: a warning, or a fault if the user asked for that. */
void machine_corner(struct machine *machine, const char *text);
/* An error that stops the run. Returns false if an earlier one already has. */
bool machine_fault(struct machine *machine, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A note on the last message, about the code at `address`, which is named after the text. */
void machine_note(struct machine *machine, uint16_t address, const char *text);

/* run.c */

/* Runs until something sets `stop`. */
void machine_run(struct machine *machine);

/* bus.c */

bool bus_init(struct machine *machine);
void bus_release(struct bus *bus);
void bus_set_switches(struct machine *machine, unsigned mask, unsigned switches);
void bus_set_wait_register(struct machine *machine, uint16_t value);
uint16_t bus_read_special(struct machine *machine, enum space space, uint16_t address);
void bus_write_special(struct machine *machine, enum space space, uint16_t address, uint16_t value);

/* Accesses by the host: reading changes nothing, even flash can be written, and observers hear of
 * a write to data memory. */
uint16_t bus_peek(struct machine *machine, enum space space, uint16_t address);
void bus_poke(struct machine *machine, enum space space, uint16_t address, uint16_t value);

static inline const struct region *bus_region(const struct bus *bus, enum space space,
                                              uint16_t address) {
  return &bus->regions[bus->region_at[space][address]];
}

static inline uint16_t *bus_cell(const struct bus *bus, enum space space, uint16_t address) {
  const struct region *region = bus_region(bus, space, address);
  return &region->words[address - region->origin];
}

static inline uint16_t bus_read(struct machine *machine, enum space space, uint16_t address) {
  if (G_LIKELY(bus_region(&machine->bus, space, address)->plain_reads))
    return *bus_cell(&machine->bus, space, address);
  return bus_read_special(machine, space, address);
}

static inline void bus_write(struct machine *machine, enum space space, uint16_t address,
                             uint16_t value) {
  if (G_LIKELY(bus_region(&machine->bus, space, address)->plain_writes))
    *bus_cell(&machine->bus, space, address) = value;
  else
    bus_write_special(machine, space, address, value);
}

/* instructions.c */

uint16_t cpu_st0(const struct cpu *cpu);
uint16_t cpu_st1(const struct cpu *cpu);
void cpu_load_st0(struct cpu *cpu, uint16_t value);
void cpu_load_st1(struct machine *machine, uint16_t value);
void cpu_push(struct cpu *cpu, uint16_t value);
/* A product as the shifter passes it on in mode `pm`. */
uint32_t cpu_shift_product(uint32_t product, unsigned pm);

/* Whether a step has written a word of data, and which. */
static inline bool step_wrote_data(const struct step *step, uint16_t *address) {
  if (step->kind != STEP_INSTRUCTION) {
    *address = step->address;
    return step->kind == STEP_HOST_WRITE;
  }
  bool to_other = step->instruction->op == ISA_BLDD_TO;
  *address = to_other ? step->other_address : step->address + step->moved;
  return to_other || step->moved || step->instruction->writes_operand;
}

/* 1 if a step has pushed onto the hardware stack, -1 if it has popped. */
static inline int step_stack_effect(const struct step *step) {
  if (step->kind != STEP_INSTRUCTION)
    return step->kind == STEP_INTERRUPT;
  const struct decoded *instruction = step->instruction;
  bool conditional = instruction->op == ISA_CC || instruction->op == ISA_RETC;
  return conditional && !step->taken ? 0 : instruction->stack_effect;
}

/* Whether a step has ended an instruction, so that an interrupt or the debugger may come next. */
static inline bool step_is_whole(const struct step *step) {
  return step->kind == STEP_INSTRUCTION && step->pass + 1 >= step->passes &&
         step->instruction->op != ISA_RPT && step->instruction->op != ISA_RPT_IMM;
}

/* disassemble.c */

/* Appends the instruction at `address` to `text`, and returns its length in words. */
unsigned machine_disassemble(struct machine *machine, uint16_t address, GString *text);

#endif
