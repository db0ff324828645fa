/* Operands as text. Each format has a template, in which a lower-case letter stands for a field. */
#include "c2xx/isa.h"

#include <stdio.h>

/* m: memory operand; n: ",ARn" if it sets the ARP; s: ",shift" unless 0 and last; b: BIT's code;
 * r: ARn; k: constant; i: ",ind" unless it is the default; c: conditions; t: status register;
 * f: status bit */
static const char *const templates[ISA_FORMAT_COUNT] = {
    [ISA_FORMAT_NONE] = "",          [ISA_FORMAT_MEM] = "mn",
    [ISA_FORMAT_MEM_SHIFT] = "msn",  [ISA_FORMAT_MEM_SHIFT3] = "msn",
    [ISA_FORMAT_MEM_16] = "m,16n",   [ISA_FORMAT_MEM_BIT] = "m,bn",
    [ISA_FORMAT_MEM_LONG] = "m,#kn", [ISA_FORMAT_MEM_PORT] = "m,kn",
    [ISA_FORMAT_LONG_MEM] = "#k,mn", [ISA_FORMAT_PMA_MEM] = "k,mn",
    [ISA_FORMAT_AR_MEM] = "r,mn",    [ISA_FORMAT_STATUS_MEM] = "#t,mn",
    [ISA_FORMAT_INDIRECT] = "mn",    [ISA_FORMAT_IMM8] = "#k",
    [ISA_FORMAT_IMM9] = "#k",        [ISA_FORMAT_IMM13] = "#k",
    [ISA_FORMAT_MODE] = "k",         [ISA_FORMAT_VECTOR] = "k",
    [ISA_FORMAT_AR_IMM8] = "r,#k",   [ISA_FORMAT_AR_LONG] = "r,#k",
    [ISA_FORMAT_LONG_SHIFT] = "#ks", [ISA_FORMAT_LONG_16] = "#k,16",
    [ISA_FORMAT_STATUS_BIT] = "f",   [ISA_FORMAT_BRANCH] = "kin",
    [ISA_FORMAT_BRANCH_IF] = "k,c",  [ISA_FORMAT_CONDITION] = "c",
};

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

static void put_branch_update(struct printer *printer) {
  const struct isa_instruction *instruction = printer->instruction;
  if (instruction->op == ISA_BANZ || instruction->sets_arp || instruction->update) {
    put_char(printer, ',');
    put_memory(printer);
  }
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

static void put_field(struct printer *printer, char letter) {
  const struct isa_instruction *instruction = printer->instruction;
  switch (letter) {
  case 'm':
    put_memory(printer);
    break;
  case 'n':
    if (instruction->sets_arp)
      put_number(printer, ",AR", instruction->next_arp, false);
    break;
  case 's':
    if (instruction->shift || instruction->sets_arp)
      put_number(printer, ",", instruction->shift, false);
    break;
  case 'b':
    put_number(printer, "", instruction->shift, false);
    break;
  case 'r':
    put_number(printer, "AR", instruction->ar, false);
    break;
  case 'k':
    put_constant(printer);
    break;
  case 'i':
    put_branch_update(printer);
    break;
  case 'c':
    put_conditions(printer);
    break;
  case 't':
    put_char(printer, instruction->op == ISA_LST1 || instruction->op == ISA_SST1 ? '1' : '0');
    break;
  case 'f':
    put_text(printer, isa_status_bit_name(instruction->op));
    break;
  default:
    put_char(printer, letter);
  }
}

size_t isa_print_operands(const struct isa_instruction *instruction, const char *offset_text,
                          const char *constant_text, char *out, size_t size_bytes) {
  struct printer printer = {instruction, offset_text, constant_text, out, size_bytes, 0};
  for (const char *letter = templates[isa_forms[instruction->op].format]; *letter; letter++)
    put_field(&printer, *letter);
  if (size_bytes)
    out[printer.length < size_bytes ? printer.length : size_bytes - 1] = '\0';
  return printer.length;
}
