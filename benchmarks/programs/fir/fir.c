/* FIR filters in Q15, in the three forms that firmware uses: a delay line that shifts, a ring
 * buffer, and a block that is decimated. They find the energy of knock in a vibration signal. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x2C6010AF;

enum { SAMPLES = 128, LOW_TAPS = 35, BAND_TAPS = 32, SMOOTH_TAPS = 16, DECIMATION = 4 };

struct ring {
  int16_t samples[BAND_TAPS];
  uint16_t newest;
};

static const int16_t low_pass[LOW_TAPS] = {
    -49,  -7,    74,    54,   -124,  -176,  153,   411,  -72,   -759,  -247, 1173,
    1003, -1573, -2737, 1863, 10178, 14436, 10178, 1863, -2737, -1573, 1003, 1173,
    -247, -759,  -72,   411,  153,   -176,  -124,  54,   74,    -7,    -49};
static const int16_t band_pass[BAND_TAPS] = {36,   -30,  -48,   0,     -17,   -272,  -547, -164,
                                             1133, 2228, 1350,  -1682, -4335, -3512, 843,  4996,
                                             4996, 843,  -3512, -4335, -1682, 1350,  2228, 1133,
                                             -164, -547, -272,  -17,   0,     -48,   -30,  36};
static const int16_t smoothing[SMOOTH_TAPS] = {-71,  -26,  177,  774,  1876, 3329, 4730, 5595,
                                               5595, 4730, 3329, 1876, 774,  177,  -26,  -71};

static int16_t input[SAMPLES], envelope[SAMPLES / DECIMATION];
static int16_t delay[LOW_TAPS], rectified[SMOOTH_TAPS - 1 + SAMPLES];
static struct ring ring;

static int16_t round_and_limit(int32_t sum) {
  sum = (sum + 0x4000) >> 15;
  return sum > INT16_MAX ? INT16_MAX : sum < -INT16_MAX ? -INT16_MAX : (int16_t)sum;
}

static int16_t filter_shifting(int16_t sample) {
  int32_t sum = 0;
  delay[0] = sample;
  for (int i = 0; i < LOW_TAPS; i++)
    sum += (int32_t)low_pass[i] * delay[i];
  for (int i = LOW_TAPS - 1; i > 0; i--)
    delay[i] = delay[i - 1];
  return round_and_limit(sum);
}

static int16_t filter_ring(struct ring *r, const int16_t *taps, int16_t sample) {
  int32_t sum = 0;
  r->newest = (r->newest + 1) % BAND_TAPS;
  r->samples[r->newest] = sample;
  for (unsigned i = 0; i < BAND_TAPS; i++)
    sum += (int32_t)taps[i] * r->samples[(r->newest - i) % BAND_TAPS];
  return round_and_limit(sum);
}

static void decimate(int16_t *out, const int16_t *in, int count, const int16_t *taps, int length) {
  for (int n = 0; n < count; n += DECIMATION) {
    int32_t sum = 0;
    for (int i = 0; i < length; i++)
      sum += (int32_t)taps[i] * in[n + i];
    *out++ = round_and_limit(sum);
  }
}

void bench_run(void) {
  for (int i = 0; i < SMOOTH_TAPS - 1; i++)
    rectified[i] = rectified[SAMPLES + i];
  for (int i = 0; i < SAMPLES; i++) {
    int16_t band = filter_ring(&ring, band_pass, filter_shifting(input[i]));
    rectified[SMOOTH_TAPS - 1 + i] = band < 0 ? -band : band;
  }
  decimate(envelope, rectified, SAMPLES, smoothing, SMOOTH_TAPS);
}

void bench_prepare(void) {
  bench_fill(input, SAMPLES, 16);
}

void bench_report(void) {
  bench_digest_all(envelope, COUNT(envelope));
}
