/* Cascaded PI control with anti-windup: a speed loop with a ramp commands two current loops, which
 * drive a model of a motor. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xCB681502;

enum { STEPS = 256, SPEED_DIVIDER = 8, GAIN_BITS = 12, RAMP_STEP = 400 };

struct pi {
  int16_t proportional_gain, integral_gain, limit;
  int32_t integral;
};

struct motor {
  int16_t current_d, current_q;
  int32_t speed; /* Q31 */
};

static struct pi speed_loop = {14000, 900, 12000, 0};
static struct pi d_loop = {5000, 700, 14000, 0}, q_loop = {5000, 700, 14000, 0};
static struct motor motor;
static int16_t wanted_speed, ramped_speed, wanted_current;
static int16_t loads[STEPS], speeds[STEPS], voltages[STEPS];

/* The integral stands still while the error pushes the output further into its limit. */
static int16_t regulate(struct pi *pi, int16_t wanted, int16_t measured) {
  int16_t error = wanted - measured;
  int32_t output = ((int32_t)error * pi->proportional_gain + pi->integral) >> GAIN_BITS;
  int is_held = 0;
  if (output > pi->limit) {
    output = pi->limit;
    is_held = error > 0;
  } else if (output < -pi->limit) {
    output = -pi->limit;
    is_held = error < 0;
  }
  if (!is_held)
    pi->integral += (int32_t)error * pi->integral_gain;
  return (int16_t)output;
}

static int16_t ramp(int16_t value, int16_t target) {
  if (target > value + RAMP_STEP)
    return value + RAMP_STEP;
  if (target < value - RAMP_STEP)
    return value - RAMP_STEP;
  return target;
}

static int16_t q15(int16_t a, int16_t b) {
  return (int16_t)((int32_t)a * b >> 15);
}

static int16_t speed_of(const struct motor *m) {
  return (int16_t)(m->speed >> 16);
}

static void simulate(struct motor *m, int16_t voltage_d, int16_t voltage_q, int16_t load) {
  int16_t speed = speed_of(m);
  m->current_d += q15(voltage_d - (m->current_d >> 2) + q15(speed, m->current_q), 5000);
  m->current_q += q15(voltage_q - (m->current_q >> 2) - q15(speed, m->current_d) - speed, 5000);
  m->speed += (int32_t)(m->current_q - load) * 700;
}

void bench_run(void) {
  for (int step = 0; step < STEPS; step++) {
    if (step % SPEED_DIVIDER == 0) {
      ramped_speed = ramp(ramped_speed, wanted_speed);
      wanted_current = regulate(&speed_loop, ramped_speed, speed_of(&motor));
    }
    int16_t voltage_d = regulate(&d_loop, 0, motor.current_d);
    voltages[step] = regulate(&q_loop, wanted_current, motor.current_q);
    simulate(&motor, voltage_d, voltages[step], loads[step]);
    speeds[step] = speed_of(&motor);
  }
}

void bench_prepare(void) {
  wanted_speed = (wanted_speed > 0 ? -9000 : 9000) + bench_signed(12);
  for (int step = 0; step < STEPS; step++)
    loads[step] = (step < STEPS / 2 ? 1000 : 7000) + bench_signed(10);
}

void bench_report(void) {
  bench_digest_all(speeds, STEPS);
  bench_digest_all(voltages, STEPS);
}
