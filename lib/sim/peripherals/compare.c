/* The compare units of an event manager: each compares with the first timer, and drives two pins.
 *
 * The dead band makes the first pin of a pair turn active late, and the second turn inactive late.
 * With the first active high and the second active low, they are then never high together.
 *
 * In space-vector mode the three pairs show one vector, the first pair being its lowest bit. From
 * a count of zero that is the vector in ACTR; from the first compare value on, its neighbour in the
 * direction that ACTR gives; and from the second on, the zero vector that is one bit from that. */
#include "peripherals/event_manager.h"

enum { COMCON_ENABLE = 1 << 15, COMCON_SPACE_VECTOR = 1 << 12, FIRST_FLAG = 1, ACTION_BITS = 2 };
enum { ACTR_CLOCKWISE = 1 << 15, ACTR_VECTOR_SHIFT = 12, ALL_PAIRS = (1 << COMPARE_UNITS) - 1 };

void compare_reload(struct peripheral *self) {
  struct event_manager *ev = self->state;
  uint16_t control = self->registers[COMCON];
  bool transparent = !(control & COMCON_ENABLE);
  if (transparent || timer_reloads(self, 0, field(control, 13, 2)))
    for (unsigned i = 0; i < COMPARE_UNITS; i++)
      ev->units[i].compare = self->registers[CMPR + i];
  if (transparent || timer_reloads(self, 0, field(control, 10, 2)))
    ev->actions = self->registers[ACTR];
}

void compare_match(struct peripheral *self, uint16_t count) {
  const struct event_manager *ev = self->state;
  compare_reload(self);
  for (unsigned i = 0; i < COMPARE_UNITS && self->registers[COMCON] & COMCON_ENABLE; i++)
    if (ev->units[i].compare == count)
      event_manager_flag_match(self, GROUP_A, 1U << (FIRST_FLAG + i), false);
}

static unsigned dead_band_cycles(const struct peripheral *self, unsigned unit) {
  enum { FIRST_ENABLE = 5, MAX_PRESCALE = 5 };
  uint16_t control = self->registers[DBTCON];
  unsigned prescale = field(control, 2, 3);
  return field(control, FIRST_ENABLE + unit, 1) * field(control, 8, 4)
         << MIN(prescale, MAX_PRESCALE);
}

static void drive(struct peripheral *self, unsigned output, bool active) {
  const struct event_manager *ev = self->state;
  uint16_t control = self->registers[COMCON];
  pins_drive(&self->board->pins, ev->pins->first_pwm + output,
             control & COMCON_ENABLE && control & COMCON_OUTPUTS_ON,
             action_level(field(ev->actions, ACTION_BITS * output, ACTION_BITS), active));
}

static unsigned space_vector(const struct peripheral *self) {
  /* 001 lies at 0 degrees, and 011, 010, 110, 100 and 101 follow counterclockwise. */
  static const uint8_t neighbours[2][ALL_PAIRS + 1] = {{0, 3, 6, 2, 5, 1, 4, 7},
                                                       {0, 5, 3, 1, 6, 4, 2, 7}};
  const struct event_manager *ev = self->state;
  unsigned first = field(ev->actions, ACTR_VECTOR_SHIFT, COMPARE_UNITS);
  unsigned second = neighbours[!!(ev->actions & ACTR_CLOCKWISE)][first];
  if (timer_is_past(self, 0, ev->units[1].compare))
    return __builtin_popcount(second) > 1 ? ALL_PAIRS : 0;
  return timer_is_past(self, 0, ev->units[0].compare) ? second : first;
}

static bool is_active(const struct peripheral *self, unsigned unit) {
  const struct event_manager *ev = self->state;
  return self->registers[COMCON] & COMCON_SPACE_VECTOR
             ? field(space_vector(self), unit, 1)
             : timer_is_past(self, 0, ev->units[unit].compare);
}

uint64_t compare_settle(struct peripheral *self, uint64_t now) {
  struct event_manager *ev = self->state;
  uint64_t next = NEVER;
  for (unsigned i = 0; i < COMPARE_UNITS; i++) {
    struct compare_unit *unit = &ev->units[i];
    bool active = is_active(self, i);
    if (active != unit->active)
      unit->dead_until = now + dead_band_cycles(self, i);
    unit->active = active;
    bool dead = now < unit->dead_until;
    drive(self, 2 * i, active && !dead);
    drive(self, 2 * i + 1, active || dead);
    if (dead)
      next = MIN(next, unit->dead_until);
  }
  return next;
}
