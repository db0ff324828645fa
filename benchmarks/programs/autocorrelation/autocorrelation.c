/* Autocorrelation, as at the front of a speech coder: emphasizes and scales a frame, correlates it
 * at short lags for the spectrum, and at long ones for the pitch. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x5372D0D6;

enum { FRAME = 160, LAGS = 11, SHORTEST_PITCH = 20, LONGEST_PITCH = 60, PITCH_WINDOW = 80 };
enum { EMPHASIS = 28180, HEADROOM_LIMIT = 2048 };

static int16_t speech[FRAME], frame[FRAME], normalized[LAGS];
static int16_t last_sample, pitch;

static void emphasize(void) {
  for (int i = 0; i < FRAME; i++) {
    frame[i] = speech[i] - (int16_t)((int32_t)last_sample * EMPHASIS >> 15);
    last_sample = speech[i];
  }
}

/* So that no sum of products overflows. */
static void scale_down(void) {
  int16_t peak = 0;
  for (int i = 0; i < FRAME; i++) {
    int16_t magnitude = frame[i] < 0 ? -frame[i] : frame[i];
    if (magnitude > peak)
      peak = magnitude;
  }
  int shift = 0;
  while (peak >> shift >= HEADROOM_LIMIT)
    shift++;
  for (int i = 0; i < FRAME; i++)
    frame[i] >>= shift;
}

static int32_t correlate(const int16_t *x, int count, int lag) {
  int32_t sum = 0;
  for (int i = 0; i < count; i++)
    sum += (int32_t)x[i] * x[i + lag];
  return sum;
}

static void find_spectrum(void) {
  int32_t sums[LAGS];
  for (int lag = 0; lag < LAGS; lag++)
    sums[lag] = correlate(frame, FRAME - lag, lag);
  int shift = 0;
  for (int32_t energy = sums[0]; energy && energy < 0x40000000; energy *= 2)
    shift++;
  for (int lag = 0; lag < LAGS; lag++)
    normalized[lag] = (int16_t)((uint32_t)sums[lag] << shift >> 16);
}

static void find_pitch(void) {
  int32_t best = INT32_MIN;
  for (int lag = SHORTEST_PITCH; lag <= LONGEST_PITCH; lag++) {
    int32_t sum = correlate(frame, PITCH_WINDOW, lag);
    if (sum > best) {
      best = sum;
      pitch = lag;
    }
  }
}

void bench_run(void) {
  emphasize();
  scale_down();
  find_spectrum();
  find_pitch();
}

void bench_prepare(void) {
  int period = 25 + bench_random() % 32;
  for (int i = 0; i < FRAME; i++)
    speech[i] = i % period * 200 - 5000 + bench_signed(11);
}

void bench_report(void) {
  bench_digest_all(normalized, LAGS);
  bench_digest(pitch);
}
