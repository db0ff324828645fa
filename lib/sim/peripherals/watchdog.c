/* The watchdog: an 8-bit counter, running from reset, that resets the chip one count after
 * it overflows.
 *
 * Test programs and first programs have never heard of it, and on a chip would restart every few
 * milliseconds. By default such a program is told so once, and runs on. */
#include "peripherals/peripheral.h"

enum { WDCNTR = 3, WDKEY = 5, WDCR = 9 };
enum { WDCR_FLAG = 1 << 7, WDCR_DISABLE = 1 << 6, WDCR_CHECK_MASK = 7 << 3, WDCR_CHECK = 5 << 3 };
enum { FIRST_KEY = 0x55, SECOND_KEY = 0xAA, COUNTS = 256, BASE_CYCLES_A_COUNT = 512 };

static const struct register_row registers[] = {
    {{"WDCNTR"}, WDCNTR, 0, 0, 0},
    {{"WDKEY"}, WDKEY, 0, 0x00FF, 0},
    {{"WDCR"}, WDCR, 0, 0x0047, WDCR_FLAG},
    END_OF_REGISTERS,
};

struct watchdog {
  uint64_t counted_to; /* the cycle at which WDCNTR last moved */
  bool running, has_first_key;
  bool has_overflowed; /* the reset comes with the next count */
  bool is_known;       /* the program, apart from its start-up code, has dealt with it */
  bool given_up;
};

static unsigned cycles_a_count(const struct peripheral *self) {
  unsigned prescale = field(self->registers[WDCR], 0, 3);
  return BASE_CYCLES_A_COUNT << (prescale ? prescale - 1 : 0);
}

static void fire(struct peripheral *self) {
  self->board->watchdog_has_fired = true;
  machine_request_reset(self->machine);
}

static void expire(struct peripheral *self) {
  struct watchdog *dog = self->state;
  struct machine *m = self->machine;
  unsigned cycles = (COUNTS + 1) * cycles_a_count(self);
  if (self->board->attachments.watchdog == WATCHDOG_AUTO && m->in_main && !dog->is_known) {
    machine_warn_once(m,
                      "on a chip the watchdog would reset this program after %u cycles; feed it "
                      "(0x55, then 0xAA, to WDKEY at 0x7025) or turn it off (0x68 to WDCR at "
                      "0x7029). The simulation goes on without it",
                      cycles);
    dog->given_up = true;
    return;
  }
  machine_warn(
      m, "the watchdog resets the chip: it was not fed for %u cycles (0x55, then 0xAA, to WDKEY)",
      cycles);
  fire(self);
}

static void reset(struct peripheral *self) {
  struct watchdog *dog = self->state;
  dog->counted_to = machine_now(self->machine);
  dog->given_up = self->board->attachments.watchdog == WATCHDOG_OFF;
  set_bits(&self->registers[WDCR], WDCR_FLAG, self->board->watchdog_has_fired);
  self->board->watchdog_has_fired = false;
}

static void advance(struct peripheral *self, uint64_t now) {
  struct watchdog *dog = self->state;
  if (!dog->running) {
    dog->counted_to = now;
    return;
  }
  uint64_t counts = (now - dog->counted_to) / cycles_a_count(self);
  dog->counted_to += counts * cycles_a_count(self);
  if (dog->has_overflowed && counts)
    expire(self);
  counts += self->registers[WDCNTR];
  self->registers[WDCNTR] = counts % COUNTS;
  dog->has_overflowed |= counts >= COUNTS;
}

static void punish(struct peripheral *self, const char *name, uint16_t written, const char *rule) {
  if (self->board->attachments.watchdog == WATCHDOG_OFF)
    return;
  machine_warn(self->machine, "the watchdog resets the chip: 0x%04x was written to %s, %s", written,
               name, rule);
  fire(self);
}

static void take_key(struct peripheral *self, uint16_t written) {
  struct watchdog *dog = self->state;
  uint8_t key = written;
  dog->is_known |= self->machine->in_main;
  if (key == SECOND_KEY && dog->has_first_key) {
    self->registers[WDCNTR] = 0;
    dog->counted_to = machine_now(self->machine);
  } else if (key != FIRST_KEY && key != SECOND_KEY) {
    punish(self, "WDKEY", written, "which takes only 0x55 and 0xAA");
  }
  dog->has_first_key = key == FIRST_KEY;
}

static void was_written(struct peripheral *self, unsigned offset, uint16_t written, uint16_t old) {
  struct watchdog *dog = self->state;
  if (offset == WDKEY)
    take_key(self, written);
  if (offset != WDCR)
    return;
  dog->is_known = true;
  if (field(written ^ old, 0, 3))
    dog->counted_to = machine_now(self->machine);
  if ((written & WDCR_CHECK_MASK) != WDCR_CHECK)
    punish(self, "WDCR", written, "whose bits 5-3 must be written as 101");
}

static uint64_t settle(struct peripheral *self, uint64_t now) {
  struct watchdog *dog = self->state;
  (void)now;
  bool may_stop = *board_register(self->board, ADDRESS_SCSR2) & SCSR2_WATCHDOG_OVERRIDE ||
                  !self->board->has_system;
  dog->running = !dog->given_up && !(self->registers[WDCR] & WDCR_DISABLE && may_stop);
  if (!dog->running)
    return NEVER;
  uint64_t counts = dog->has_overflowed ? 1 : COUNTS - self->registers[WDCNTR];
  return dog->counted_to + counts * cycles_a_count(self);
}

const struct peripheral_type watchdog_type = {
    .name = "watchdog",
    .base = 0x7020,
    .registers = registers,
    .state_bytes = sizeof(struct watchdog),
    .reset = reset,
    .advance = advance,
    .was_written = was_written,
    .settle = settle,
};
