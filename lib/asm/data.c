/* The directives that put constants into a section. Between .struct and .endstruct the same ones
 * declare members, and their operand is a count. */
#include "listing.h"
#include "sections.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { LONG_BITS = 32, LONG_WORDS = 2 };

enum element { ELEMENT_BYTE, ELEMENT_WORD, ELEMENT_LONG, ELEMENT_FLOAT, ELEMENT_PACKED };
enum { ELEMENT_MASK = 0xF, WITHIN_PAGE = 0x10 }; /* a variant is an element, and maybe this flag */

static const unsigned element_bits[] = {
    [ELEMENT_BYTE] = ISA_WORD_BITS, [ELEMENT_WORD] = ISA_WORD_BITS, [ELEMENT_LONG] = LONG_BITS,
    [ELEMENT_FLOAT] = LONG_BITS,    [ELEMENT_PACKED] = CHAR_BIT,
};

static int32_t words_for(uint32_t bits) {
  return (int32_t)((bits + ISA_WORD_BITS - 1) / ISA_WORD_BITS);
}

/* The negative range is twice that of a signed field, so that ~8000h is a valid word. */
void as_check_width(struct assembler *as, const char *at, struct value value, unsigned bits) {
  if (!is_address(value) && (value.number >= 1LL << bits || value.number < -(1LL << bits)))
    as_warning(as, at, "%d (0%Xh) does not fit in %u bits, and is cut", value.number,
               (unsigned)value.number, bits);
}

/* Fields fill a word from its top bit down. One that does not fit starts the next word. */
static void open_field(struct section *section, unsigned bits) {
  if (section->field_bits + bits > ISA_WORD_BITS)
    section->field_bits = 0;
}

static void emit_field(struct assembler *as, uint32_t number, unsigned bits) {
  struct section *section = as->pass.section;
  open_field(section, bits);
  if (!section->field_bits)
    as_emit(as, 0);
  if (as->stopped)
    return;
  section->field_bits += bits;
  g_array_index(section->words, uint16_t, section->words->len - 1) |=
      (number & ((1U << bits) - 1)) << (ISA_WORD_BITS - section->field_bits);
}

static void emit_element(struct assembler *as, const char *at, enum element element,
                         struct value value) {
  if (element == ELEMENT_PACKED) {
    as_check_width(as, at, value, CHAR_BIT);
    emit_field(as, as_check_number(as, at, value, "a character", INT32_MIN, INT32_MAX), CHAR_BIT);
  } else if (element == ELEMENT_BYTE) {
    as_check_width(as, at, value, CHAR_BIT);
    as_relocate_next(as, COFF_RELBYTE, value);
    as_emit(as, (uint8_t)value.number);
  } else if (element == ELEMENT_WORD) {
    as_check_width(as, at, value, ISA_WORD_BITS);
    as_relocate_next(as, COFF_RELWORD, value);
    as_emit(as, value.number);
  } else {
    as_relocate_next(as, COFF_RELLONG, value);
    as_emit(as, value.number);
    as_emit(as, (uint32_t)value.number >> ISA_WORD_BITS);
  }
}

/* A decimal constant, rounded once to IEEE single; or an integer expression. Returns its bits. */
static struct value scan_float(struct assembler *as) {
  const char *at = skip_blanks(as->at);
  char *end;
  union {
    float real;
    int32_t bits;
  } number = {strtof(at, &end)};
  bool goes_on = is_name_part(*end) || strspn(skip_blanks(end), "+-*/%<>&|^");
  if (end > at && !g_ascii_isalpha(*at) && !goes_on)
    as->at = end;
  else
    number.real = (float)as_number(as, "a float", INT32_MIN, INT32_MAX);
  if (!isfinite(number.real))
    as_error(as, at, "the constant is too large for a float");
  return (struct value){.number = number.bits};
}

static void scan_elements(struct assembler *as, enum element element) {
  const char *at = skip_blanks(as->at);
  if (element == ELEMENT_FLOAT) {
    emit_element(as, at, element, scan_float(as));
  } else if (*at == '"') {
    g_autofree char *text = as_scan_text(as, "");
    for (const char *c = text; *c; c++)
      emit_element(as, at, element, (struct value){.number = (unsigned char)*c});
  } else {
    emit_element(as, at, element, as_expression(as));
  }
}

static int32_t scan_member_count(struct assembler *as) {
  return as_at_end(as) ? 1 : as_known_number(as, "the count", 0, ISA_SPACE_WORDS);
}

/* .word VALUE, ... and its like */
static void run_elements(struct assembler *as, int variant) {
  enum element element = variant & ELEMENT_MASK;
  struct section *section = as->pass.section;
  if (as->pass.structure) {
    as_add_member(as, words_for(scan_member_count(as) * element_bits[element]), NULL);
    return;
  }
  bool is_first = true;
  section->field_bits = 0;
  do {
    if (variant & WITHIN_PAGE) {
      section->coff->flags |= COFF_BLOCKED;
      if (as_here(as).number % ISA_PAGE_WORDS + LONG_WORDS > ISA_PAGE_WORDS)
        as_emit(as, 0);
    }
    if (is_first)
      as_define_label(as, as->statement.label, as_here(as));
    is_first = false;
    scan_elements(as, element);
  } while (as_optional_operand(as));
  section->field_bits = 0;
}

/* .field VALUE[,BITS]. Of more than 16 bits, the low 16 come first and fill a word. */
static void run_field(struct assembler *as, G_GNUC_UNUSED int variant) {
  if (as->pass.structure) {
    as_add_field_member(as, as_at_end(as) ? ISA_WORD_BITS
                                          : as_known_number(as, "the width", 1, LONG_BITS));
    return;
  }
  const char *at = skip_blanks(as->at);
  struct value value = as_expression(as);
  unsigned bits =
      as_optional_operand(as) ? as_known_number(as, "the width", 1, LONG_BITS) : ISA_WORD_BITS;
  open_field(as->pass.section, bits);
  struct value address = as_here(as);
  address.number -= as->pass.section->field_bits > 0;
  as_define_label(as, as->statement.label, address);
  if (as->pass.section->field_bits)
    as_list_last_word(as);
  if (bits % ISA_WORD_BITS == 0) {
    emit_element(as, at, bits == LONG_BITS ? ELEMENT_LONG : ELEMENT_WORD, value);
    return;
  }
  as_check_width(as, at, value, bits);
  uint32_t number = as_check_number(as, at, value, "part of a word", INT32_MIN, INT32_MAX);
  if (bits > ISA_WORD_BITS)
    as_emit(as, number);
  emit_field(as, bits > ISA_WORD_BITS ? number >> ISA_WORD_BITS : number, bits % ISA_WORD_BITS);
}

/* .space BITS, and .bes BITS, whose label is the last word */
static void run_space(struct assembler *as, int labels_last) {
  int32_t words =
      words_for(as_known_number(as, "the size in bits", 0, ISA_SPACE_WORDS * ISA_WORD_BITS));
  if (as->pass.structure) {
    as_add_member(as, words, NULL);
    return;
  }
  struct value address = as_here(as);
  address.number += labels_last && words ? words - 1 : 0;
  as_define_label(as, as->statement.label, address);
  while (words-- && !as->stopped)
    as_emit(as, 0);
  as_list_value(as, address);
}

const struct directive as_data_directives[] = {
    {".word", run_elements, ELEMENT_WORD, OWNS_LABEL},
    {".int", run_elements, ELEMENT_WORD, OWNS_LABEL},
    {".byte", run_elements, ELEMENT_BYTE, OWNS_LABEL},
    {".string", run_elements, ELEMENT_PACKED, OWNS_LABEL},
    {".long", run_elements, ELEMENT_LONG, OWNS_LABEL},
    {".blong", run_elements, ELEMENT_LONG | WITHIN_PAGE, OWNS_LABEL},
    {".float", run_elements, ELEMENT_FLOAT, OWNS_LABEL},
    {".bfloat", run_elements, ELEMENT_FLOAT | WITHIN_PAGE, OWNS_LABEL},
    {".field", run_field, 0, OWNS_LABEL},
    {".space", run_space, false, OWNS_LABEL},
    {".bes", run_space, true, OWNS_LABEL | NOT_IN_STRUCTURE},
    {0},
};
