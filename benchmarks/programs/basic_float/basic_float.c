/* Basic floating point: calibrates a two-axis sensor, and turns its readings into a heading and a
 * magnitude, with running statistics. Most of the time goes to the runtime's arithmetic. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x0E6193CB;

enum { SAMPLES = 32, ROOT_STEPS = 4 };
#define PI 3.14159265F

struct axis {
  float offset, gain;
};

struct statistics {
  int16_t count;
  float mean, squares, peak;
};

static const float arctangent_terms[] = {0.0208351F, -0.085133F, 0.180141F, -0.3302995F, 0.999866F};

static struct axis east, north;
static struct statistics statistics;
static int16_t raw_east[SAMPLES], raw_north[SAMPLES], headings[SAMPLES];

static float absolute(float x) {
  return x < 0 ? -x : x;
}

static float calibrate(const struct axis *axis, int16_t raw) {
  return ((float)raw - axis->offset) * axis->gain;
}

/* For -1 to 1. */
static float arctangent(float x) {
  float square = x * x, sum = 0;
  for (int i = 0; i < COUNT(arctangent_terms); i++)
    sum = sum * square + arctangent_terms[i];
  return sum * x;
}

static float heading(float x, float y) {
  float angle;
  if (absolute(x) > absolute(y))
    angle = arctangent(y / x) + (x < 0 ? PI : 0);
  else
    angle = (y < 0 ? -PI / 2 : PI / 2) - arctangent(x / y);
  return angle < 0 ? angle + 2 * PI : angle;
}

static float length(float x, float y) {
  float square = x * x + y * y, root = absolute(x) + absolute(y);
  for (int i = 0; i < ROOT_STEPS; i++)
    root = 0.5F * (root + square / root);
  return root;
}

/* Welford's method. */
static void observe(struct statistics *s, float value) {
  float deviation = value - s->mean;
  s->mean += deviation / (float)++s->count;
  s->squares += deviation * (value - s->mean);
  if (value > s->peak)
    s->peak = value;
}

void bench_run(void) {
  for (int i = 0; i < SAMPLES; i++) {
    float x = calibrate(&east, raw_east[i]), y = calibrate(&north, raw_north[i]);
    headings[i] = (int16_t)(heading(x, y) * (18000 / PI) - 18000);
    observe(&statistics, length(x, y));
  }
}

static void choose_calibration(struct axis *axis) {
  axis->offset = (float)bench_signed(6) + 0.5F;
  axis->gain = (float)(1000 + bench_signed(7)) / 65536;
}

void bench_prepare(void) {
  choose_calibration(&east);
  choose_calibration(&north);
  bench_fill(raw_east, SAMPLES, 12);
  bench_fill(raw_north, SAMPLES, 12);
}

static void digest_float(float value) {
  union {
    float value;
    uint32_t bits;
  } number = {value};
  bench_digest_long(number.bits);
}

void bench_report(void) {
  bench_digest_all(headings, SAMPLES);
  digest_float(statistics.mean);
  digest_float(statistics.squares);
  digest_float(statistics.peak);
}
