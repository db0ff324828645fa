/* Road speed: from the tooth periods of four wheels, rejects glitches and works out the vehicle's
 * speed, its distance, and which wheels slip. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x815A6246;

enum { WHEELS = 4, STEPS = 64, WINDOW = 3, SHORTEST_TICKS = 200, STOPPED_TICKS = 30000 };
enum { TOOTH_MM = 41, MAX_DECELERATION = 90 };
#define SPEED_TIMES_TICKS 9225000UL /* for hundredths of a km/h */

struct wheel {
  uint16_t recent[WINDOW];
  int16_t speed, glitches;
};

struct vehicle {
  struct wheel wheels[WHEELS];
  int16_t speed;
  uint16_t millimetres;
  uint32_t metres;
};

static uint16_t periods[STEPS][WHEELS];
static int16_t speeds[STEPS], slipping[STEPS];
static struct vehicle vehicle;

static uint16_t median(uint16_t a, uint16_t b, uint16_t c) {
  if (a > b) {
    uint16_t larger = a;
    a = b;
    b = larger;
  }
  return c < a ? a : c > b ? b : c;
}

static void update_wheel(struct wheel *wheel, uint16_t period) {
  if (period < SHORTEST_TICKS) {
    wheel->glitches++;
    return;
  }
  for (int i = WINDOW - 1; i > 0; i--)
    wheel->recent[i] = wheel->recent[i - 1];
  wheel->recent[0] = period;
  period = median(wheel->recent[0], wheel->recent[1], wheel->recent[2]);
  int16_t speed = 0;
  if (period && period < STOPPED_TICKS)
    speed = (int16_t)(SPEED_TIMES_TICKS / period);
  wheel->speed += (speed - wheel->speed) >> 2;
}

/* The second fastest wheel neither spins nor locks. */
static int16_t reference_speed(const struct vehicle *v) {
  int16_t fastest = 0, second = 0;
  for (int i = 0; i < WHEELS; i++) {
    int16_t speed = v->wheels[i].speed;
    if (speed > fastest) {
      second = fastest;
      fastest = speed;
    } else if (speed > second)
      second = speed;
  }
  return second < v->speed - MAX_DECELERATION ? v->speed - MAX_DECELERATION : second;
}

static int16_t slipping_wheels(const struct vehicle *v) {
  int16_t mask = 0;
  for (int i = 0; i < WHEELS; i++) {
    int16_t difference = v->wheels[i].speed - v->speed;
    if (difference < 0)
      difference = -difference;
    if (v->speed > 500 && (int32_t)difference * 100 > (int32_t)v->speed * 8)
      mask |= 1 << i;
  }
  return mask;
}

static void advance_odometer(struct vehicle *v) {
  v->millimetres += TOOTH_MM;
  if (v->millimetres >= 1000) {
    v->millimetres -= 1000;
    v->metres++;
  }
}

void bench_run(void) {
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < WHEELS; i++)
      update_wheel(&vehicle.wheels[i], periods[step][i]);
    speeds[step] = vehicle.speed = reference_speed(&vehicle);
    slipping[step] = slipping_wheels(&vehicle);
    advance_odometer(&vehicle);
  }
}

void bench_prepare(void) {
  for (int step = 0; step < STEPS; step++)
    for (int i = 0; i < WHEELS; i++) {
      uint16_t period = 800 + 30 * step + bench_signed(7);
      if (i == 1 && step > 40)
        period *= 2;
      periods[step][i] = bench_random() % 32 ? period : 50;
    }
}

void bench_report(void) {
  bench_digest_all(speeds, STEPS);
  bench_digest_all(slipping, STEPS);
  bench_digest_long(vehicle.metres);
  for (int i = 0; i < WHEELS; i++)
    bench_digest(vehicle.wheels[i].glitches);
}
