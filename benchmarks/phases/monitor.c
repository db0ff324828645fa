/* A machine monitor that correlates vibration, updates a model, diffuses heat and smooths a
 * spectrum.
 *
 * Each of the four phases is a small loop over some 1,800 words of its own, so that the data of
 * only one fits the chip's RAM. Exits with 0 if the checksum is right. */
#include <stdint.h>

enum { ROUNDS = 2 };

#define EXPECTED 0xBD1CU

static uint16_t noise = 1, checksum;

static int16_t next_sample(void) {
  noise = (uint16_t)(noise * 25173U + 13849U);
  return (int16_t)(noise >> 8) - 128;
}

static void report(int16_t value) {
  checksum = (uint16_t)(checksum * 31U + (uint16_t)value);
}

enum { SAMPLES = 1800, LAGS = 32 };

static int16_t vibration[SAMPLES];

static void correlate(void) {
  for (int i = 0; i < SAMPLES; i++)
    vibration[i] = next_sample();
  for (int lag = 0; lag < LAGS; lag++) {
    int32_t sum = 0;
    for (int i = 0; i < SAMPLES - LAGS; i++)
      sum += (int32_t)vibration[i] * vibration[i + lag];
    report((int16_t)(sum >> 8));
  }
}

enum { ORDER = 24, POWERS = 4 };

static int16_t transition[ORDER][ORDER], covariance[ORDER][ORDER], product[ORDER][ORDER];

static void propagate(void) {
  for (int i = 0; i < ORDER; i++)
    for (int j = 0; j < ORDER; j++)
      covariance[i][j] = transition[i][j] = next_sample();
  for (int power = 0; power < POWERS; power++) {
    for (int i = 0; i < ORDER; i++)
      for (int j = 0; j < ORDER; j++) {
        int32_t sum = 0;
        for (int k = 0; k < ORDER; k++)
          sum += (int32_t)covariance[i][k] * transition[j][k];
        product[i][j] = (int16_t)(sum >> 8);
      }
    for (int i = 0; i < ORDER; i++)
      for (int j = 0; j < ORDER; j++)
        covariance[i][j] = product[i][j];
    report(covariance[power][power]);
  }
}

enum { SIDE = 42, SWEEPS = 16 };

static int16_t heat[SIDE * SIDE];

static void diffuse(void) {
  for (int i = 0; i < SIDE; i++)
    heat[i] = (int16_t)(next_sample() * 32);
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (int i = SIDE; i < SIDE * (SIDE - 1); i++)
      heat[i] = (int16_t)((heat[i - 1] + heat[i + 1] + heat[i - SIDE] + heat[i + SIDE]) >> 2);
  for (int i = 0; i < SIDE; i++)
    report(heat[i * SIDE + i]);
}

enum { BINS = 1792, SMOOTHINGS = 24 };

static int16_t spectrum[BINS];

static void smooth(void) {
  for (int i = 0; i < BINS; i++)
    spectrum[i] += next_sample();
  for (int pass = 0; pass < SMOOTHINGS; pass++)
    for (int i = 0; i < BINS - 1; i++)
      spectrum[i] = (int16_t)((spectrum[i] + spectrum[i + 1]) >> 1);
  for (int i = 0; i < BINS; i += 32)
    report(spectrum[i]);
}

int main(void) {
  for (int round = 0; round < ROUNDS; round++) {
    correlate();
    propagate();
    diffuse();
    smooth();
  }
  return checksum != EXPECTED;
}
