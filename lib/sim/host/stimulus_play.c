/* Carrying out a stimulus as the machine runs.
 *
 * Actions wait in order of time behind one alarm. Analog waves cause no events: they are evaluated
 * when the ADC samples them. A wave or clock that replaces another carries on from its phase, as a
 * generator does whose frequency is changed. */
#include "host/stimulus.h"

#include <math.h>

/* Turns so far are `turns + hz * (time - since)`. */
struct oscillator {
  double since_cycle, turns, hz;
};

struct component {
  struct wave wave;
  struct oscillator oscillator;
};

struct pending {
  uint64_t cycle;
  const struct action *action;
  uint64_t origin; /* the cycle from which its times count */
  uint64_t serial; /* of its line */
  uint64_t count;  /* how often it has been carried out */
  bool is_edge;    /* of the clock that the action has started */
};

struct player {
  struct arena *arena;
  uint64_t action_count;
  struct machine *machine;
  struct board *board;
  struct alarm alarm;
  GSequence *pending;
  GArray *channels[ADC_CHANNELS]; /* of struct component, to be summed */
  struct {
    struct oscillator oscillator;
    GSequenceIter *next_edge; /* NULL if the pin has no clock */
  } clocks[PIN_COUNT];
};

static double turns_at(const struct player *player, const struct oscillator *oscillator,
                       double cycle) {
  return oscillator->turns +
         (cycle - oscillator->since_cycle) * oscillator->hz / player->machine->clock_hz;
}

/* Waves */

/* From -1 to 1, and the same in every run. The mixing function is that of SplitMix64. */
static double noise_at(unsigned channel, uint64_t cycle) {
  uint64_t bits = (cycle * ADC_CHANNELS + channel + 1) * UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return (double)(int64_t)(bits ^ bits >> 31) / (double)INT64_MAX;
}

/* Each starts as a sine does: at zero or above, going up. */
static double periodic_value(enum shape shape, double turns) {
  double part = turns - floor(turns);
  switch (shape) {
  case SHAPE_SINE:
    return sin(2 * G_PI * part);
  case SHAPE_SQUARE:
    return part < 0.5 ? 1 : -1;
  case SHAPE_TRIANGLE:
    return part < 0.25 ? 4 * part : part < 0.75 ? 2 - 4 * part : 4 * part - 4;
  case SHAPE_SAWTOOTH:
    return part < 0.5 ? 2 * part : 2 * part - 2;
  default:
    return 0;
  }
}

static double sample_value(const struct wave *wave, double samples_past) {
  double rows = wave->table->rows, row = floor(MAX(samples_past, 0));
  return table_value(wave->table, (unsigned)(wave->repeats ? fmod(row, rows) : MIN(row, rows - 1)),
                     wave->column);
}

static double volts_at(void *context, unsigned channel, uint64_t cycle) {
  const struct player *player = context;
  double sum = 0;
  for (unsigned i = 0; i < player->channels[channel]->len; i++) {
    const struct component *component =
        &g_array_index(player->channels[channel], struct component, i);
    const struct wave *wave = &component->wave;
    double turns = turns_at(player, &component->oscillator, (double)cycle);
    if (wave->shape == SHAPE_SAMPLES)
      sum += sample_value(wave, turns);
    else if (wave->shape == SHAPE_NOISE)
      sum += wave->amplitude_volts * noise_at(channel, cycle);
    else
      sum += wave->offset_volts +
             wave->amplitude_volts * periodic_value(wave->shape, turns + wave->phase_turns);
  }
  return sum;
}

static void start_wave(struct player *player, const struct action *action, double now) {
  GArray *channel = player->channels[action->target];
  struct component component = {action->wave, {.since_cycle = now, .hz = action->wave.hz}};
  const struct component *first =
      channel->len ? &g_array_index(channel, struct component, 0) : NULL;
  if (first && !action->adds && first->wave.shape >= SHAPE_SINE && action->wave.shape >= SHAPE_SINE)
    component.oscillator.turns = turns_at(player, &first->oscillator, now);
  board_catch_up_adc(player->board);
  if (!action->adds)
    g_array_set_size(channel, 0);
  g_array_append_val(channel, component);
}

void stimulus_set_volts(struct player *player, unsigned channel, double volts) {
  start_wave(player, &(struct action){.target = channel, .wave.offset_volts = volts}, 0);
}

/* The queue */

static int compare_pending(const void *left, const void *right, void *unused) {
  const struct pending *a = left, *b = right;
  (void)unused;
  if (a->cycle != b->cycle)
    return a->cycle < b->cycle ? -1 : 1;
  return (a->serial > b->serial) - (a->serial < b->serial);
}

static GSequenceIter *schedule(struct player *player, struct pending pending) {
  return g_sequence_insert_sorted(player->pending, g_memdup2(&pending, sizeof pending),
                                  compare_pending, NULL);
}

static uint64_t nearest_cycle(double cycle) {
  return cycle < (double)INT64_MAX ? (uint64_t)llround(cycle) : NEVER;
}

static double cycles_of(const struct player *player, struct moment moment) {
  return moment.in_cycles ? moment.amount : moment.amount * player->machine->clock_hz;
}

static void schedule_action(struct player *player, struct pending pending) {
  double interval = MAX(cycles_of(player, pending.action->interval), 1);
  pending.cycle = nearest_cycle((double)pending.origin + cycles_of(player, pending.action->start) +
                                (double)pending.count * interval);
  schedule(player, pending);
}

/* Pins */

/* Sets the pin as its clock has it now, and schedules the next edge. */
static void follow_clock(struct player *player, struct pending pending) {
  const struct action *action = pending.action;
  uint64_t now = pending.cycle;
  const struct oscillator *oscillator = &player->clocks[action->target].oscillator;
  double turns = turns_at(player, oscillator, (double)now + 0.5), whole = floor(turns);
  bool high = turns - whole < action->duty;
  double edge = oscillator->since_cycle + (whole + (high ? action->duty : 1) - oscillator->turns) /
                                              oscillator->hz * player->machine->clock_hz;
  pending.cycle = MAX(nearest_cycle(edge), now + 1);
  pending.is_edge = true;
  player->clocks[action->target].next_edge = schedule(player, pending);
  board_set_pin(player->board, action->target, high);
}

static void drive_pin(struct player *player, struct pending pending) {
  const struct action *action = pending.action;
  uint64_t now = pending.cycle;
  struct oscillator *oscillator = &player->clocks[action->target].oscillator;
  GSequenceIter *old_edge = g_steal_pointer(&player->clocks[action->target].next_edge);
  if (old_edge)
    g_sequence_remove(old_edge);
  if (action->kind == ACTION_PIN) {
    board_set_pin(player->board, action->target, action->value);
    return;
  }
  *oscillator = (struct oscillator){
      (double)now, old_edge ? turns_at(player, oscillator, (double)now) : 0, action->hz};
  follow_clock(player, pending);
}

/* Counting up, the first pin leads: it changes when the two are equal. */
void stimulus_turn_encoder(struct player *player, enum pin first, int counts) {
  struct board *board = player->board;
  for (int left = counts; left; left += left < 0 ? 1 : -1) {
    bool equal = board_pin_level(board, first) == board_pin_level(board, first + 1);
    enum pin pin = equal == (counts > 0) ? first : first + 1;
    board_set_pin(board, pin, !board_pin_level(board, pin));
  }
}

/* Actions */

static const struct coff_symbol *variable_of(const struct player *player,
                                             const struct action *action) {
  const struct coff_symbol *symbol =
      program_find_symbol(player->machine->program, action->variable);
  return symbol && (!symbol->section || symbol->section->run_page == COFF_PAGE_DATA) ? symbol
                                                                                     : NULL;
}

static void send_words(struct player *player, const struct action *action) {
  for (unsigned i = 0; i < action->words->len; i++) {
    uint16_t word = g_array_index(action->words, uint16_t, i);
    if (action->kind == ACTION_SERIAL)
      board_send_serial(player->board, word);
    else
      board_send_spi(player->board, word);
  }
}

static void carry_out(struct player *player, struct pending pending) {
  const struct action *action = pending.action;
  switch (action->kind) {
  case ACTION_ADC:
    start_wave(player, action, (double)pending.cycle);
    break;
  case ACTION_PIN:
  case ACTION_CLOCK:
    drive_pin(player, pending);
    break;
  case ACTION_ENCODER:
    stimulus_turn_encoder(player, action->target, action->counts);
    break;
  case ACTION_WIRE:
    board_wire(player->board, action->target, action->value);
    break;
  case ACTION_SERIAL:
  case ACTION_SPI:
    send_words(player, action);
    break;
  case ACTION_CAN:
    board_send_can(player->board, &action->frame);
    break;
  case ACTION_PORT:
    board_set_port(player->board, action->target, action->value);
    break;
  case ACTION_SET:
    machine_set_variable(player->machine, variable_of(player, action)->value, action->value);
    break;
  case ACTION_STOP:
    machine_stop(player->machine, STOP_END_OF_STIMULUS);
    break;
  }
}

static void set_alarm(struct player *player) {
  const struct pending *first = g_sequence_is_empty(player->pending)
                                    ? NULL
                                    : g_sequence_get(g_sequence_get_begin_iter(player->pending));
  machine_set_alarm(player->machine, &player->alarm, first ? first->cycle : NEVER);
}

static void ring(void *context) {
  struct player *player = context;
  GSequenceIter *first = g_sequence_get_begin_iter(player->pending);
  struct pending pending = *(struct pending *)g_sequence_get(first);
  g_sequence_remove(first);
  if (pending.is_edge)
    follow_clock(player, pending);
  else
    carry_out(player, pending);
  pending.count++;
  if (!pending.is_edge && pending.action->interval.amount > 0)
    schedule_action(player, pending);
  set_alarm(player);
}

static bool is_possible(const struct player *player, const struct action *action) {
  static const char *const needs[] = {[ACTION_ADC] = "adc",
                                      [ACTION_SERIAL] = "sci",
                                      [ACTION_SPI] = "spi",
                                      [ACTION_CAN] = "can",
                                      [ACTION_STOP] = NULL};
  const struct machine *m = player->machine;
  if (action->kind == ACTION_SET && !variable_of(player, action))
    diag_error(m->diag, action->where, "the program has no variable %s", action->variable);
  else if (needs[action->kind] && !device_has_peripheral(m->device, needs[action->kind]))
    diag_error(m->diag, action->where, "the simulator models no %s on %s", needs[action->kind],
               m->device->name);
  else
    return true;
  return false;
}

bool stimulus_play(struct player *player, const GArray *actions) {
  for (unsigned i = 0; i < actions->len; i++)
    if (!is_possible(player, &g_array_index(actions, struct action, i)))
      return false;
  for (unsigned i = 0; i < actions->len; i++)
    schedule_action(player, (struct pending){.action = &g_array_index(actions, struct action, i),
                                             .origin = player->machine->cycles,
                                             .serial = player->action_count++});
  set_alarm(player);
  return true;
}

/* Whether anything refers to an action once the present cycle is over. */
static bool lasts(const struct action *action) {
  return action->start.amount > 0 || action->interval.amount > 0 || action->kind == ACTION_CLOCK ||
         (action->kind == ACTION_ADC && action->wave.table);
}

/* A closed loop applies lines by the million, so only those that last are kept. */
bool stimulus_apply(struct player *player, const char *text) {
  struct arena *arena = arena_new();
  const GArray *actions = stimulus_parse(arena, player->machine->diag, NULL, text);
  bool plays = actions && stimulus_play(player, actions), keeps = false;
  if (plays)
    machine_ring_alarms(player->machine);
  for (unsigned i = 0; plays && i < actions->len; i++)
    keeps |= lasts(&g_array_index(actions, struct action, i));
  if (keeps)
    arena_own(player->arena, arena, (GDestroyNotify)arena_free);
  else
    arena_free(arena);
  return plays;
}

struct player *stimulus_player_new(struct arena *arena, struct machine *machine,
                                   struct board *board) {
  struct player *player = ARENA_NEW(arena, struct player);
  player->arena = arena;
  player->machine = machine;
  player->board = board;
  player->pending = arena_own(arena, g_sequence_new(g_free), (GDestroyNotify)g_sequence_free);
  for (unsigned i = 0; i < ADC_CHANNELS; i++)
    player->channels[i] = arena_array(arena, sizeof(struct component));
  board_attachments(board)->volts = volts_at;
  board_attachments(board)->volts_context = player;
  machine_add_alarm(machine, &player->alarm, ring, player);
  return player;
}
