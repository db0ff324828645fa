/* Table lookup and interpolation: linearizes two sensors by curves, and reads a torque map over
 * uneven axes. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xBA48016F;

enum { SAMPLES = 128, SPEEDS = 12, PEDALS = 8 };

struct curve {
  int16_t count;
  const int16_t *x, *y;
};

/* A place on an axis: an interval, and how far into it in Q15. */
struct place {
  int16_t index, fraction;
};

static const int16_t thermistor_counts[] = {23,  41,  75,  139, 254, 342,
                                            448, 566, 684, 790, 874, 973};
static const int16_t thermistor_dc[] = {1500, 1250, 1000, 750, 500,  380,
                                        260,  150,  40,   -70, -180, -400};
static const int16_t pedal_counts[] = {0, 90, 150, 400, 700, 920, 1023};
static const int16_t pedal_permille[] = {0, 0, 30, 280, 690, 1000, 1000};
static const int16_t derating_dc[] = {-400, -100, 200, 950, 1100, 1300};
static const int16_t derating_q15[] = {22000, 29000, 32767, 32767, 24000, 8000};

static const struct curve thermistor = {COUNT(thermistor_counts), thermistor_counts, thermistor_dc};
static const struct curve pedal = {COUNT(pedal_counts), pedal_counts, pedal_permille};
static const struct curve derating = {COUNT(derating_dc), derating_dc, derating_q15};

static const int16_t speed_axis[SPEEDS] = {600,  800,  1000, 1300, 1700, 2200,
                                           2800, 3500, 4300, 5200, 6000, 6800};
static const int16_t pedal_axis[PEDALS] = {0, 50, 120, 220, 350, 520, 750, 1000};
static const int16_t torque_map[SPEEDS][PEDALS] = {
    {-124, 144, 310, 482, 658, 848, 1065, 1269},  {-132, 155, 340, 534, 734, 952, 1202, 1438},
    {-140, 162, 364, 578, 801, 1045, 1328, 1596}, {-152, 166, 389, 630, 885, 1168, 1497, 1812},
    {-168, 158, 404, 676, 969, 1298, 1686, 2062}, {-188, 135, 399, 700, 1032, 1411, 1866, 2312},
    {-212, 92, 365, 688, 1053, 1480, 2001, 2521}, {-240, 29, 297, 628, 1013, 1475, 2052, 2638},
    {-272, -52, 194, 513, 897, 1370, 1976, 2606}, {-308, -145, 61, 341, 693, 1140, 1730, 2358},
    {-340, -226, -65, 164, 461, 851, 1377, 1950}, {-372, -301, -191, -27, 195, 492, 905, 1364}};

static int16_t raw_temperature[SAMPLES], raw_pedal[SAMPLES], rpm[SAMPLES], torque[SAMPLES];

static struct place locate(const int16_t *axis, int count, int16_t x) {
  int low = 0, high = count - 1;
  if (x <= axis[low])
    return (struct place){0, 0};
  if (x >= axis[high])
    return (struct place){high - 1, INT16_MAX};
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (x < axis[middle])
      high = middle;
    else
      low = middle;
  }
  return (struct place){low,
                        (int16_t)(((int32_t)(x - axis[low]) << 15) / (axis[high] - axis[low]))};
}

static int16_t interpolate(int16_t from, int16_t to, int16_t fraction) {
  return from + (int16_t)(((int32_t)(to - from) * fraction + 0x4000) >> 15);
}

static int16_t read_row(const int16_t *row, struct place at) {
  return interpolate(row[at.index], row[at.index + 1], at.fraction);
}

static int16_t read_curve(const struct curve *curve, int16_t x) {
  return read_row(curve->y, locate(curve->x, curve->count, x));
}

static int16_t read_map(int16_t speed, int16_t demand) {
  struct place row = locate(speed_axis, SPEEDS, speed);
  struct place column = locate(pedal_axis, PEDALS, demand);
  return interpolate(read_row(torque_map[row.index], column),
                     read_row(torque_map[row.index + 1], column), row.fraction);
}

void bench_run(void) {
  for (int i = 0; i < SAMPLES; i++) {
    int16_t allowed = read_curve(&derating, read_curve(&thermistor, raw_temperature[i]));
    int16_t wanted = read_map(rpm[i], read_curve(&pedal, raw_pedal[i]));
    torque[i] = (int16_t)((int32_t)wanted * allowed >> 15);
  }
}

void bench_prepare(void) {
  for (int i = 0; i < SAMPLES; i++) {
    raw_temperature[i] = bench_random() % 1024;
    raw_pedal[i] = bench_random() % 1024;
    rpm[i] = 3700 + bench_signed(13);
  }
}

void bench_report(void) {
  bench_digest_all(torque, SAMPLES);
}
