/* Angle to time: from the capture times of a 36-1 crank wheel, finds the gap, follows the engine's
 * speed, and turns each cylinder's firing angle into a timer value. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x9CA3F511;

enum { TEETH = 36, EDGES = 280, CYLINDERS = 4, HISTORY = 8, MAX_FIRINGS = 32 };
enum { TOOTH_ANGLE = 100, TURN_ANGLE = TEETH * TOOTH_ANGLE }; /* tenths of a degree */
#define TICKS_A_MINUTE 75000000UL

enum sync { SEARCHING, CONFIRMING, LOCKED };

struct crank {
  enum sync sync;
  uint16_t last_edge, last_period;
  uint16_t periods[HISTORY];
  uint32_t period_sum;
  int16_t oldest, tooth, turn;
  uint16_t lost_count;
};

struct firing {
  int16_t cylinder;
  uint16_t time;
};

static const int16_t top_dead_centre[CYLINDERS] = {900, 2700, 4500, 6300};
static const int16_t firing_order[CYLINDERS] = {1, 3, 4, 2};

static uint16_t edges[EDGES], speeds_rpm[EDGES];
static int16_t advance;
static struct crank crank;
static struct firing firings[MAX_FIRINGS];
static int16_t firing_count;

static void note_period(struct crank *c, uint16_t period) {
  c->period_sum += period;
  c->period_sum -= c->periods[c->oldest];
  c->periods[c->oldest] = period;
  c->oldest = (c->oldest + 1) % HISTORY;
  c->last_period = period;
}

static void pass_gap(struct crank *c) {
  if (c->sync == SEARCHING)
    c->sync = CONFIRMING;
  else if (c->tooth == TEETH - 2)
    c->sync = LOCKED;
  else {
    c->sync = CONFIRMING;
    c->lost_count++;
  }
  c->tooth = 0;
  c->turn ^= 1;
}

static void track(struct crank *c, uint16_t edge) {
  uint16_t period = edge - c->last_edge;
  c->last_edge = edge;
  if (c->last_period && period > c->last_period + c->last_period / 2) {
    pass_gap(c);
    period /= 2;
  } else if (++c->tooth > TEETH - 2) {
    c->sync = SEARCHING;
    c->tooth = 0;
  }
  note_period(c, period);
}

static uint16_t speed_rpm(const struct crank *c) {
  uint32_t turn_ticks = c->period_sum * TEETH / HISTORY;
  return turn_ticks > 5000 ? (uint16_t)(TICKS_A_MINUTE / turn_ticks) : 0;
}

static void schedule(const struct crank *c) {
  int16_t angle = c->turn * TURN_ANGLE + c->tooth * TOOTH_ANGLE;
  int16_t reach = c->tooth == TEETH - 2 ? 2 * TOOTH_ANGLE : TOOTH_ANGLE;
  for (int i = 0; i < CYLINDERS; i++) {
    int16_t ahead = top_dead_centre[i] - advance - angle;
    if (ahead < 0)
      ahead += 2 * TURN_ANGLE;
    if (ahead < reach && firing_count < MAX_FIRINGS) {
      struct firing *firing = &firings[firing_count++];
      firing->cylinder = firing_order[i];
      firing->time = c->last_edge + (uint16_t)((uint32_t)ahead * c->last_period / TOOTH_ANGLE);
    }
  }
}

void bench_run(void) {
  firing_count = 0;
  for (int i = 0; i < EDGES; i++) {
    track(&crank, edges[i]);
    speeds_rpm[i] = speed_rpm(&crank);
    if (crank.sync == LOCKED)
      schedule(&crank);
  }
}

void bench_prepare(void) {
  uint16_t time = crank.last_edge, period = 900;
  advance = 150 + bench_signed(7);
  for (int i = 0; i < EDGES; i++) {
    period += bench_signed(4) - 1;
    time += i % (TEETH - 1) == 0 ? 2 * period : period;
    edges[i] = time;
  }
}

void bench_report(void) {
  bench_digest_all((const int16_t *)speeds_rpm, EDGES);
  bench_digest(crank.lost_count);
  for (int i = 0; i < firing_count; i++) {
    bench_digest(firings[i].cylinder);
    bench_digest(firings[i].time);
  }
}
