/* Tooth to spark: from engine speed, load, temperature and knock, works out each cylinder's spark
 * advance, coil dwell and injection time. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xBC115B17;

enum { EVENTS = 96, CYLINDERS = 4, POINTS = 8, RPM_STEP = 1024, LOAD_STEP = 128 };
enum { MAX_RETARD = 80, KNOCK_LIMIT = 850, REV_LIMIT_RPM = 6500, CRANKING_RPM = 500 };

struct sensors {
  int16_t rpm, load, coolant_c, battery_dv, knock, oxygen_mv;
};

struct outputs {
  int16_t advance, spark_tooth, spark_delay_us, dwell_us, injection_us;
};

struct engine {
  int16_t retard[CYLINDERS];
  int16_t trim, last_load;
  unsigned fuel_cut : 1, cranking : 1, closed_loop : 1;
};

/* Tenths of a degree, and percent, by speed and load. */
static const int16_t advance_map[POINTS][POINTS] = {
    {100, 100, 90, 80, 60, 50, 40, 30},       {180, 170, 160, 140, 120, 100, 80, 60},
    {280, 270, 250, 220, 190, 160, 140, 120}, {350, 340, 310, 280, 250, 220, 190, 170},
    {390, 380, 350, 320, 290, 260, 230, 210}, {410, 400, 370, 340, 310, 280, 260, 240},
    {420, 410, 390, 360, 330, 300, 280, 260}, {420, 410, 390, 360, 340, 310, 290, 270}};
static const int16_t efficiency_map[POINTS][POINTS] = {
    {35, 40, 46, 52, 57, 61, 64, 66}, {38, 45, 53, 60, 66, 70, 73, 75},
    {41, 50, 59, 67, 73, 78, 81, 83}, {44, 54, 64, 73, 80, 85, 89, 91},
    {46, 57, 68, 77, 85, 91, 95, 97}, {45, 56, 67, 77, 85, 92, 96, 99},
    {43, 53, 64, 73, 81, 88, 92, 95}, {40, 50, 60, 68, 76, 82, 86, 89}};
static const int16_t dwell_by_volts_us[] = {6200, 5300, 4500, 3900, 3400, 3000, 2700, 2500, 2300};

static struct sensors inputs[EVENTS];
static struct outputs results[EVENTS];
static struct engine engine;

static int16_t clamp(int16_t value, int16_t low, int16_t high) {
  return value < low ? low : value > high ? high : value;
}

static int16_t blend(int16_t from, int16_t to, int16_t part, int16_t whole) {
  return from + (int16_t)((int32_t)(to - from) * part / whole);
}

static int16_t look_up(const int16_t map[POINTS][POINTS], const struct sensors *s) {
  int16_t rpm = clamp(s->rpm, 0, (POINTS - 1) * RPM_STEP - 1);
  int16_t load = clamp(s->load, 0, (POINTS - 1) * LOAD_STEP - 1);
  int row = rpm / RPM_STEP, column = load / LOAD_STEP;
  int16_t slow = blend(map[row][column], map[row][column + 1], load % LOAD_STEP, LOAD_STEP);
  int16_t fast = blend(map[row + 1][column], map[row + 1][column + 1], load % LOAD_STEP, LOAD_STEP);
  return blend(slow, fast, rpm % RPM_STEP, RPM_STEP);
}

static void choose_mode(const struct sensors *s) {
  engine.cranking = s->rpm < CRANKING_RPM;
  engine.closed_loop = s->coolant_c > 60 && s->load < 700;
  if (s->rpm > REV_LIMIT_RPM || (s->load < 40 && s->rpm > 1800))
    engine.fuel_cut = 1;
  else if (s->rpm < REV_LIMIT_RPM - 200)
    engine.fuel_cut = 0;
}

static void time_spark(const struct sensors *s, int cylinder, struct outputs *out) {
  int16_t *retard = &engine.retard[cylinder];
  *retard = clamp(*retard + (s->knock > KNOCK_LIMIT ? 20 : -2), 0, MAX_RETARD);
  out->advance = engine.cranking ? 50 : look_up(advance_map, s) - *retard;
  if (s->coolant_c < 20)
    out->advance += 20 - s->coolant_c;
  int16_t angle = 900 - out->advance;
  uint16_t tooth_us = (uint16_t)(1666667UL / (uint16_t)s->rpm);
  out->spark_tooth = angle / 100;
  out->spark_delay_us = (int16_t)((uint32_t)(angle % 100) * tooth_us / 100);
  out->dwell_us = dwell_by_volts_us[clamp(s->battery_dv / 10 - 8, 0, COUNT(dwell_by_volts_us) - 1)];
}

static int16_t injection_us(const struct sensors *s) {
  int16_t load_rise = s->load - engine.last_load;
  engine.last_load = s->load;
  if (engine.fuel_cut)
    return 0;
  if (engine.closed_loop)
    engine.trim = clamp(engine.trim + (s->oxygen_mv < 450 ? 3 : -3), -100, 100);
  int32_t width = (int32_t)look_up(efficiency_map, s) * s->load >> 3;
  width = width * (1024 + engine.trim) >> 10;
  if (s->coolant_c < 60)
    width += width * (60 - s->coolant_c) >> 7;
  if (load_rise > 30)
    width += (int32_t)load_rise * 4;
  return (int16_t)width + 1400 - 5 * s->battery_dv;
}

void bench_run(void) {
  for (int i = 0; i < EVENTS; i++) {
    choose_mode(&inputs[i]);
    time_spark(&inputs[i], i % CYLINDERS, &results[i]);
    results[i].injection_us = injection_us(&inputs[i]);
  }
}

void bench_prepare(void) {
  for (int i = 0; i < EVENTS; i++) {
    struct sensors *s = &inputs[i];
    s->rpm = 400 + 68 * i + bench_signed(8);
    s->load = bench_random() % 1024;
    s->coolant_c = i + bench_signed(3);
    s->battery_dv = 125 + bench_signed(6);
    s->knock = bench_random() % 1024;
    s->oxygen_mv = 450 + bench_signed(9);
  }
}

void bench_report(void) {
  for (int i = 0; i < EVENTS; i++) {
    bench_digest(results[i].advance);
    bench_digest(results[i].spark_tooth);
    bench_digest(results[i].spark_delay_us);
    bench_digest(results[i].dwell_us);
    bench_digest(results[i].injection_us);
  }
}
