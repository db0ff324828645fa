/* An instruction's operands: scanned once, then matched against the syntax of each spelling.
 * Matching looks at their kinds alone, where it can; instruction.c checks their values. */
#include "instruction.h"

/* The update mode after a star. Blanks may follow the star, unless a comment does. */
static enum isa_update scan_update(struct assembler *as) {
  const char *mode = skip_blanks(++as->at);
  for (enum isa_update update = ISA_UPDATE_COUNT - 1; update > ISA_UPDATE_NONE; update--) {
    const char *name = isa_update_name(update);
    size_t length = name ? strlen(++name) : 0;
    if (name && !g_ascii_strncasecmp(mode, name, length) &&
        (mode == as->at || strchr(",;", *skip_blanks(mode + length)))) {
      as->at = mode + length;
      return update;
    }
  }
  return ISA_UPDATE_NONE;
}

/* CMPR's modes have the names of conditions. */
static bool scan_comparison(struct assembler *as, struct operand *operand) {
  static const char *const names[] = {"EQ", "LT", "GT", "NEQ"};
  struct span name = as_name_at(as->at);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    if (as_span_is(name, names[i])) {
      operand->value.number = (int32_t)i;
      as->at += name.length;
      return true;
    }
  }
  return false;
}

static struct operand scan_operand(struct assembler *as, enum isa_op op, bool is_name) {
  struct operand operand = {OPERAND_PLAIN, .at = skip_blanks(as->at)};
  if (as_at_operand_end(as)) {
    operand.kind = OPERAND_EMPTY;
  } else if (*as->at == '*') {
    operand.kind = OPERAND_INDIRECT;
    operand.update = scan_update(as);
  } else if (is_name && is_name_start(*as->at)) {
    operand.kind = OPERAND_NAME;
    operand.name = as_expect_name(as);
  } else if (op != ISA_CMPR || !scan_comparison(as, &operand)) {
    if (as_accept(as, '#'))
      operand.kind = OPERAND_IMMEDIATE;
    else
      as_accept(as, '@'); /* later assemblers mark a direct operand so */
    operand.value = as_expression(as);
  }
  return operand;
}

/* Conditions and status bits are not symbols, so a program may have a `C` of its own. */
void as_scan_operands(struct assembler *as, const GArray *spellings, struct operands *operands) {
  const struct spelling *first = &g_array_index(spellings, struct spelling, 0);
  size_t first_name = strpbrk(first->syntax, "cf") ? strcspn(first->syntax, "cf") : MAX_OPERANDS;
  operands->count = 0;
  if (*first->syntax && !as_at_end(as)) {
    do {
      operands->items[operands->count] = scan_operand(as, first->op, operands->count >= first_name);
    } while (++operands->count < MAX_OPERANDS && as_accept(as, ','));
  }
  as_expect_end(as);
}

static bool is_number(const struct operand *operand) {
  return (operand->kind == OPERAND_PLAIN || operand->kind == OPERAND_IMMEDIATE) &&
         !operand->value.is_register;
}

static bool is_number_equal(const struct operand *operand, int32_t number) {
  return is_number(operand) && !is_address(operand->value) && operand->value.number == number;
}

/* A next ARP may be a bare number only if no operand before it was left out. */
static bool is_next_arp(const struct operand *operand, const struct roles *roles) {
  bool is_in_place = roles->memory && (roles->shift || !strchr(roles->spelling->syntax, 's'));
  return operand->kind == OPERAND_PLAIN &&
         (!roles->memory || roles->memory->kind == OPERAND_INDIRECT) &&
         (is_in_place || operand->value.is_register || operand->value.unknown);
}

/* Whether the operand can be what the letter of the syntax stands for. */
static bool plays(char letter, const struct operand *operand, const struct roles *roles) {
  enum isa_op op = roles->spelling->op;
  switch (letter) {
  case 'm':
    return operand->kind == OPERAND_INDIRECT ||
           (operand->kind == OPERAND_PLAIN && is_number(operand));
  case 'i':
    return operand->kind == OPERAND_INDIRECT;
  case 'n':
    return is_next_arp(operand, roles);
  case 'p':
  case 'r':
    return operand->kind == OPERAND_PLAIN || (letter == 'p' && operand->kind == OPERAND_IMMEDIATE);
  case '#':
    return operand->kind == OPERAND_IMMEDIATE;
  case 'k':
  case 'b':
    return is_number(operand);
  case 's': /* a shift of 16 is another form, but for stores, which have none */
    return operand->kind == OPERAND_EMPTY ||
           (is_number(operand) && (!is_number_equal(operand, ISA_WORD_BITS) ||
                                   isa_forms[op].format == ISA_FORMAT_MEM_SHIFT3));
  case 'x':
    return is_number_equal(operand, ISA_WORD_BITS);
  case 't':
    return is_number_equal(operand, op == ISA_LST1 || op == ISA_SST1);
  case 'f':
    return operand->kind == OPERAND_NAME && as_span_is(operand->name, isa_status_bit_name(op));
  default:
    return operand->kind == OPERAND_NAME;
  }
}

static void assign(char letter, const struct operand *operand, struct roles *roles) {
  if (strchr("mi", letter))
    roles->memory = operand;
  else if (strchr("np", letter))
    roles->next_arp = operand;
  else if (strchr("#k", letter))
    roles->constant = operand;
  else if (strchr("sb", letter))
    roles->shift = operand;
  else if (letter == 'r')
    roles->ar = operand;
  else if (letter == 'c' && !roles->condition_count++)
    roles->conditions = operand;
}

bool as_match(const struct spelling *spelling, const struct operands *operands,
              struct roles *roles) {
  const struct operand *next = operands->items, *end = next + operands->count;
  *roles = (struct roles){.spelling = spelling};
  for (const char *letter = spelling->syntax; *letter; letter++) {
    const struct operand *first = next;
    while (next < end && (next == first || *letter == 'c') && plays(*letter, next, roles))
      assign(*letter, next++, roles);
    if (next == first && !strchr("ins", *letter))
      return false;
  }
  return next == end;
}
