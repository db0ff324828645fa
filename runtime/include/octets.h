/* Numbers to and from arrays of octets, in little-endian (le) or big-endian (be) order.
 *
 * A uint8_t has a word to itself, so no cast, union or memcpy can show the octets of a wider
 * object. This header is plain C, and gives the same results on a host. */
#ifndef __C2XX_OCTETS_H
#define __C2XX_OCTETS_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

/* How many octets a number wider than char takes when it is sent: 4 for uint32_t. */
#define OCTETS_OF(number_or_type) (sizeof(number_or_type) * (CHAR_BIT / 8))

/* The masks keep these right where a program has a 16-bit uint8_t of its own. */

static __inline uint16_t octets_get_le16(const uint8_t *from) {
  return (uint16_t)((from[0] & 0xFFU) | (unsigned)from[1] << 8);
}

static __inline uint16_t octets_get_be16(const uint8_t *from) {
  return (uint16_t)((unsigned)from[0] << 8 | (from[1] & 0xFFU));
}

static __inline uint32_t octets_get_le32(const uint8_t *from) {
  return octets_get_le16(from) | (uint32_t)octets_get_le16(from + 2) << 16;
}

static __inline uint32_t octets_get_be32(const uint8_t *from) {
  return (uint32_t)octets_get_be16(from) << 16 | octets_get_be16(from + 2);
}

static __inline uint64_t octets_get_le64(const uint8_t *from) {
  return octets_get_le32(from) | (uint64_t)octets_get_le32(from + 4) << 32;
}

static __inline uint64_t octets_get_be64(const uint8_t *from) {
  return (uint64_t)octets_get_be32(from) << 32 | octets_get_be32(from + 4);
}

static __inline void octets_put_le16(uint8_t *to, uint16_t value) {
  to[0] = value & 0xFF;
  to[1] = value >> 8;
}

static __inline void octets_put_be16(uint8_t *to, uint16_t value) {
  to[0] = value >> 8;
  to[1] = value & 0xFF;
}

static __inline void octets_put_le32(uint8_t *to, uint32_t value) {
  octets_put_le16(to, (uint16_t)value);
  octets_put_le16(to + 2, (uint16_t)(value >> 16));
}

static __inline void octets_put_be32(uint8_t *to, uint32_t value) {
  octets_put_be16(to, (uint16_t)(value >> 16));
  octets_put_be16(to + 2, (uint16_t)value);
}

static __inline void octets_put_le64(uint8_t *to, uint64_t value) {
  octets_put_le32(to, (uint32_t)value);
  octets_put_le32(to + 4, (uint32_t)(value >> 32));
}

static __inline void octets_put_be64(uint8_t *to, uint64_t value) {
  octets_put_be32(to, (uint32_t)(value >> 32));
  octets_put_be32(to + 4, (uint32_t)value);
}

/* A float travels as the 32 bits of IEEE 754 single precision. */

union __octets_float {
  float real;
  uint32_t bits;
};

static __inline uint32_t octets_float_to_bits(float real) {
  union __octets_float both;
  both.real = real;
  return both.bits;
}

static __inline float octets_float_from_bits(uint32_t bits) {
  union __octets_float both;
  both.bits = bits;
  return both.real;
}

/* Whole buffers, two octets to a word. `count` counts octets. If it is odd, the last word's missing
 * octet is packed as 0, and is not unpacked. */

static __inline void octets_pack_le(uint16_t *to, const uint8_t *from, size_t count) {
  for (; count >= 2; count -= 2, from += 2)
    *to++ = octets_get_le16(from);
  if (count)
    *to = *from & 0xFFU;
}

static __inline void octets_pack_be(uint16_t *to, const uint8_t *from, size_t count) {
  for (; count >= 2; count -= 2, from += 2)
    *to++ = octets_get_be16(from);
  if (count)
    *to = (uint16_t)((unsigned)*from << 8);
}

static __inline void octets_unpack_le(uint8_t *to, const uint16_t *from, size_t count) {
  for (; count >= 2; count -= 2, to += 2)
    octets_put_le16(to, *from++);
  if (count)
    *to = *from & 0xFF;
}

static __inline void octets_unpack_be(uint8_t *to, const uint16_t *from, size_t count) {
  for (; count >= 2; count -= 2, to += 2)
    octets_put_be16(to, *from++);
  if (count)
    *to = *from >> 8;
}

#endif
