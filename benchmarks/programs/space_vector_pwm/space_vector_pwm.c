/* Space-vector PWM: finds the sector of a voltage vector and the times of its two edges, limits
 * them, and gives three compare values, corrected for dead time and for pulses too short to make.
 */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x7C86F81C;

enum { SAMPLES = 192, PHASES = 3, PERIOD = 1000, DEAD_TICKS = 12, SHORTEST_PULSE = 20 };
enum { HALF_ROOT_3 = 28378 };

struct command {
  int16_t alpha, beta;
  uint16_t current_signs; /* a bit for each phase */
};

struct dwell {
  int16_t sector, first, second;
};

/* By sector: the phases in the order in which they switch. */
static const int16_t switching_order[6][PHASES] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                                   {2, 1, 0}, {2, 0, 1}, {0, 2, 1}};

static struct command commands[SAMPLES];
static int16_t compares[SAMPLES][PHASES];
static uint16_t overmodulated_count;

static int16_t to_ticks(int16_t q15) {
  return (int16_t)((int32_t)q15 * PERIOD >> 15);
}

static struct dwell find_dwell(const struct command *c) {
  int16_t across = (int16_t)((int32_t)c->alpha * HALF_ROOT_3 >> 15);
  int16_t x = to_ticks(c->beta);
  int16_t y = to_ticks((c->beta >> 1) + across);
  int16_t z = to_ticks((c->beta >> 1) - across);
  switch ((x > 0) + 2 * (z < 0) + 4 * (y < 0)) {
  case 3:
    return (struct dwell){0, -z, x};
  case 1:
    return (struct dwell){1, z, y};
  case 5:
    return (struct dwell){2, x, -y};
  case 4:
    return (struct dwell){3, -x, z};
  case 6:
    return (struct dwell){4, -y, -z};
  case 2:
    return (struct dwell){5, y, -x};
  default:
    return (struct dwell){0, 0, 0};
  }
}

static void limit(struct dwell *d) {
  int16_t total = d->first + d->second;
  if (total > PERIOD) {
    d->first = (int16_t)((int32_t)d->first * PERIOD / total);
    d->second = PERIOD - d->first;
    overmodulated_count++;
  }
}

static int16_t correct(int16_t compare, int flows_out) {
  compare += flows_out ? -DEAD_TICKS : DEAD_TICKS;
  if (compare < SHORTEST_PULSE)
    return 0;
  return compare > PERIOD - SHORTEST_PULSE ? PERIOD : compare;
}

static void modulate(int16_t *compare, const struct command *c) {
  struct dwell d = find_dwell(c);
  limit(&d);
  const int16_t *order = switching_order[d.sector];
  int16_t start = (PERIOD - d.first - d.second) / 2;
  compare[order[0]] = start;
  compare[order[1]] = start + d.first;
  compare[order[2]] = start + d.first + d.second;
  for (int phase = 0; phase < PHASES; phase++)
    compare[phase] = correct(compare[phase], c->current_signs & 1 << phase);
}

void bench_run(void) {
  for (int n = 0; n < SAMPLES; n++)
    modulate(compares[n], &commands[n]);
}

void bench_prepare(void) {
  for (int n = 0; n < SAMPLES; n++) {
    commands[n].alpha = bench_signed(13) * 5;
    commands[n].beta = bench_signed(13) * 7;
    commands[n].current_signs = bench_random() % 8;
  }
}

void bench_report(void) {
  for (int n = 0; n < SAMPLES; n++)
    bench_digest_all(compares[n], PHASES);
  bench_digest(overmodulated_count);
}
