/* The processor and its memories.
 *
 * The core runs undisturbed until a deadline, and three things attach to it from outside: alarms
 * go off at a cycle (peripherals, stimuli), traps at a program address (semihosting), and observers
 * see every step (checks, profiles, the debugger). A run without observers pays nothing for them.
 */
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include "core/cpu.h"
#include "core/step.h"
#include "program.h"

#include "c2xx/timing.h"

#define NEVER UINT64_MAX
#define FEMTOJOULES_A_NANOJOULE 1e6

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

enum trap { TRAP_NO_CODE = 1, TRAP_MAIN = 2, TRAP_EXIT = 4, TRAP_REQUEST = 8, TRAP_PAUSE = 16 };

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
  uint64_t lost_requests[INTERRUPT_LEVELS];
  bool asleep, nmi_pending, reset_pending, bio_low;

  bool in_main; /* start-up is over, or the program has no main */
  bool has_main;
  uint64_t main_cycle;
  GHashTable *early_words; /* by data address: what the user has set before start-up could */
  unsigned resets;
  enum stop stop;
  int exit_status;

  /* Events at which to stop with STOP_PAUSE, without the cost of an observer. 0 is none. */
  unsigned pause_level, pause_timer_event;
  uint16_t pause_address;
  uint64_t paused_at; /* the count of instructions when that address last stopped the run */
  bool has_met_event;

  const struct device *device;
  struct program *program;
  struct diagnostics *diag;
  double clock_hz;
  bool clock_is_given; /* by the user, who thereby answers for the PLL */
  uint16_t fill;       /* of RAM at power-up */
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

/* As bus_poke() of a data word. Start-up code would undo it, so it is set again as main begins. */
void machine_set_variable(struct machine *machine, uint16_t address, uint16_t value);
void machine_begin_main(struct machine *machine);

void machine_observe(struct machine *machine, void (*observe)(void *, const struct step *),
                     void *context);

/* Such an observer may miss instructions, which keeps the run quick. It does see each one that
 * leaves its function, uses the hardware stack, loads AR1 or writes INTM. */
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
void machine_pause_at_address(struct machine *machine, uint16_t address);
void machine_meet_event(struct machine *machine);
void machine_forget_events(struct machine *machine);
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

/* Rings those that are due, and returns the cycle of the next. */
uint64_t machine_ring_alarms(struct machine *machine);
/* Runs until something sets `stop`. */
void machine_run(struct machine *machine);

/* bus.c */

bool bus_init(struct machine *machine);
void bus_release(struct bus *bus);
void bus_set_switches(struct machine *machine, unsigned mask, unsigned switches);
void bus_set_wait_register(struct machine *machine, uint16_t value);
/* `verb` is "reading" or "writing". */
void bus_access_illegally(struct machine *machine, const char *verb, enum space space,
                          uint16_t address);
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

/* Appends the instruction at `address` to `text`, and returns its length in words. */
static inline unsigned machine_disassemble(const struct machine *machine, uint16_t address,
                                           GString *text) {
  uint16_t words[ISA_MAX_WORDS] = {*bus_cell(&machine->bus, SPACE_PROGRAM, address),
                                   *bus_cell(&machine->bus, SPACE_PROGRAM, address + 1)};
  return program_disassemble(machine->program, words, text);
}

/* status.c */

/* As LST #1 does: ARP becomes the new ARB. */
void machine_load_st1(struct machine *machine, uint16_t value);

#endif
