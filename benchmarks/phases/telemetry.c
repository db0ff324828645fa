/* A recorder that compresses, encrypts and signs its samples, a frame at a time.
 *
 * Each of the three phases is long, straight code (an 8 by 8 cosine transform, ChaCha20 and MD5),
 * so that together they are larger than the chip's RAM. Exits with 0 if the checksum is right. */
#include <stdint.h>

enum { FRAMES = 4, TILES = 8, TILE_WORDS = 64, FRAME_LONGS = TILES * TILE_WORDS / 2 };

#define EXPECTED 0x3CC8772AUL
#define ROTATE(value, bits) ((value) << (bits) | (value) >> (32 - (bits)))

static uint32_t frame[FRAME_LONGS];
static uint32_t checksum;

/* Compression */

static int16_t tile[TILE_WORDS];
static uint16_t noise = 1;

/* cos(k * pi / 16) / 2, in Q12. */
enum { C1 = 2009, C2 = 1892, C3 = 1703, C4 = 1448, C5 = 1138, C6 = 784, C7 = 400 };

#define DOT(a, p, b, q, c, r, d, s)                                                                \
  (int16_t)(((int32_t)(a) * (p) + (int32_t)(b) * (q) + (int32_t)(c) * (r) + (int32_t)(d) * (s)) >> \
            12)

#define TRANSFORM(x, stride)                                                                       \
  do {                                                                                             \
    int16_t s0 = (x)[0] + (x)[7 * (stride)], d0 = (x)[0] - (x)[7 * (stride)];                      \
    int16_t s1 = (x)[stride] + (x)[6 * (stride)], d1 = (x)[stride] - (x)[6 * (stride)];            \
    int16_t s2 = (x)[2 * (stride)] + (x)[5 * (stride)],                                            \
            d2 = (x)[2 * (stride)] - (x)[5 * (stride)];                                            \
    int16_t s3 = (x)[3 * (stride)] + (x)[4 * (stride)],                                            \
            d3 = (x)[3 * (stride)] - (x)[4 * (stride)];                                            \
    (x)[0] = DOT(s0, C4, s1, C4, s2, C4, s3, C4);                                                  \
    (x)[stride] = DOT(d0, C1, d1, C3, d2, C5, d3, C7);                                             \
    (x)[2 * (stride)] = DOT(s0, C2, s1, C6, s2, -C6, s3, -C2);                                     \
    (x)[3 * (stride)] = DOT(d0, C3, d1, -C7, d2, -C1, d3, -C5);                                    \
    (x)[4 * (stride)] = DOT(s0, C4, s1, -C4, s2, -C4, s3, C4);                                     \
    (x)[5 * (stride)] = DOT(d0, C5, d1, -C1, d2, C7, d3, C3);                                      \
    (x)[6 * (stride)] = DOT(s0, C6, s1, -C2, s2, C2, s3, -C6);                                     \
    (x)[7 * (stride)] = DOT(d0, C7, d1, -C5, d2, C3, d3, -C1);                                     \
  } while (0)

static void compress_frame(void) {
  uint32_t *out = frame;
  for (int count = 0; count < TILES; count++) {
    for (int i = 0; i < TILE_WORDS; i++) {
      noise = (uint16_t)(noise * 25173U + 13849U);
      tile[i] = (int16_t)(noise >> 8) - 128;
    }
    for (int16_t *row = tile; row < tile + TILE_WORDS; row += 8)
      TRANSFORM(row, 1);
    for (int16_t *column = tile; column < tile + 8; column++)
      TRANSFORM(column, 8);
    for (int i = 0; i < TILE_WORDS; i += 2)
      *out++ = (uint32_t)(uint16_t)tile[i] << 16 | (uint16_t)tile[i + 1];
  }
}

/* Encryption */

static uint32_t key[16] = {
    0x61707865UL, 0x3320646EUL, 0x79622D32UL, 0x6B206574UL, 1, 2, 3, 4, 5, 6, 7, 8};
static uint32_t stream[16];

#define MIX(sum, addend, mixed, bits)                                                              \
  stream[sum] += stream[addend];                                                                   \
  stream[mixed] = ROTATE(stream[mixed] ^ stream[sum], bits)

#define QUARTER_ROUND(a, b, c, d)                                                                  \
  MIX(a, b, d, 16);                                                                                \
  MIX(c, d, b, 12);                                                                                \
  MIX(a, b, d, 8);                                                                                 \
  MIX(c, d, b, 7)

static void encrypt_frame(void) {
  for (uint32_t *block = frame; block < frame + FRAME_LONGS; block += 16) {
    for (int i = 0; i < 16; i++)
      stream[i] = key[i];
    for (int round = 0; round < 20; round += 2) {
      QUARTER_ROUND(0, 4, 8, 12);
      QUARTER_ROUND(1, 5, 9, 13);
      QUARTER_ROUND(2, 6, 10, 14);
      QUARTER_ROUND(3, 7, 11, 15);
      QUARTER_ROUND(0, 5, 10, 15);
      QUARTER_ROUND(1, 6, 11, 12);
      QUARTER_ROUND(2, 7, 8, 13);
      QUARTER_ROUND(3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
      block[i] ^= stream[i] + key[i];
    key[12]++;
  }
}

/* Signing: the digest is taken several times over, as key stretching does. */

enum { DIGEST_PASSES = 4 };

static uint32_t a, b, c, d, message[16];

#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define CHOOSE_BY_LAST(x, y, z) CHOOSE(z, x, y)
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define OR_NOT(x, y, z) ((y) ^ ((x) | ~(z)))

#define STEP(function, w, x, y, z, index, constant, bits)                                          \
  (w) += function(x, y, z) + message[index] + (uint32_t)(constant);                                \
  (w) = ROTATE(w, bits) + (x)

static void digest_round_1(void) {
  STEP(CHOOSE, a, b, c, d, 0, 0xD76AA478UL, 7);
  STEP(CHOOSE, d, a, b, c, 1, 0xE8C7B756UL, 12);
  STEP(CHOOSE, c, d, a, b, 2, 0x242070DBUL, 17);
  STEP(CHOOSE, b, c, d, a, 3, 0xC1BDCEEEUL, 22);
  STEP(CHOOSE, a, b, c, d, 4, 0xF57C0FAFUL, 7);
  STEP(CHOOSE, d, a, b, c, 5, 0x4787C62AUL, 12);
  STEP(CHOOSE, c, d, a, b, 6, 0xA8304613UL, 17);
  STEP(CHOOSE, b, c, d, a, 7, 0xFD469501UL, 22);
  STEP(CHOOSE, a, b, c, d, 8, 0x698098D8UL, 7);
  STEP(CHOOSE, d, a, b, c, 9, 0x8B44F7AFUL, 12);
  STEP(CHOOSE, c, d, a, b, 10, 0xFFFF5BB1UL, 17);
  STEP(CHOOSE, b, c, d, a, 11, 0x895CD7BEUL, 22);
  STEP(CHOOSE, a, b, c, d, 12, 0x6B901122UL, 7);
  STEP(CHOOSE, d, a, b, c, 13, 0xFD987193UL, 12);
  STEP(CHOOSE, c, d, a, b, 14, 0xA679438EUL, 17);
  STEP(CHOOSE, b, c, d, a, 15, 0x49B40821UL, 22);
}

static void digest_round_2(void) {
  STEP(CHOOSE_BY_LAST, a, b, c, d, 1, 0xF61E2562UL, 5);
  STEP(CHOOSE_BY_LAST, d, a, b, c, 6, 0xC040B340UL, 9);
  STEP(CHOOSE_BY_LAST, c, d, a, b, 11, 0x265E5A51UL, 14);
  STEP(CHOOSE_BY_LAST, b, c, d, a, 0, 0xE9B6C7AAUL, 20);
  STEP(CHOOSE_BY_LAST, a, b, c, d, 5, 0xD62F105DUL, 5);
  STEP(CHOOSE_BY_LAST, d, a, b, c, 10, 0x02441453UL, 9);
  STEP(CHOOSE_BY_LAST, c, d, a, b, 15, 0xD8A1E681UL, 14);
  STEP(CHOOSE_BY_LAST, b, c, d, a, 4, 0xE7D3FBC8UL, 20);
  STEP(CHOOSE_BY_LAST, a, b, c, d, 9, 0x21E1CDE6UL, 5);
  STEP(CHOOSE_BY_LAST, d, a, b, c, 14, 0xC33707D6UL, 9);
  STEP(CHOOSE_BY_LAST, c, d, a, b, 3, 0xF4D50D87UL, 14);
  STEP(CHOOSE_BY_LAST, b, c, d, a, 8, 0x455A14EDUL, 20);
  STEP(CHOOSE_BY_LAST, a, b, c, d, 13, 0xA9E3E905UL, 5);
  STEP(CHOOSE_BY_LAST, d, a, b, c, 2, 0xFCEFA3F8UL, 9);
  STEP(CHOOSE_BY_LAST, c, d, a, b, 7, 0x676F02D9UL, 14);
  STEP(CHOOSE_BY_LAST, b, c, d, a, 12, 0x8D2A4C8AUL, 20);
}

static void digest_round_3(void) {
  STEP(PARITY, a, b, c, d, 5, 0xFFFA3942UL, 4);
  STEP(PARITY, d, a, b, c, 8, 0x8771F681UL, 11);
  STEP(PARITY, c, d, a, b, 11, 0x6D9D6122UL, 16);
  STEP(PARITY, b, c, d, a, 14, 0xFDE5380CUL, 23);
  STEP(PARITY, a, b, c, d, 1, 0xA4BEEA44UL, 4);
  STEP(PARITY, d, a, b, c, 4, 0x4BDECFA9UL, 11);
  STEP(PARITY, c, d, a, b, 7, 0xF6BB4B60UL, 16);
  STEP(PARITY, b, c, d, a, 10, 0xBEBFBC70UL, 23);
  STEP(PARITY, a, b, c, d, 13, 0x289B7EC6UL, 4);
  STEP(PARITY, d, a, b, c, 0, 0xEAA127FAUL, 11);
  STEP(PARITY, c, d, a, b, 3, 0xD4EF3085UL, 16);
  STEP(PARITY, b, c, d, a, 6, 0x04881D05UL, 23);
  STEP(PARITY, a, b, c, d, 9, 0xD9D4D039UL, 4);
  STEP(PARITY, d, a, b, c, 12, 0xE6DB99E5UL, 11);
  STEP(PARITY, c, d, a, b, 15, 0x1FA27CF8UL, 16);
  STEP(PARITY, b, c, d, a, 2, 0xC4AC5665UL, 23);
}

static void digest_round_4(void) {
  STEP(OR_NOT, a, b, c, d, 0, 0xF4292244UL, 6);
  STEP(OR_NOT, d, a, b, c, 7, 0x432AFF97UL, 10);
  STEP(OR_NOT, c, d, a, b, 14, 0xAB9423A7UL, 15);
  STEP(OR_NOT, b, c, d, a, 5, 0xFC93A039UL, 21);
  STEP(OR_NOT, a, b, c, d, 12, 0x655B59C3UL, 6);
  STEP(OR_NOT, d, a, b, c, 3, 0x8F0CCC92UL, 10);
  STEP(OR_NOT, c, d, a, b, 10, 0xFFEFF47DUL, 15);
  STEP(OR_NOT, b, c, d, a, 1, 0x85845DD1UL, 21);
  STEP(OR_NOT, a, b, c, d, 8, 0x6FA87E4FUL, 6);
  STEP(OR_NOT, d, a, b, c, 15, 0xFE2CE6E0UL, 10);
  STEP(OR_NOT, c, d, a, b, 6, 0xA3014314UL, 15);
  STEP(OR_NOT, b, c, d, a, 13, 0x4E0811A1UL, 21);
  STEP(OR_NOT, a, b, c, d, 4, 0xF7537E82UL, 6);
  STEP(OR_NOT, d, a, b, c, 11, 0xBD3AF235UL, 10);
  STEP(OR_NOT, c, d, a, b, 2, 0x2AD7D2BBUL, 15);
  STEP(OR_NOT, b, c, d, a, 9, 0xEB86D391UL, 21);
}

static void sign_frame(void) {
  uint32_t state[4] = {0x67452301UL, 0xEFCDAB89UL, 0x98BADCFEUL, 0x10325476UL};
  for (int pass = 0; pass < DIGEST_PASSES; pass++)
    for (int start = 0; start < FRAME_LONGS; start += 16) {
      for (int i = 0; i < 16; i++)
        message[i] = frame[start + i];
      a = state[0], b = state[1], c = state[2], d = state[3];
      digest_round_1();
      digest_round_2();
      digest_round_3();
      digest_round_4();
      state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    }
  checksum += state[0] ^ state[1] ^ state[2] ^ state[3];
}

int main(void) {
  for (int count = 0; count < FRAMES; count++) {
    compress_frame();
    encrypt_frame();
    sign_frame();
  }
  return checksum != EXPECTED;
}
