/* The general-purpose timers of an event manager.
 *
 * A timer does not tick: it jumps from one count at which something happens (zero, its period, a
 * compare value, FFFFh) to the next, and works out the counts between only when it is read. */
#include "peripherals/event_manager.h"

enum mode { MODE_HOLD, MODE_UP_DOWN, MODE_UP, MODE_DIRECTED };
enum source { SOURCE_CPU, SOURCE_PIN, SOURCE_ENCODER = 3 };
enum {
  WITH_FIRST_ENABLE = 1 << 7,
  ENABLE = 1 << 6,
  COMPARE_ON = 1 << 1,
  WITH_FIRST_PERIOD = 1 << 0
};

/* In the order of their flags. */
enum event { EVENT_PERIOD, EVENT_COMPARE, EVENT_UNDERFLOW, EVENT_OVERFLOW, EVENT_NONE };

static struct timer *timer_of(const struct peripheral *self, unsigned index) {
  struct event_manager *ev = self->state;
  return &ev->timers[index];
}

static uint16_t control_of(const struct peripheral *self, unsigned index) {
  return timer_registers(self, index)[TCON];
}

static enum mode mode_of(uint16_t control) {
  return field(control, 11, 2);
}
static unsigned prescale_of(uint16_t control) {
  return field(control, 8, 3);
}
static enum source source_of(uint16_t control) {
  return field(control, 4, 2);
}

static bool is_enabled(const struct peripheral *self, unsigned index) {
  return control_of(self, control_of(self, index) & WITH_FIRST_ENABLE ? 0 : index) & ENABLE;
}

static bool is_counting(const struct peripheral *self, unsigned index) {
  return is_enabled(self, index) && mode_of(control_of(self, index)) != MODE_HOLD;
}

static bool counts_cycles(const struct peripheral *self, unsigned index) {
  return is_counting(self, index) && source_of(control_of(self, index)) == SOURCE_CPU;
}

bool timer_reloads(const struct peripheral *self, unsigned index, enum reload mode) {
  uint16_t count = timer_registers(self, index)[TCNT];
  return count == 0 || mode == RELOAD_AT_ONCE || !is_counting(self, index) ||
         (mode == RELOAD_AT_ZERO_OR_PERIOD && count == timer_of(self, index)->period);
}

static void reload(struct peripheral *self, unsigned index) {
  struct timer *timer = timer_of(self, index);
  const uint16_t *r = timer_registers(self, index);
  if (timer_reloads(self, index, field(r[TCON], 2, 2)))
    timer->compare = r[TCMPR];
  if (r[TCNT] == 0) /* even a stopped timer waits for that */
    timer->period = (r[TCON] & WITH_FIRST_PERIOD ? timer_registers(self, 0) : r)[TPR];
}

static void choose_direction(struct peripheral *self, unsigned index) {
  const struct event_manager *ev = self->state;
  struct timer *timer = timer_of(self, index);
  const uint16_t *r = timer_registers(self, index);
  if (source_of(r[TCON]) == SOURCE_ENCODER)
    return;
  if (mode_of(r[TCON]) == MODE_DIRECTED)
    timer->counts_down = !board_pin_level(self->board, ev->pins->direction);
  else if (mode_of(r[TCON]) == MODE_UP || r[TCNT] == 0)
    timer->counts_down = false;
  else if (r[TCNT] == timer->period)
    timer->counts_down = true;
}

static void approach(unsigned *nearest, const struct timer *timer, uint16_t count, uint16_t mark) {
  int distance = timer->counts_down ? count - mark : mark - count;
  if (distance > 0 && (unsigned)distance < *nearest)
    *nearest = distance;
}

/* Whether the next count is at the other end of the range. */
static bool wraps(const struct timer *timer, uint16_t count) {
  return timer->counts_down ? count == 0 : count == timer->period || count == UINT16_MAX;
}

static unsigned counts_to_next_event(const struct peripheral *self, unsigned index) {
  const struct event_manager *ev = self->state;
  const struct timer *timer = timer_of(self, index);
  uint16_t count = timer_registers(self, index)[TCNT];
  if (wraps(timer, count))
    return 1;
  unsigned nearest = timer->counts_down ? count : UINT16_MAX - count;
  approach(&nearest, timer, count, timer->period);
  approach(&nearest, timer, count, timer->compare);
  for (unsigned i = 0; index == 0 && i < COMPARE_UNITS; i++)
    approach(&nearest, timer, count, ev->units[i].compare);
  return nearest;
}

/* Never 0. The chip's timers count from 0 here. */
static unsigned number_of(unsigned timer, enum event event) {
  return 1 + timer * EVENT_NONE + event;
}

bool board_pause_at_timer(struct board *board, const char *name) {
  static const char *const events[] = {"period", "compare", "underflow", "overflow"};
  unsigned timer = g_ascii_toupper(name[0]) == 'T' ? (unsigned)(name[1] - '1') : UINT_MAX;
  if (timer >= 2 * TIMERS || name[2] != ' ' ||
      !device_has_peripheral(board->machine->device, (timer < TIMERS ? eva_type : evb_type).name))
    return false;
  for (enum event event = 0; event < EVENT_NONE; event++)
    if (g_ascii_strcasecmp(name + 3, events[event]) == 0)
      board->machine->pause_timer_event = number_of(timer, event);
  return board->machine->pause_timer_event != 0;
}

static void signal_event(struct peripheral *self, unsigned index, enum event event) {
  static const uint8_t first_flag[TIMERS] = {7, 0}, adc_field[TIMERS] = {7, 9};
  static const enum event starts_adc[] = {EVENT_NONE, EVENT_UNDERFLOW, EVENT_PERIOD, EVENT_COMPARE};
  if (self->machine->pause_timer_event == number_of(self->type->unit * TIMERS + index, event))
    machine_meet_event(self->machine);
  event_manager_flag_match(self, GROUP_A + index, 1U << (first_flag[index] + event),
                           starts_adc[field(self->registers[GPTCON], adc_field[index], 2)] ==
                               event);
}

/* `counts` must not carry the timer past its next event. */
static void count_on(struct peripheral *self, unsigned index, unsigned counts) {
  struct timer *timer = timer_of(self, index);
  uint16_t *r = timer_registers(self, index);
  if (wraps(timer, r[TCNT]))
    r[TCNT] = timer->counts_down ? timer->period : 0;
  else
    r[TCNT] += timer->counts_down ? -counts : counts;
  if (r[TCNT] == timer->period)
    signal_event(self, index, EVENT_PERIOD);
  if (r[TCNT] == 0)
    signal_event(self, index, EVENT_UNDERFLOW);
  if (r[TCNT] == UINT16_MAX)
    signal_event(self, index, EVENT_OVERFLOW);
  reload(self, index);
  if (r[TCNT] == timer->compare && r[TCON] & COMPARE_ON)
    signal_event(self, index, EVENT_COMPARE);
  if (index == 0)
    compare_match(self, r[TCNT]);
}

static void prescale(struct peripheral *self, unsigned index, uint64_t pulses) {
  struct timer *timer = timer_of(self, index);
  unsigned shift = prescale_of(control_of(self, index));
  pulses += timer->prescaled_cycles;
  timer->prescaled_cycles = field(pulses, 0, shift);
  if (pulses >> shift)
    count_on(self, index, pulses >> shift);
}

void timer_advance(struct peripheral *self, unsigned index, uint64_t cycles) {
  if (counts_cycles(self, index))
    prescale(self, index, cycles);
}

/* Every edge of either input counts: up while the first leads the second. */
static void count_encoder_edge(struct peripheral *self, unsigned index, enum pin pin) {
  const struct event_manager *ev = self->state;
  enum pin first = ev->pins->first_capture;
  if ((pin != first && pin != first + 1) || !pins_reach_peripheral(self->board, pin))
    return;
  bool equal = board_pin_level(self->board, first) == board_pin_level(self->board, first + 1);
  timer_of(self, index)->counts_down = equal == (pin == first);
  count_on(self, index, 1);
}

void timer_pin_changed(struct peripheral *self, unsigned index, enum pin pin, bool level) {
  const struct event_manager *ev = self->state;
  enum source source = source_of(control_of(self, index));
  if (!is_counting(self, index))
    return;
  if (source == SOURCE_PIN && pin == ev->pins->clock && level &&
      pins_reach_peripheral(self->board, pin))
    prescale(self, index, 1);
  else if (source == SOURCE_ENCODER && index == 1)
    count_encoder_edge(self, index, pin);
}

uint64_t timer_settle(struct peripheral *self, unsigned index, uint64_t now) {
  enum { FIRST_COUNTS_UP = 1 << 13 };
  const struct event_manager *ev = self->state;
  struct timer *timer = timer_of(self, index);
  uint16_t control = control_of(self, index), *shared = &self->registers[GPTCON];
  reload(self, index);
  bool starts = is_counting(self, index) && !timer->was_counting;
  timer->was_counting = is_counting(self, index);
  if (starts && timer_registers(self, index)[TCNT] == timer->period)
    signal_event(self, index, EVENT_PERIOD);
  choose_direction(self, index);
  set_bits(shared, FIRST_COUNTS_UP << index, !timer->counts_down);
  pins_drive(
      &self->board->pins, ev->pins->first_timer_output + index,
      *shared & GPTCON_OUTPUTS_ON && control & COMPARE_ON,
      action_level(field(*shared, 2 * index, 2), timer_is_past(self, index, timer->compare)));
  timer->prescaled_cycles =
      is_enabled(self, index) ? field(timer->prescaled_cycles, 0, prescale_of(control)) : 0;
  if (!counts_cycles(self, index))
    return NEVER;
  return now + ((uint64_t)counts_to_next_event(self, index) << prescale_of(control)) -
         timer->prescaled_cycles;
}
