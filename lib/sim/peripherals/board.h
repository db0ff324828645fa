/* The peripherals of a chip, as the world outside it sees them. */
#ifndef SIM_BOARD_H
#define SIM_BOARD_H

#include "core/machine.h"

/* Pin 8p+n is bit n of port p, and also serves a peripheral. */
enum pin {
  PIN_SCITXD,
  PIN_SCIRXD,
  PIN_XINT1,
  PIN_CAP1,
  PIN_CAP2,
  PIN_CAP3,
  PIN_PWM1,
  PIN_T1PWM = PIN_PWM1 + 6,
  PIN_T2PWM,
  PIN_TDIRA,
  PIN_TCLKINA,
  PIN_BIO = 17,
  PIN_SPISIMO,
  PIN_SPISOMI,
  PIN_SPICLK,
  PIN_SPISTE,
  PIN_CANTX,
  PIN_CANRX,
  PIN_XINT2,
  PIN_CLKOUT = 32,
  PIN_PWM7,
  PIN_CAP4 = PIN_PWM7 + 6,
  PIN_CAP5,
  PIN_CAP6,
  PIN_T3PWM,
  PIN_T4PWM,
  PIN_TDIRB,
  PIN_TCLKINB,
  PIN_PDPINTA = 48,
  PIN_PDPINTB,
  PIN_XF,
  PIN_COUNT,
  /* Pulses inside the chip, from the event managers to the ADC. */
  PIN_EVA_STARTS_ADC = PIN_COUNT,
  PIN_EVB_STARTS_ADC,
};

#define PIN_MASK(pin) (UINT64_C(1) << (pin))

enum { ADC_CHANNELS = 16 };
#define ADC_FULL_SCALE_VOLTS 3.3

/* What may be wrong with a received character; the byte is below these bits. */
enum serial_error { SERIAL_PARITY = 0x100, SERIAL_FRAMING = 0x200, SERIAL_BREAK = 0x400 };

enum { CAN_MAX_BYTES = 8 };

struct can_frame {
  uint32_t identifier;
  bool extended, remote;
  uint8_t size_bytes, data[CAN_MAX_BYTES];
};

enum watchdog_policy {
  WATCHDOG_AUTO, /* a program that ignores it gets a hint instead of a reset */
  WATCHDOG_RESET,
  WATCHDOG_OFF,
};

/* What is attached to the chip. Any of it may be NULL. */
struct attachments {
  double (*volts)(void *context, unsigned channel, uint64_t cycle);
  void *volts_context;
  void (*pin_changed)(void *context, enum pin pin, bool level);
  void *pin_context;
  FILE *serial_output;
  GQueue *can_output; /* gets a struct can_frame for each that is sent */
  FILE *write_log;
  enum watchdog_policy watchdog;
};

struct board;

/* Becomes the machine's `outside`, with the peripherals that its device lists. */
struct board *board_new(struct machine *machine);
void board_free(struct board *board);
struct attachments *board_attachments(struct board *board);

/* Ends a run: sends what the serial port still holds. */
void board_finish(struct board *board);

/* Makes the conversions that are due; needed before an analog input changes its course. */
void board_catch_up_adc(struct board *board);

/* Inputs. Characters and frames queue up, and arrive one by one at the speed of their line. */
void board_set_pin(struct board *board, enum pin pin, bool level);
void board_wire(struct board *board, enum pin from, enum pin to);
void board_set_port(struct board *board, uint16_t port, uint16_t value);
void board_send_serial(struct board *board, unsigned character);
unsigned board_serial_backlog(const struct board *board);
void board_send_spi(struct board *board, uint16_t word);
void board_send_can(struct board *board, const struct can_frame *frame);

bool board_pin_level(const struct board *board, enum pin pin);
/* For how long it has been high, in all. */
uint64_t board_high_cycles(const struct board *board, enum pin pin);

/* Has the machine pause at an event such as "T1 underflow". False if there is no such. */
bool board_pause_at_timer(struct board *board, const char *name);

/* "IOPA6" and "PWM1"; either is NULL if the pin has no such name. */
const char *pin_port_name(enum pin pin);
const char *pin_function_name(enum pin pin);
/* By either name or a third, such as QEP1, in any letter case. */
bool pin_find(const char *name, enum pin *pin);

/* Registers of the core and of the modelled peripherals, in data space. */
bool board_find_register(const struct board *board, const char *name, uint16_t *address);
struct register_name {
  const char *peripheral, *name;
  uint16_t address;
};

/* Of struct register_name, one peripheral after the other. The caller frees it. */
GArray *board_list_registers(const struct board *board);
/* Whether a data address lies between the peripherals' frames, where an access is illegal. */
bool board_is_gap(const struct board *board, uint16_t address);
/* Sets a register that only its peripheral can write, such as RESULT0. False for any other. */
bool board_force_register(struct board *board, uint16_t address, uint16_t value);

#endif
