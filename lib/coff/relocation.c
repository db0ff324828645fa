/* The fields that relocations fill in. */
#include "format.h"

struct field {
  enum coff_relocation_type type;
  unsigned bits;    /* from bit 0 of the word */
  unsigned dropped; /* low bits of the address that are left out */
  bool displaced;   /* the addend is in the entry, as the field cannot hold it */
  int32_t min, max; /* of the address; equal if any will do */
};

static const struct field fields[] = {
    {COFF_RELWORD, .bits = 16},
    {COFF_PARTLS7, .bits = 7, .displaced = true},
    {COFF_PARTMS9, .bits = 9, .dropped = 7, .displaced = true},
    {COFF_RELLONG, .bits = 32},
    {COFF_RELBYTE, .bits = 8, .min = 0, .max = UINT8_MAX},
    {COFF_REL13, .bits = 13, .min = -4096, .max = 4095},
};

static const struct field *field_of(enum coff_relocation_type type) {
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    if (fields[i].type == type)
      return &fields[i];
  return NULL;
}

unsigned coff_relocation_words(enum coff_relocation_type type) {
  const struct field *field = field_of(type);
  return !field ? 0 : field->bits > ISA_WORD_BITS ? 2 : 1;
}

bool coff_relocate(enum coff_relocation_type type, uint16_t *words, int32_t address) {
  const struct field *field = field_of(type);
  unsigned mask = (1U << MIN(field->bits, ISA_WORD_BITS)) - 1;
  words[0] = (words[0] & ~mask) | ((uint16_t)address >> field->dropped & mask);
  if (field->bits > ISA_WORD_BITS)
    words[1] = (uint32_t)address >> ISA_WORD_BITS;
  return field->min == field->max ||
         ((int16_t)address >= field->min && (int16_t)address <= field->max);
}

int32_t coff_stored_addend(enum coff_relocation_type type, const uint16_t *words,
                           uint16_t displacement) {
  const struct field *field = field_of(type);
  if (field->displaced)
    return displacement;
  if (field->bits > ISA_WORD_BITS)
    return (int32_t)((uint32_t)words[1] << ISA_WORD_BITS | words[0]);
  int32_t size = 1 << field->bits, addend = words[0] % size;
  if (displacement && displacement % size == addend)
    return displacement;
  return addend >= size / 2 ? addend - size : addend;
}

/* A short field holds only the low bits of its addend, so we repeat the whole in the entry. */
uint16_t coff_store_addend(enum coff_relocation_type type, uint16_t *words, int32_t addend) {
  const struct field *field = field_of(type);
  coff_relocate(type, words, field->dropped ? 0 : addend); /* TI leaves a page field zero */
  return field->bits < ISA_WORD_BITS ? addend : 0;
}
