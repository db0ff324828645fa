/* The transforms of field-oriented motor control, in Q15: phase currents to the rotor's frame
 * (Clarke, Park), and voltages back, with an interpolated sine and the electrical power. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x67FE84EA;

enum { SAMPLES = 128, TABLE_STEPS = 64, QUARTER_TURN = 0x4000, POLE_PAIRS = 4 };
enum { INVERSE_ROOT_3 = 18919, HALF_ROOT_3 = 28378, REACTANCE = 9000, RESISTANCE = 3000 };

struct phases {
  int16_t a, b, c;
};
struct stator {
  int16_t alpha, beta;
};
struct rotor {
  int16_t d, q;
};
struct rotation {
  int16_t sine, cosine;
};

/* A quarter of a turn, and one step more for interpolation. */
static const int16_t sine_table[TABLE_STEPS + 2] = {
    0,     804,   1608,  2410,  3212,  4011,  4808,  5602,  6393,  7179,  7962,
    8739,  9512,  10278, 11039, 11793, 12539, 13279, 14010, 14732, 15446, 16151,
    16846, 17530, 18204, 18868, 19519, 20159, 20787, 21403, 22005, 22594, 23170,
    23731, 24279, 24811, 25329, 25832, 26319, 26790, 27245, 27683, 28105, 28510,
    28898, 29268, 29621, 29956, 30273, 30571, 30852, 31113, 31356, 31580, 31785,
    31971, 32137, 32285, 32412, 32521, 32609, 32678, 32728, 32757, 32767, 32757};

static struct phases currents[SAMPLES], voltages[SAMPLES];
static uint16_t shaft_angles[SAMPLES];
static int32_t energy;

static int16_t sine(uint16_t angle) {
  uint16_t within = angle % QUARTER_TURN;
  if (angle & QUARTER_TURN)
    within = QUARTER_TURN - within;
  const int16_t *entry = &sine_table[within >> 8];
  int16_t value = entry[0] + (int16_t)((int32_t)(entry[1] - entry[0]) * (within & 0xFF) >> 8);
  return angle & 0x8000 ? -value : value;
}

static int16_t mix(int16_t a, int16_t x, int16_t b, int16_t y) {
  return (int16_t)(((int32_t)a * x + (int32_t)b * y) >> 15);
}

static void clarke(struct stator *out, const struct phases *in) {
  out->alpha = in->a;
  out->beta = (int16_t)((int32_t)(in->b - in->c) * INVERSE_ROOT_3 >> 15);
}

static void park(struct rotor *out, const struct stator *in, const struct rotation *r) {
  out->d = mix(in->alpha, r->cosine, in->beta, r->sine);
  out->q = mix(in->beta, r->cosine, in->alpha, -r->sine);
}

static void inverse_park(struct stator *out, const struct rotor *in, const struct rotation *r) {
  out->alpha = mix(in->d, r->cosine, in->q, -r->sine);
  out->beta = mix(in->q, r->cosine, in->d, r->sine);
}

static void inverse_clarke(struct phases *out, const struct stator *in) {
  int16_t across = (int16_t)((int32_t)in->beta * HALF_ROOT_3 >> 15);
  out->a = in->alpha;
  out->b = across - (in->alpha >> 1);
  out->c = -out->a - out->b;
}

static void control(struct phases *voltage, const struct phases *current, uint16_t shaft_angle) {
  uint16_t angle = shaft_angle * POLE_PAIRS;
  struct rotation rotation = {sine(angle), sine(angle + QUARTER_TURN)};
  struct stator fixed;
  struct rotor i, v;
  clarke(&fixed, current);
  park(&i, &fixed, &rotation);
  v.d = mix(i.d, RESISTANCE, i.q, -REACTANCE);
  v.q = mix(i.q, RESISTANCE, i.d, REACTANCE);
  energy += mix(v.d, i.d, v.q, i.q);
  inverse_park(&fixed, &v, &rotation);
  inverse_clarke(voltage, &fixed);
}

void bench_run(void) {
  for (int n = 0; n < SAMPLES; n++)
    control(&voltages[n], &currents[n], shaft_angles[n]);
}

void bench_prepare(void) {
  for (int n = 0; n < SAMPLES; n++) {
    currents[n].a = bench_signed(14);
    currents[n].b = bench_signed(14);
    currents[n].c = -currents[n].a - currents[n].b;
    shaft_angles[n] = bench_random();
  }
}

void bench_report(void) {
  for (int n = 0; n < SAMPLES; n++) {
    bench_digest(voltages[n].a);
    bench_digest(voltages[n].b);
    bench_digest(voltages[n].c);
  }
  bench_digest_long(energy);
}
