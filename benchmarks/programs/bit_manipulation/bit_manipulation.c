/* Bit manipulation: draws numbers on a one-bit display, scrolls and mirrors it, and counts the
 * pixels that changed. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x1EAD4FBD;

enum { ROWS = 24, ROW_WORDS = 6, WORD_BITS = 16, GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7 };
enum { READINGS = 12, DIGITS = 4 };

enum ink { SET, CLEAR, INVERT };

struct reading {
  uint16_t value;
  unsigned x : 7, y : 5, ink : 2, underlined : 1;
};

static const uint16_t font[16][GLYPH_HEIGHT] = {
    {14, 17, 19, 21, 25, 17, 14}, {4, 12, 4, 4, 4, 4, 14},      {14, 17, 1, 2, 4, 8, 31},
    {31, 2, 4, 2, 1, 17, 14},     {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14},
    {6, 8, 16, 30, 17, 17, 14},   {31, 1, 2, 4, 8, 8, 8},       {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 2, 12},   {14, 17, 17, 31, 17, 17, 17}, {30, 17, 17, 30, 17, 17, 30},
    {14, 17, 16, 16, 16, 17, 14}, {28, 18, 17, 17, 17, 18, 28}, {31, 16, 16, 30, 16, 16, 31},
    {31, 16, 16, 30, 16, 16, 16}};

static struct reading readings[READINGS];
static uint16_t canvas[ROWS][ROW_WORDS], shown[ROWS][ROW_WORDS];
static uint16_t changed_pixels;

static void paint(uint16_t *word, uint16_t bits, enum ink ink) {
  if (ink == SET)
    *word |= bits;
  else if (ink == CLEAR)
    *word &= ~bits;
  else
    *word ^= bits;
}

static void draw_glyph(int glyph, unsigned x, unsigned y, enum ink ink) {
  unsigned column = x / WORD_BITS, shift = 2 * WORD_BITS - GLYPH_WIDTH - x % WORD_BITS;
  for (int line = 0; line < GLYPH_HEIGHT; line++) {
    uint32_t bits = (uint32_t)font[glyph][line] << shift;
    paint(&canvas[y + line][column], (uint16_t)(bits >> WORD_BITS), ink);
    if ((uint16_t)bits)
      paint(&canvas[y + line][column + 1], (uint16_t)bits, ink);
  }
}

static void draw_reading(const struct reading *r) {
  for (int i = 0; i < DIGITS; i++)
    draw_glyph(r->value >> (12 - 4 * i) & 15, r->x + i * (GLYPH_WIDTH + 1), r->y, r->ink);
  if (r->underlined)
    for (int x = r->x; x < r->x + DIGITS * (GLYPH_WIDTH + 1); x++)
      paint(&canvas[r->y + GLYPH_HEIGHT][x / WORD_BITS], 0x8000U >> x % WORD_BITS, r->ink);
}

static void scroll_left(uint16_t *row) {
  uint16_t carry = row[0] >> 15;
  for (int i = ROW_WORDS - 1; i >= 0; i--) {
    uint16_t word = row[i];
    row[i] = word << 1 | carry;
    carry = word >> 15;
  }
}

static uint16_t reverse_bits(uint16_t x) {
  x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
  x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
  x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
  return x << 8 | x >> 8;
}

static int count_bits(uint16_t x) {
  int count = 0;
  for (; x; x &= x - 1)
    count++;
  return count;
}

/* The panel is seen in a mirror. */
static void refresh(void) {
  for (int y = 0; y < ROWS; y++)
    for (int i = 0; i < ROW_WORDS; i++) {
      uint16_t word = reverse_bits(canvas[y][ROW_WORDS - 1 - i]);
      changed_pixels += count_bits(word ^ shown[y][i]);
      shown[y][i] = word;
    }
}

void bench_run(void) {
  for (int i = 0; i < READINGS; i++) {
    draw_reading(&readings[i]);
    if (i % 4 == 3) {
      for (int y = 0; y < ROWS; y++)
        scroll_left(canvas[y]);
      refresh();
    }
  }
}

void bench_prepare(void) {
  for (struct reading *r = readings; r < readings + READINGS; r++) {
    r->value = bench_random();
    r->x = bench_random() % 72;
    r->y = bench_random() % 16;
    r->ink = bench_random() % 3;
    r->underlined = bench_random() >> 15;
  }
}

void bench_report(void) {
  for (int y = 0; y < ROWS; y++)
    bench_digest_all((const int16_t *)shown[y], ROW_WORDS);
  bench_digest(changed_pixels);
}
