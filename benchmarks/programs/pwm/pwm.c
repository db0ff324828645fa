/* Pulse-width modulation in software: two H-bridges follow position commands with ramps, dead time
 * and a current limit, and a stepper motor turns in half steps. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x99211590;

enum { TICKS = 640, PERIOD = 32, MOTORS = 2, DEAD_TICKS = 2, RAMP = 3, CURRENT_LIMIT = 900 };
enum { LEFT_HIGH = 1, LEFT_LOW = 2, RIGHT_HIGH = 4, RIGHT_LOW = 8 };

enum drive { COASTING, FORWARD, REVERSE, BRAKING };

struct motor {
  enum drive drive;
  int16_t position, target, duty, dead_ticks;
  uint16_t switches, limited_count;
};

struct stepper {
  int16_t position, target, wait_ticks, interval_ticks;
};

static const uint16_t half_steps[] = {1, 3, 2, 6, 4, 12, 8, 9};

static int16_t currents[TICKS], port[TICKS];
static struct motor motors[MOTORS];
static struct stepper stepper;

static void plan_period(struct motor *m) {
  int16_t wanted = (m->target - m->position) / 4;
  if (wanted > PERIOD - 1)
    wanted = PERIOD - 1;
  else if (wanted < 1 - PERIOD)
    wanted = 1 - PERIOD;
  if (wanted > m->duty + RAMP)
    m->duty += RAMP;
  else if (wanted < m->duty - RAMP)
    m->duty -= RAMP;
  else
    m->duty = wanted;
  m->drive = m->duty > 0 ? FORWARD : m->duty < 0 ? REVERSE : BRAKING;
  m->position += m->duty;
}

static uint16_t wanted_switches(const struct motor *m, int16_t phase) {
  switch (m->drive) {
  case FORWARD:
    return (phase < m->duty ? LEFT_HIGH : LEFT_LOW) | RIGHT_LOW;
  case REVERSE:
    return (phase < -m->duty ? RIGHT_HIGH : RIGHT_LOW) | LEFT_LOW;
  case BRAKING:
    return LEFT_LOW | RIGHT_LOW;
  default:
    return 0;
  }
}

/* A switch opens at once, but closes only after the dead time. */
static uint16_t drive_bridge(struct motor *m, int16_t phase, int16_t current) {
  if (phase == 0)
    plan_period(m);
  if (current > CURRENT_LIMIT && m->drive != COASTING) {
    m->drive = COASTING;
    m->limited_count++;
  }
  uint16_t wanted = wanted_switches(m, phase);
  if (m->switches & ~wanted) {
    m->switches &= wanted;
    m->dead_ticks = DEAD_TICKS;
  } else if (m->dead_ticks)
    m->dead_ticks--;
  else
    m->switches = wanted;
  return m->switches;
}

static uint16_t drive_stepper(struct stepper *s) {
  int16_t distance = s->target - s->position;
  if (distance && --s->wait_ticks <= 0) {
    s->position += distance > 0 ? 1 : -1;
    if (distance > -8 && distance < 8)
      s->interval_ticks++;
    else if (s->interval_ticks > 3)
      s->interval_ticks--;
    s->wait_ticks = s->interval_ticks;
  }
  return half_steps[s->position & 7];
}

void bench_run(void) {
  for (int tick = 0; tick < TICKS; tick++) {
    uint16_t pins = drive_stepper(&stepper);
    for (int i = 0; i < MOTORS; i++)
      pins = pins << 4 | drive_bridge(&motors[i], tick % PERIOD, currents[tick]);
    port[tick] = pins;
  }
}

void bench_prepare(void) {
  for (int i = 0; i < MOTORS; i++)
    motors[i].target = bench_signed(9);
  stepper.target = bench_signed(8);
  stepper.interval_ticks = 12;
  for (int tick = 0; tick < TICKS; tick++)
    currents[tick] = 650 + bench_signed(9);
}

void bench_report(void) {
  bench_digest_all(port, TICKS);
  for (int i = 0; i < MOTORS; i++)
    bench_digest(motors[i].limited_count);
}
