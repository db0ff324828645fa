/* The parts of an event manager: two timers, three compare units and three capture units. */
#ifndef SIM_EVENT_MANAGER_H
#define SIM_EVENT_MANAGER_H

#include "peripherals/peripheral.h"

enum { TIMERS = 2, COMPARE_UNITS = 3, CAPTURE_UNITS = 3, FLAG_GROUPS = 3 };

/* Offsets of the registers. Those of the second timer follow those of the first. */
enum {
  GPTCON = 0x00,
  TCNT = 0x01,
  TCMPR,
  TPR,
  TCON,
  TIMER_REGISTERS = 4,
  COMCON = 0x11,
  ACTR = 0x13,
  DBTCON = 0x15,
  CMPR = 0x17,
  CAPCON = 0x20,
  CAPFIFO = 0x22,
  CAP_TOP = 0x23,
  CAP_BOTTOM = 0x27,
  EVIMR = 0x2C,
  EVIFR = 0x2F,
};

enum { GROUP_A, GROUP_B, GROUP_C };
enum { GPTCON_OUTPUTS_ON = 1 << 6, COMCON_OUTPUTS_ON = 1 << 9 };

/* When a buffered register takes effect. */
enum reload { RELOAD_AT_ZERO, RELOAD_AT_ZERO_OR_PERIOD, RELOAD_AT_ONCE };

/* What each pin does, given whether its comparison is active. */
enum action { ACTION_LOW, ACTION_ACTIVE_LOW, ACTION_ACTIVE_HIGH, ACTION_HIGH };

static inline bool action_level(enum action action, bool active) {
  return action >> active & 1;
}

struct timer {
  uint16_t period, compare; /* in effect; the registers are their buffers */
  bool counts_down, was_counting;
  unsigned prescaled_cycles; /* since the last count */
};

struct compare_unit {
  uint16_t compare; /* in effect */
  bool active;
  uint64_t dead_until; /* the end of the dead band after its last change */
};

struct event_manager_pins {
  enum pin first_capture, first_pwm, first_timer_output, direction, clock, protection, starts_adc;
};

struct event_manager {
  const struct event_manager_pins *pins;
  uint64_t advanced_to;
  struct timer timers[TIMERS];
  struct compare_unit units[COMPARE_UNITS];
  uint16_t actions; /* ACTR, as in effect */
  uint16_t requests[FLAG_GROUPS];

  /* What the latest match does one cycle later. */
  struct {
    uint64_t cycle;
    uint16_t flags[FLAG_GROUPS];
    bool starts_adc;
  } late;
  uint64_t protection_due; /* when an edge on the pin sets its flag; else NEVER */
};

static inline uint16_t *timer_registers(const struct peripheral *self, unsigned index) {
  return self->registers + index * TIMER_REGISTERS;
}

/* Whether the counter is on the active side of a compare value. */
static inline bool timer_is_past(const struct peripheral *self, unsigned index, uint16_t compare) {
  const struct event_manager *ev = self->state;
  uint16_t count = timer_registers(self, index)[TCNT];
  return ev->timers[index].counts_down ? count > compare : count >= compare;
}

static inline void event_manager_start_adc(struct peripheral *self) {
  const struct event_manager *ev = self->state;
  self->board->pins.pulses |= PIN_MASK(ev->pins->starts_adc);
}

/* event_manager.c */

/* Sets flags at once. An enabled one that is still set loses its request. */
void event_manager_set_flags(struct peripheral *self, unsigned group, unsigned flags);
/* The same, one cycle after the match that has just come about. */
void event_manager_flag_match(struct peripheral *self, unsigned group, unsigned flags,
                              bool starts_adc);

/* timer.c */

/* Whether a buffer of the given mode is loaded in the timer's present state. */
bool timer_reloads(const struct peripheral *self, unsigned index, enum reload mode);
void timer_advance(struct peripheral *self, unsigned index, uint64_t cycles);
void timer_pin_changed(struct peripheral *self, unsigned index, enum pin pin, bool level);
uint64_t timer_settle(struct peripheral *self, unsigned index, uint64_t now);

/* compare.c */

void compare_reload(struct peripheral *self);
/* Sets the flags of the units that match the first timer's new count. */
void compare_match(struct peripheral *self, uint16_t count);
uint64_t compare_settle(struct peripheral *self, uint64_t now);

/* capture.c */

void capture_pin_changed(struct peripheral *self, unsigned unit, bool level);
bool capture_was_read(struct peripheral *self, unsigned offset);
void capture_control_written(struct peripheral *self, uint16_t written);

#endif
