/* Instructions to words and back. A format's layout says where its operands lie; all other bits of
 * the first word are the opcode's.
 *
 * The low byte of a memory instruction is 0ddddddd (direct: an offset in the data page) or 1uuuNrrr
 * (indirect: an update, then whether rrr becomes the ARP). */
#include "c2xx/isa.h"

enum {
  ADDRESS_MASK = 0xFF,
  INDIRECT_BIT = 0x80,
  SETS_ARP_BIT = 0x08,
  CONDITION_MASK = 0x3FF,
};

static const struct isa_field update_field = {4, 3}, next_arp_field = {0, 3};
static const struct isa_field offset_field = {0, ISA_PAGE_BITS};

const struct isa_layout isa_layouts[ISA_FORMAT_COUNT] = {
    [ISA_FORMAT_NONE] = {.syntax = ""},
    [ISA_FORMAT_MEM] = {"mn", .has_address = true},
    [ISA_FORMAT_MEM_SHIFT] = {"msn", .has_address = true, .shift = {8, 4}},
    [ISA_FORMAT_MEM_SHIFT3] = {"msn", .has_address = true, .shift = {8, 3}},
    [ISA_FORMAT_MEM_16] = {"mxn", .has_address = true},
    [ISA_FORMAT_MEM_BIT] = {"mbn", .has_address = true, .shift = {8, 4}},
    [ISA_FORMAT_MEM_LONG] = {"m#n", .has_address = true},
    [ISA_FORMAT_MEM_PORT] = {"mkn", .has_address = true},
    [ISA_FORMAT_LONG_MEM] = {"#mn", .has_address = true},
    [ISA_FORMAT_PMA_MEM] = {"kmn", .has_address = true},
    [ISA_FORMAT_AR_MEM] = {"rmn", .has_address = true, .ar = {8, 3}},
    [ISA_FORMAT_STATUS_MEM] = {"tmn", .has_address = true},
    [ISA_FORMAT_INDIRECT] = {"in", .has_address = true, .only_indirect = true},
    [ISA_FORMAT_IMM8] = {"#", .constant = {0, 8}},
    [ISA_FORMAT_IMM9] = {"#", .constant = {0, 9}},
    [ISA_FORMAT_IMM13] = {"#", .constant = {0, 13}},
    [ISA_FORMAT_MODE] = {"k", .constant = {0, 2}},
    [ISA_FORMAT_VECTOR] = {"k", .constant = {0, 5}},
    [ISA_FORMAT_AR_IMM8] = {"r#", .ar = {8, 3}, .constant = {0, 8}},
    [ISA_FORMAT_AR_LONG] = {"r#", .ar = {0, 3}},
    [ISA_FORMAT_LONG_SHIFT] = {"#s", .shift = {0, 4}},
    [ISA_FORMAT_LONG_16] = {.syntax = "#x"},
    [ISA_FORMAT_STATUS_BIT] = {.syntax = "f"},
    [ISA_FORMAT_BRANCH] = {"kin", .has_address = true, .only_indirect = true},
    [ISA_FORMAT_BRANCH_IF] = {"kc", .has_condition = true},
    [ISA_FORMAT_CONDITION] = {"c", .has_condition = true},
};

const struct isa_condition_name isa_conditions[] = {
#define CONDITION(name, group)                                                                     \
  { #name, ISA_COND_##name, ISA_COND_GROUP_##group }
    CONDITION(EQ, ACC),   CONDITION(NEQ, ACC),
    CONDITION(LT, ACC),   CONDITION(GT, ACC),
    CONDITION(LEQ, ACC),  CONDITION(GEQ, ACC),
    CONDITION(C, C),      CONDITION(NC, C),
    CONDITION(OV, OV),    CONDITION(NOV, OV),
    CONDITION(TC, TEST),  CONDITION(NTC, TEST),
    CONDITION(BIO, TEST), {0},
#undef CONDITION
};

static unsigned field_put(struct isa_field field, unsigned value) {
  return (value & ((1U << field.bits) - 1)) << field.position;
}

static unsigned field_get(struct isa_field field, unsigned word) {
  return word >> field.position & ((1U << field.bits) - 1);
}

static unsigned encode_address(const struct isa_instruction *instruction) {
  if (!instruction->indirect && !isa_layout_of(instruction->op)->only_indirect)
    return field_put(offset_field, instruction->offset);
  return INDIRECT_BIT | field_put(update_field, instruction->update) |
         (instruction->sets_arp ? SETS_ARP_BIT | field_put(next_arp_field, instruction->next_arp)
                                : 0);
}

unsigned isa_encode(const struct isa_instruction *instruction, uint16_t words[ISA_MAX_WORDS]) {
  const struct isa_form *form = &isa_forms[instruction->op];
  const struct isa_layout *layout = &isa_layouts[form->format];
  words[0] = form->opcode | field_put(layout->ar, instruction->ar) |
             field_put(layout->shift, instruction->shift) |
             field_put(layout->constant, instruction->constant);
  if (layout->has_address)
    words[0] |= encode_address(instruction);
  if (layout->has_condition)
    words[0] |= (instruction->condition ^ ISA_COND_GROUP_TEST) & CONDITION_MASK;
  if (form->words > 1)
    words[1] = (uint16_t)instruction->constant;
  return form->words;
}

static unsigned operand_mask(const struct isa_layout *layout) {
  return field_put(layout->ar, ~0U) | field_put(layout->shift, ~0U) |
         field_put(layout->constant, ~0U) | (layout->has_address ? ADDRESS_MASK : 0) |
         (layout->has_condition ? CONDITION_MASK : 0);
}

static bool decode_address(unsigned word, struct isa_instruction *instruction) {
  if (!(word & INDIRECT_BIT)) {
    instruction->offset = field_get(offset_field, word);
    return !isa_layout_of(instruction->op)->only_indirect;
  }
  instruction->indirect = true;
  instruction->update = field_get(update_field, word);
  instruction->sets_arp = word & SETS_ARP_BIT;
  instruction->next_arp = instruction->sets_arp ? field_get(next_arp_field, word) : 0;
  return isa_update_name(instruction->update);
}

static bool decode_condition(unsigned word, struct isa_instruction *instruction) {
  unsigned unexplained = (word ^ ISA_COND_GROUP_TEST) & CONDITION_MASK;
  instruction->condition = unexplained;
  for (const struct isa_condition_name *single = isa_conditions; single->name; single++)
    if ((instruction->condition & single->group) == single->value)
      unexplained &= ~single->group;
  return !unexplained;
}

static bool decode_operands(unsigned first, unsigned second, struct isa_instruction *instruction) {
  const struct isa_form *form = &isa_forms[instruction->op];
  const struct isa_layout *layout = &isa_layouts[form->format];
  instruction->ar = field_get(layout->ar, first);
  instruction->shift = field_get(layout->shift, first);
  instruction->constant = form->words > 1 ? second : field_get(layout->constant, first);
  if (form->format == ISA_FORMAT_IMM13 && instruction->constant >> (layout->constant.bits - 1))
    instruction->constant -= 1 << layout->constant.bits;
  return (!layout->has_address || decode_address(first, instruction)) &&
         (!layout->has_condition || decode_condition(first, instruction));
}

unsigned isa_decode(uint16_t first, uint16_t second, struct isa_instruction *instruction) {
  for (enum isa_op op = 0; op < ISA_OP_COUNT; op++) {
    if ((first & ~operand_mask(isa_layout_of(op))) == isa_forms[op].opcode) {
      *instruction = (struct isa_instruction){.op = op};
      return decode_operands(first, second, instruction) ? isa_forms[op].words : 0;
    }
  }
  return 0;
}
