/* The capture units of an event manager: an edge on a pin puts a timer's count into a queue of two.
 *
 * The flag is set only by a capture that finds an earlier one waiting. Firmware that wants an
 * interrupt for every edge therefore writes "one entry" into the queue's status. */
#include "peripherals/event_manager.h"

enum status { STATUS_EMPTY, STATUS_ONE, STATUS_TWO, STATUS_OVERRUN };
enum { STATUS_BITS = 2, FIRST_STATUS = 8, EDGE_RISING = 1, EDGE_FALLING = 2 };
enum { KEEP_REGISTERS = 1 << 15, THIRD_STARTS_ADC = 1 << 8 };

/* Where CAPCON has each unit's fields. */
static const struct {
  uint8_t enable, uses_first_timer, edges;
} controls[CAPTURE_UNITS] = {{13, 9, 6}, {13, 9, 4}, {12, 10, 2}};

static enum status status_of(const struct peripheral *self, unsigned unit) {
  return field(self->registers[CAPFIFO], FIRST_STATUS + STATUS_BITS * unit, STATUS_BITS);
}

static void set_status(struct peripheral *self, unsigned unit, enum status status) {
  self->registers[CAPFIFO] ^= (status_of(self, unit) ^ status)
                              << (FIRST_STATUS + STATUS_BITS * unit);
}

static void capture(struct peripheral *self, unsigned unit, uint16_t count) {
  uint16_t *top = &self->registers[CAP_TOP + unit], *bottom = &self->registers[CAP_BOTTOM + unit];
  enum status status = status_of(self, unit);
  if (status != STATUS_ONE)
    *top = status == STATUS_EMPTY ? count : *bottom;
  *bottom = count;
  set_status(self, unit, MIN(status + 1, STATUS_OVERRUN));
  if (status == STATUS_EMPTY)
    return;
  event_manager_set_flags(self, GROUP_C, 1U << unit);
  if (unit == CAPTURE_UNITS - 1 && self->registers[CAPCON] & THIRD_STARTS_ADC)
    event_manager_start_adc(self);
}

void capture_pin_changed(struct peripheral *self, unsigned unit, bool level) {
  enum { FIRST_TWO_DECODE = 3 }; /* their enable field hands their pins to the encoder circuit */
  const struct event_manager *ev = self->state;
  uint16_t control = self->registers[CAPCON];
  bool decodes = unit < 2 && field(control, controls[unit].enable, 2) == FIRST_TWO_DECODE;
  bool wanted = field(control, controls[unit].enable, 1) && !decodes &&
                field(control, controls[unit].edges, 2) & (level ? EDGE_RISING : EDGE_FALLING);
  if (wanted && pins_reach_peripheral(self->board, ev->pins->first_capture + unit))
    capture(self, unit,
            timer_registers(self, !field(control, controls[unit].uses_first_timer, 1))[TCNT]);
}

bool capture_was_read(struct peripheral *self, unsigned offset) {
  unsigned unit = offset - (offset >= CAP_BOTTOM ? CAP_BOTTOM : CAP_TOP);
  if (unit >= CAPTURE_UNITS)
    return false;
  self->registers[CAP_TOP + unit] = self->registers[CAP_BOTTOM + unit];
  set_status(self, unit, status_of(self, unit) >= STATUS_TWO ? STATUS_ONE : STATUS_EMPTY);
  return true;
}

void capture_control_written(struct peripheral *self, uint16_t written) {
  for (unsigned unit = 0; unit < CAPTURE_UNITS && !(written & KEEP_REGISTERS); unit++)
    self->registers[CAP_TOP + unit] = self->registers[CAP_BOTTOM + unit] = 0;
}
