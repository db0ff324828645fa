/* Inverse discrete cosine transform: dequantizes 8 by 8 blocks in zigzag order, transforms rows and
 * then columns by their even and odd halves, and limits the pixels. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xD54D755F;

enum { BLOCKS = 6, SIDE = 8, AREA = SIDE * SIDE };

/* cos(k * pi / 16) / 2, in Q15. */
enum { C1 = 16069, C2 = 15137, C3 = 13623, C4 = 11585, C5 = 9102, C6 = 6270, C7 = 3196 };

/* The rows keep three bits more than the pixels need. */
enum { ROW_SHIFT = 12, COLUMN_SHIFT = 18 };

static const int16_t zigzag[AREA] = {
    0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,  12, 19, 26, 33, 40, 48,
    41, 34, 27, 20, 13, 6,  7,  14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23,
    30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

static int16_t steps[AREA], coded[BLOCKS][AREA], pixels[BLOCKS][AREA];

static void dequantize(int16_t *block, const int16_t *levels) {
  for (int i = 0; i < AREA; i++)
    block[zigzag[i]] = levels[i] * steps[i];
}

static inline void transform(int16_t *x, int stride, int shift) {
  int16_t x0 = x[0], x1 = x[stride], x2 = x[2 * stride], x3 = x[3 * stride];
  int16_t x4 = x[4 * stride], x5 = x[5 * stride], x6 = x[6 * stride], x7 = x[7 * stride];
  int32_t half = (int32_t)1 << (shift - 1);
  int32_t sum = (int32_t)C4 * x0 + (int32_t)C4 * x4 + half;
  int32_t difference = (int32_t)C4 * x0 - (int32_t)C4 * x4 + half;
  int32_t outer = (int32_t)C2 * x2 + (int32_t)C6 * x6;
  int32_t inner = (int32_t)C6 * x2 - (int32_t)C2 * x6;
  int32_t even[] = {sum + outer, difference + inner, difference - inner, sum - outer};
  int32_t odd[] = {(int32_t)C1 * x1 + (int32_t)C3 * x3 + (int32_t)C5 * x5 + (int32_t)C7 * x7,
                   (int32_t)C3 * x1 - (int32_t)C7 * x3 - (int32_t)C1 * x5 - (int32_t)C5 * x7,
                   (int32_t)C5 * x1 - (int32_t)C1 * x3 + (int32_t)C7 * x5 + (int32_t)C3 * x7,
                   (int32_t)C7 * x1 - (int32_t)C5 * x3 + (int32_t)C3 * x5 - (int32_t)C1 * x7};
  for (int i = 0; i < SIDE / 2; i++) {
    x[i * stride] = (int16_t)((even[i] + odd[i]) >> shift);
    x[(SIDE - 1 - i) * stride] = (int16_t)((even[i] - odd[i]) >> shift);
  }
}

static int is_empty(const int16_t *row) {
  int16_t any = 0;
  for (int i = 0; i < SIDE; i++)
    any |= row[i];
  return !any;
}

static void decode(int16_t *out, const int16_t *levels) {
  int16_t block[AREA];
  dequantize(block, levels);
  for (int16_t *row = block; row < block + AREA; row += SIDE)
    if (!is_empty(row))
      transform(row, 1, ROW_SHIFT);
  for (int column = 0; column < SIDE; column++)
    transform(block + column, SIDE, COLUMN_SHIFT);
  for (int i = 0; i < AREA; i++) {
    int16_t pixel = block[i] + 128;
    out[i] = pixel < 0 ? 0 : pixel > 255 ? 255 : pixel;
  }
}

void bench_run(void) {
  for (int i = 0; i < BLOCKS; i++)
    decode(pixels[i], coded[i]);
}

void bench_prepare(void) {
  for (int i = 0; i < AREA; i++)
    steps[i] = 8 + i / 2 + bench_signed(3);
  for (int block = 0; block < BLOCKS; block++) {
    int length = 10 + bench_random() % 40;
    for (int i = 0; i < AREA; i++)
      coded[block][i] = i < length ? bench_signed(i < 6 ? 6 : 3) : 0;
  }
}

void bench_report(void) {
  for (int i = 0; i < BLOCKS; i++)
    bench_digest_all(pixels[i], AREA);
}
