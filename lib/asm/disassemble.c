/* One instruction as text that assembles to the same words. */
#include "c2xx/asm.h"

/* The assembler would shorten a small constant, but not under the C2x's mnemonic. */
static const char *mnemonic_of(const struct isa_instruction *instruction) {
  static const char *const always_long[ISA_OP_COUNT] = {
      [ISA_ADD_LONG] = "ADLK", [ISA_SUB_LONG] = "SBLK", [ISA_LAR_LONG] = "LRLK"};
  bool is_small = instruction->constant <= UINT8_MAX && !instruction->shift;
  return is_small && always_long[instruction->op] ? always_long[instruction->op]
                                                  : isa_forms[instruction->op].mnemonic;
}

/* The page on which the second word is certainly an address, or -1. */
static int page_of_constant(enum isa_op op) {
  if (isa_forms[op].timing == ISA_TIMING_BRANCH || isa_forms[op].timing == ISA_TIMING_MAC ||
      op == ISA_BLPD)
    return COFF_PAGE_PROGRAM;
  if (isa_forms[op].format == ISA_FORMAT_MEM_PORT)
    return COFF_PAGE_IO;
  return op == ISA_BLDD_FROM || op == ISA_BLDD_TO || op == ISA_LAR_LONG ? COFF_PAGE_DATA : -1;
}

unsigned asm_decode(const uint16_t *words, size_t count, struct isa_instruction *instruction) {
  unsigned length = isa_decode(words[0], count > 1 ? words[1] : 0, instruction);
  uint16_t again[ISA_MAX_WORDS];
  /* The chip ignores the ARP field of an operand that sets none, but no text could say it. */
  return length && length <= count && isa_encode(instruction, again) && again[0] == words[0]
             ? length
             : 0;
}

void asm_print(GString *out, const struct isa_instruction *instruction, const char *offset_text,
               const char *constant_text) {
  size_t length = isa_print_operands(instruction, offset_text, constant_text, NULL, 0);
  g_string_append_printf(out, length ? "%-5s " : "%s",
                         constant_text ? isa_forms[instruction->op].mnemonic
                                       : mnemonic_of(instruction));
  g_string_set_size(out, out->len + length);
  isa_print_operands(instruction, offset_text, constant_text, out->str + out->len - length,
                     length + 1);
}

unsigned asm_disassemble(GString *out, const uint16_t *words, size_t count,
                         const struct asm_namer *namer) {
  struct isa_instruction instruction;
  unsigned length = asm_decode(words, count, &instruction);
  if (!length) {
    g_string_append_printf(out, ".word 0%04Xh", words[0]);
    return 1;
  }
  int page = page_of_constant(instruction.op);
  asm_print(out, &instruction, NULL,
            namer && page >= 0 ? namer->name(namer->context, page, instruction.constant) : NULL);
  return length;
}
