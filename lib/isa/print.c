/* Operands as text. The syntax of the instruction's layout lists them. */
#include "c2xx/isa.h"

#include <stdio.h>

struct printer {
  const struct isa_instruction *instruction;
  const char *offset_text, *constant_text;
  char *out;
  size_t size_bytes, length;
};

const char *isa_update_name(enum isa_update update) {
  static const char *const names[ISA_UPDATE_COUNT] = {"*",     "*-",  "*+",  NULL,
                                                      "*BR0-", "*0-", "*0+", "*BR0+"};
  return names[update];
}

const char *isa_status_bit_name(enum isa_op op) {
  static const char *const names[] = {"INTM", "OVM", "CNF", "SXM", NULL, "TC", "XF", "C"};
  return names[(isa_forms[op].opcode - isa_forms[ISA_CLRC_INTM].opcode) / 2];
}

static void put_char(struct printer *printer, char c) {
  if (++printer->length < printer->size_bytes)
    printer->out[printer->length - 1] = c;
}

static void put_text(struct printer *printer, const char *text) {
  while (*text)
    put_char(printer, *text++);
}

static void put_number(struct printer *printer, const char *prefix, int value, bool in_hex) {
  char digits[sizeof "-2147483648"];
  snprintf(digits, sizeof digits, in_hex ? "%02Xh" : "%d", value);
  put_text(printer, prefix);
  put_text(printer, *digits >= 'A' ? "0" : "");
  put_text(printer, digits);
}

static void put_memory(struct printer *printer) {
  const struct isa_instruction *instruction = printer->instruction;
  if (instruction->indirect || isa_layout_of(instruction->op)->only_indirect)
    put_text(printer, isa_update_name(instruction->update));
  else if (printer->offset_text)
    put_text(printer, printer->offset_text);
  else
    put_number(printer, "", instruction->offset, true);
}

/* Addresses and masks read best in hexadecimal, counts in decimal. */
static void put_constant(struct printer *printer) {
  const struct isa_instruction *instruction = printer->instruction;
  if (printer->constant_text)
    put_text(printer, printer->constant_text);
  else if (isa_forms[instruction->op].words > 1 || instruction->op == ISA_LDP_IMM)
    put_number(printer, "", (uint16_t)instruction->constant, true);
  else
    put_number(printer, "", instruction->constant, false);
}

static void put_conditions(struct printer *printer) {
  const char *separator = "";
  for (const struct isa_condition_name *single = isa_conditions; single->name; single++) {
    if ((printer->instruction->condition & single->group) == single->value) {
      put_text(printer, separator);
      put_text(printer, single->name);
      separator = ",";
    }
  }
  if (!*separator)
    put_text(printer, "UNC");
}

static bool is_left_out(const struct isa_instruction *instruction, char letter) {
  bool is_plain_jump =
      (instruction->op == ISA_B || instruction->op == ISA_CALL) && !instruction->update;
  return !instruction->sets_arp && (letter == 'n' || (letter == 's' && !instruction->shift) ||
                                    (letter == 'i' && is_plain_jump));
}

static void put_operand(struct printer *printer, char letter) {
  const struct isa_instruction *instruction = printer->instruction;
  switch (letter) {
  case 'm':
  case 'i':
    put_memory(printer);
    break;
  case 'n':
  case 'r':
    put_number(printer, "AR", letter == 'n' ? instruction->next_arp : instruction->ar, false);
    break;
  case 's':
  case 'b':
  case 'x':
    put_number(printer, "", letter == 'x' ? ISA_WORD_BITS : instruction->shift, false);
    break;
  case '#':
  case 'k':
    put_text(printer, letter == '#' ? "#" : "");
    put_constant(printer);
    break;
  case 'c':
    put_conditions(printer);
    break;
  case 't':
    put_number(printer, "#", instruction->op == ISA_LST1 || instruction->op == ISA_SST1, false);
    break;
  default:
    put_text(printer, isa_status_bit_name(instruction->op));
  }
}

size_t isa_print_operands(const struct isa_instruction *instruction, const char *offset_text,
                          const char *constant_text, char *out, size_t size_bytes) {
  struct printer printer = {instruction, offset_text, constant_text, out, size_bytes, 0};
  for (const char *letter = isa_layout_of(instruction->op)->syntax; *letter; letter++) {
    if (!is_left_out(instruction, *letter)) {
      put_text(&printer, printer.length ? "," : "");
      put_operand(&printer, *letter);
    }
  }
  if (size_bytes)
    out[printer.length < size_bytes ? printer.length : size_bytes - 1] = '\0';
  return printer.length;
}
