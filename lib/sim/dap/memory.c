/* Memory and disassembly.
 *
 * A reference is the address of a word, with "program:" or "io:" before it for those spaces; that
 * of an instruction needs none. The protocol's offsets and counts are bytes, two to a word, the low
 * one first. */
#include "dap/dap.h"

#include "c2xx/number.h"

#include <string.h>

enum { SPACE_BYTES = ISA_SPACE_WORDS * ISA_WORD_BYTES, MAX_INSTRUCTIONS = 4096 };

json_t *memory_reference(enum space space, uint16_t address) {
  return space == SPACE_DATA ? json_sprintf("0x%04x", address)
                             : json_sprintf("%s:0x%04x", space_name(space), address);
}

/* The result counts bytes from the start of the space, and may lie outside it. */
static int64_t take_position(struct adapter *a, const json_t *arguments, enum space *space) {
  const char *text = text_argument(arguments, "memoryReference");
  int64_t address = 0;
  *space = SPACE_DATA;
  for (enum space it = 0; it < SPACE_COUNT; it++)
    if (g_str_has_prefix(text, space_name(it)) && text[strlen(space_name(it))] == ':') {
      text += strlen(space_name(it)) + 1;
      *space = it;
    }
  if (!number_parse(text, 0, UINT16_MAX, &address))
    adapter_fail(a, "a memory reference is an address, such as 0x0300 or program:0x0044");
  return address * ISA_WORD_BYTES + integer_argument(arguments, "offset", 0);
}

static bool exists(const struct adapter *a, enum space space, int64_t position) {
  uint16_t address = position / ISA_WORD_BYTES;
  return position >= 0 && position < SPACE_BYTES &&
         bus_region(&debugger_machine(a->debugger)->bus, space, address)->window &&
         !(space == SPACE_DATA && board_is_gap(a->debugger->session->board, address));
}

json_t *handle_read_memory(struct adapter *adapter, const json_t *arguments) {
  enum space space;
  int64_t start = take_position(adapter, arguments, &space), at = start;
  int64_t end = start + CLAMP(integer_argument(arguments, "count", 0), 0, SPACE_BYTES);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (; at < end && exists(adapter, space, at); at++) {
    uint16_t word = bus_peek(debugger_machine(adapter->debugger), space, at / ISA_WORD_BYTES);
    g_byte_array_append(bytes, &(uint8_t){word >> at % ISA_WORD_BYTES * CHAR_BIT}, 1);
  }
  int unreadable = 0;
  for (; at < end && !exists(adapter, space, at); at++)
    unreadable++;
  g_autofree char *data = g_base64_encode(bytes->data, bytes->len);
  return json_pack("{so ss si}", "address", memory_reference(SPACE_DATA, start / ISA_WORD_BYTES),
                   "data", data, "unreadableBytes", unreadable);
}

json_t *handle_write_memory(struct adapter *adapter, const json_t *arguments) {
  struct machine *m = debugger_machine(adapter->debugger);
  enum space space;
  int64_t start = take_position(adapter, arguments, &space);
  size_t count = 0;
  g_autofree uint8_t *bytes = g_base64_decode(text_argument(arguments, "data"), &count);
  int64_t end = start + (int64_t)count;
  for (int64_t at = start; at < end && !adapter->error; at++)
    if (!exists(adapter, space, at))
      adapter_fail(adapter, "there is no memory at address 0x%04x",
                   (uint16_t)(at / ISA_WORD_BYTES));
  for (int64_t at = start; at < end && !adapter->error;) {
    uint16_t address = at / ISA_WORD_BYTES, word = bus_peek(m, space, address);
    for (; at < end && at / ISA_WORD_BYTES == address; at++) {
      unsigned shift = at % ISA_WORD_BYTES * CHAR_BIT;
      word = (word & ~(UINT8_MAX << shift)) | bytes[at - start] << shift;
    }
    bus_poke(m, space, address, word);
  }
  return json_pack("{sI}", "bytesWritten", (json_int_t)count);
}

/* Where instructions start, if one does at `anchor` and at each function. */
static GArray *sweep(struct machine *m, uint16_t anchor, int64_t *anchor_index) {
  GArray *starts = g_array_new(false, false, sizeof(uint16_t));
  int decoded = -1; /* most of memory is blank, and need not be decoded again */
  bool is_long = false;
  for (unsigned address = 0; address < ISA_SPACE_WORDS;) {
    uint16_t next = address + 1, word = *bus_cell(&m->bus, SPACE_PROGRAM, address);
    if (word != decoded)
      is_long = isa_decode(word, 0, &(struct isa_instruction){0}) > 1;
    decoded = word;
    if (address == anchor)
      *anchor_index = starts->len;
    g_array_append_val(starts, (uint16_t){address});
    address +=
        1 + (is_long && next != anchor && program_function_at(m->program, next)->address != next);
  }
  return starts;
}

static json_t *instruction_entry(struct adapter *a, uint16_t address) {
  struct machine *m = debugger_machine(a->debugger);
  const struct extent *function = program_function_at(m->program, address);
  g_autoptr(GString) text = g_string_new(NULL), words = g_string_new(NULL);
  unsigned length = machine_disassemble(m, address, text);
  for (unsigned i = 0; i < length; i++)
    g_string_append_printf(words, "%s%04x", i ? " " : "",
                           *bus_cell(&m->bus, SPACE_PROGRAM, address + i));
  json_t *entry = json_pack("{so ss so}", "address", memory_reference(SPACE_DATA, address),
                            "instructionBytes", words->str, "instruction", json_text(text->str));
  if (function->section && function->address == address)
    json_object_set_new(entry, "symbol", json_text(function->name));
  stack_add_location(a, entry, "location", program_line_in(function, address));
  return entry;
}

/* The protocol wants exactly as many as it has asked for, even beyond the ends of memory. */
json_t *handle_disassemble(struct adapter *adapter, const json_t *arguments) {
  enum space space;
  uint16_t anchor = take_position(adapter, arguments, &space) / ISA_WORD_BYTES;
  int count = integer_argument(arguments, "instructionCount", -1);
  if (count < 0 || count > MAX_INSTRUCTIONS)
    return adapter_fail(adapter, "`instructionCount` must be from 0 to %d", MAX_INSTRUCTIONS);
  int64_t index = 0;
  g_autoptr(GArray) starts = sweep(debugger_machine(adapter->debugger), anchor, &index);
  json_t *list = json_array();
  for (index += integer_argument(arguments, "instructionOffset", 0); count-- > 0; index++)
    json_array_append_new(list,
                          index >= 0 && index < starts->len
                              ? instruction_entry(adapter, g_array_index(starts, uint16_t, index))
                              : json_pack("{ss ss ss}", "address", "-1", "instruction", "",
                                          "presentationHint", "invalid"));
  return json_pack("{so}", "instructions", list);
}
