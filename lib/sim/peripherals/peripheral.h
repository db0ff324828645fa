/* The interface behind which every peripheral lives.
 *
 * A peripheral does no work between events. It says when its next one is, and the board calls it
 * then, and whenever the program touches it or one of its pins changes. Each such visit is
 *
 *   advance(), then at most one of was_read(), was_written() and pin_changed(), then settle().
 *
 * Register addresses and bit positions of the LF240xA agree with firmware for real boards. Reset
 * values and timing are unverified. */
#ifndef SIM_PERIPHERAL_H
#define SIM_PERIPHERAL_H

#include "peripherals/board.h"

enum { REGISTERS_ORIGIN = 0x7000, REGISTERS_WORDS = 0x1000 };

/* The system control registers, on which other peripherals depend. */
enum { ADDRESS_SCSR1 = 0x7018, SCSR1_ILLEGAL_ADDRESS = 1 << 0 };
enum {
  CLOCK_EVA = 1 << 2,
  CLOCK_EVB = 1 << 3,
  CLOCK_CAN = 1 << 4,
  CLOCK_SPI = 1 << 5,
  CLOCK_SCI = 1 << 6,
  CLOCK_ADC = 1 << 7
};
enum { ADDRESS_SCSR2 = 0x7019, SCSR2_WATCHDOG_OVERRIDE = 1 << 5 };

/* From an edge on an interrupt pin to its flag. With the 4 cycles of taking the interrupt, that
 * makes the 8 that TI gives as the least from pin to vector. */
enum { PIN_SYNC_CYCLES = 4 };

struct register_row {
  const char *names[2]; /* in the first and second unit of its kind */
  uint16_t offset, reset;
  uint16_t writable, cleared_by_one;
};

#define END_OF_REGISTERS                                                                           \
  {                                                                                                \
    .names = { NULL }                                                                              \
  }

struct peripheral;

/* All but `name` and `registers` may be zero. */
struct peripheral_type {
  const char *name; /* as device files list it */
  uint16_t base;
  unsigned unit;      /* 1 for the second of its kind */
  uint16_t clock_bit; /* in SCSR1 */
  const struct register_row *registers;
  uint64_t input_pins;
  size_t state_bytes; /* zeroed at reset */

  void (*reset)(struct peripheral *self);
  /* Brings the registers up to `now`, which is never past the event that settle() announced. */
  void (*advance)(struct peripheral *self, uint64_t now);
  /* Returns whether the read has changed anything; if not, the visit ends without settle(). */
  bool (*was_read)(struct peripheral *self, unsigned offset);
  /* The register already has its new value, by the masks of its row. */
  void (*was_written)(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old);
  void (*pin_changed)(struct peripheral *self, enum pin pin, bool level);
  /* Sets output pins and interrupt requests. Returns the cycle of the next event, or NEVER. */
  uint64_t (*settle)(struct peripheral *self, uint64_t now);
  void (*finish)(struct peripheral *self);
};

struct peripheral {
  const struct peripheral_type *type;
  struct board *board;
  struct machine *machine;
  uint16_t *registers; /* by offset */
  void *state;
  bool clocked;
  struct alarm alarm;
};

extern const struct peripheral_type system_type, watchdog_type, expansion_type,
    external_interrupts_type, gpio_type, eva_type, evb_type, adc_type, sci_type, spi_type, can_type;

/* Masks by pin. A pin that nothing drives is pulled up. */
struct pins {
  uint64_t outside;         /* the levels that the stimulus applies */
  uint64_t selected;        /* for the peripheral, not for the port */
  uint64_t driving, driven; /* by peripherals, and to which level */
  uint64_t port_driving, port_driven;
  uint64_t levels;                                        /* as last passed on */
  uint64_t pulses;                                        /* still to be passed on */
  uint64_t wired_to[PIN_COUNT];                           /* the pins that follow each */
  uint64_t changed_at[PIN_COUNT], high_cycles[PIN_COUNT]; /* the second up to the first */
};

enum { VECTOR_COUNT = 0x42 };

/* By the vector that PIVR shows. */
struct requests {
  uint8_t level[VECTOR_COUNT]; /* on which the source asks; 0 if it does not */
  uint64_t since[VECTOR_COUNT];
  bool pending[VECTOR_COUNT];       /* and has not been acknowledged since it began to */
  uint64_t served_at[VECTOR_COUNT]; /* the count of instructions as it was acknowledged */
  uint64_t repeats[VECTOR_COUNT];   /* its events while it was pending */
};

struct board {
  struct machine *machine;
  struct attachments attachments;
  GPtrArray *peripherals;
  struct pins pins;
  struct requests requests;
  GQueue serial_input, spi_input; /* of integers */
  GQueue can_input;               /* of struct can_frame */
  GHashTable *ports;              /* the values that the stimulus gives to I/O addresses */
  GHashTable *addresses;          /* of the registers, by name */
  bool has_system, watchdog_has_fired;

  struct {
    uint16_t pc, address;
    uint64_t cycle;
    unsigned count;
  } poll; /* the latest run of reads of an address that nothing models */

  uint16_t registers[REGISTERS_WORDS];
  struct {
    struct peripheral *owner;
    const struct register_row *row;
  } slots[REGISTERS_WORDS];
};

static inline uint16_t *board_register(struct board *board, uint16_t address) {
  return &board->registers[address - REGISTERS_ORIGIN];
}

/* `bits` bits of `word`, from `position` up. */
static inline unsigned field(unsigned word, unsigned position, unsigned bits) {
  return word >> position & ((1U << bits) - 1);
}

static inline void set_bits(uint16_t *word, unsigned mask, bool on) {
  *word = on ? *word | mask : *word & ~mask;
}

/* system.c */

/* Warns if the PLL field asks for another clock rate than the one that is simulated. */
void system_check_pll(struct board *board);

/* expansion.c */

/* Says on which core level, 1 to 6, a source now asks for an interrupt; 0 if it does not. */
void interrupt_request(struct board *board, unsigned vector, unsigned level);
/* A source has had another event. If it is still asking, the two share one interrupt. */
void interrupt_repeat(struct board *board, unsigned vector);
void interrupt_acknowledge(struct board *board, unsigned level);
/* Sets the core's flag of each level on which a source is pending. */
void interrupt_raise_pending(struct board *board);

/* pins.c */

uint64_t pins_levels(const struct pins *pins);
void pins_reset(struct pins *pins);

static inline void pins_drive(struct pins *pins, enum pin pin, bool driving, bool level) {
  pins->driving = (pins->driving & ~PIN_MASK(pin)) | (uint64_t)driving << pin;
  pins->driven = (pins->driven & ~PIN_MASK(pin)) | (uint64_t)level << pin;
}

/* Whether the pin is connected to its peripheral. If it is not, the user is told why. */
bool pins_reach_peripheral(struct board *board, enum pin pin);

#endif
