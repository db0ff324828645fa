/* Reading, converting and writing the program's objects. */
#include "debug/values.h"

#include <math.h>
#include <string.h>

void scope_fail(struct scope *scope, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!scope->error)
    scope->error = arena_own(scope->arena, g_strdup_vprintf(format, arguments), g_free);
  va_end(arguments);
}

static uint64_t low_bits(unsigned count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static int64_t extend(uint64_t integer, unsigned bits, bool is_signed) {
  integer &= low_bits(bits);
  return (int64_t)(is_signed && integer > low_bits(bits) / 2 ? integer | ~low_bits(bits) : integer);
}

struct value value_of_integer(const struct type *type, int64_t integer) {
  unsigned bits = type->is_octet ? CHAR_BIT : type->size_words * ISA_WORD_BITS;
  return (struct value){.type = type, .integer = extend(integer, bits, type->is_signed)};
}

struct value value_of_bits(const struct type *type, uint64_t bits) {
  if (type->kind != TYPE_FLOAT)
    return value_of_integer(type, (int64_t)bits);
  float real;
  memcpy(&real, &(uint32_t){bits}, sizeof real);
  return (struct value){.type = type, .real = real};
}

static uint64_t bits_of(struct value value) {
  uint32_t bits;
  memcpy(&bits, &(float){(float)value.real}, sizeof bits);
  return value.type->kind == TYPE_FLOAT ? bits : (uint64_t)value.integer;
}

struct value value_at(const struct type *type, enum space space, uint16_t address) {
  return (struct value){
      .type = type, .storage = STORAGE_MEMORY, .space = space, .address = address};
}

static unsigned words_holding(struct value value) {
  return value.bit_count ? (value.bit_offset + value.bit_count + ISA_WORD_BITS - 1) / ISA_WORD_BITS
                         : value.type->size_words;
}

struct value value_optimized_out(const struct type *type) {
  return (struct value){.type = type, .storage = STORAGE_SCATTERED};
}

struct value value_part(struct value whole, const struct type *type, unsigned offset_words) {
  if (whole.storage != STORAGE_SCATTERED)
    return value_at(type, whole.space, whole.address + offset_words);
  struct value part = value_optimized_out(type);
  if (whole.words && (uint64_t)offset_words + type->size_words <= whole.type->size_words)
    part.words = whole.words + offset_words;
  return part;
}

struct word_home value_word(struct value value, unsigned index) {
  if (value.storage != STORAGE_SCATTERED)
    return (struct word_home){true, value.space, value.address + index};
  return value.words && index < value.type->size_words ? value.words[index] : (struct word_home){0};
}

bool value_exists(struct value value) {
  if (value.storage != STORAGE_SCATTERED)
    return true;
  unsigned left = 0, words = words_holding(value);
  for (unsigned i = 0; i < words; i++)
    left += value_word(value, i).exists;
  return type_is_scalar(value.type) ? left == words : left > 0;
}

static uint64_t read_words(struct scope *scope, struct value value) {
  uint64_t bits = 0;
  for (unsigned i = words_holding(value); i-- > 0;) {
    struct word_home word = value_word(value, i);
    if (!word.exists)
      scope_fail(scope, "the value has been optimized out");
    else if (!bus_region(&scope->machine->bus, word.space, word.address)->window ||
             (word.space == SPACE_DATA && board_is_gap(scope->board, word.address)))
      scope_fail(scope, "cannot access memory at address 0x%04x", word.address);
    else
      bits = bits << ISA_WORD_BITS | bus_peek(scope->machine, word.space, word.address);
  }
  return bits;
}

/* A pointer that comes from an object remembers the object's space. */
static struct value pointer_to(struct scope *scope, struct value object,
                               const struct type *target) {
  if (object.storage != STORAGE_MEMORY)
    scope_fail(scope, "this value has no address");
  struct value pointer =
      value_of_integer(type_derived(scope->arena, TYPE_POINTER, target, 0), object.address);
  pointer.points_into_program = object.space == SPACE_PROGRAM;
  return pointer;
}

struct value value_address(struct scope *scope, struct value value) {
  if (value.bit_count)
    scope_fail(scope, "a bit-field has no address");
  return pointer_to(scope, value, value.type);
}

struct value value_fetch(struct scope *scope, struct value value) {
  const struct type *type = value.type;
  if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
    return pointer_to(scope, value, type->kind == TYPE_ARRAY ? type->target : type);
  if (!type_is_scalar(type)) {
    scope_fail(scope, "a value of type %s is not a number", type->name);
    return value_of_integer(&type_int, 0);
  }
  if (value.storage == STORAGE_NONE)
    return value;
  uint64_t bits = value.storage == STORAGE_REGISTER ? register_read(scope->machine, value.address)
                                                    : read_words(scope, value);
  return value_of_bits(type, value.bit_count ? (uint64_t)extend(bits >> value.bit_offset,
                                                                value.bit_count, type->is_signed)
                                             : bits);
}

struct value value_convert(struct scope *scope, struct value value, const struct type *type) {
  value = value_fetch(scope, value);
  bool from_float = value.type->kind == TYPE_FLOAT;
  if (!type_is_scalar(type)) {
    scope_fail(scope, "cannot convert to %s", type_spelling(scope->arena, type, ""));
    return value;
  }
  if (type->kind == TYPE_FLOAT)
    return (struct value){.type = type, .real = from_float ? value.real : (double)value.integer};
  bool fits = fabs(value.real) < (double)INT64_MAX;
  struct value result = value_of_integer(type, !from_float ? value.integer
                                               : fits      ? (int64_t)value.real
                                                           : 0);
  result.points_into_program = value.points_into_program;
  return result;
}

static void write_word(struct scope *scope, enum space space, uint16_t address, uint16_t word) {
  if (space != SPACE_DATA)
    bus_poke(scope->machine, space, address, word);
  else if (!board_force_register(scope->board, address, word))
    machine_set_variable(scope->machine, address, word);
  else if (bus_peek(scope->machine, space, address) != word)
    scope_fail(scope, "the register at 0x%04x only shows the state of its peripheral", address);
}

uint64_t value_bits(struct scope *scope, struct value value) {
  return bits_of(value_fetch(scope, value));
}

void value_assign(struct scope *scope, struct value to, struct value from) {
  uint64_t bits = bits_of(value_convert(scope, from, to.type));
  if (to.storage == STORAGE_NONE)
    scope_fail(scope, "the left side of = is not an object");
  bool has_words = to.storage == STORAGE_MEMORY || to.storage == STORAGE_SCATTERED;
  if (has_words && !scope->error) {
    uint64_t old = read_words(scope, to),
             mask = to.bit_count ? low_bits(to.bit_count) << to.bit_offset : UINT64_MAX;
    bits = (old & ~mask) | (bits << to.bit_offset & mask);
  }
  if (scope->error)
    return;
  if (to.storage == STORAGE_REGISTER)
    register_write(scope->machine, to.address, bits);
  for (unsigned i = 0; has_words && i < words_holding(to); i++, bits >>= ISA_WORD_BITS)
    write_word(scope, value_word(to, i).space, value_word(to, i).address, bits);
}

struct value value_member(struct scope *scope, struct value record,
                          const struct coff_symbol *member) {
  unsigned offset_bits = member->value;
  struct value value =
      value_part(record, type_of_symbol(scope->arena, member), offset_bits / ISA_WORD_BITS);
  if (member->storage_class == COFF_CLASS_BIT_FIELD && type_is_scalar(value.type)) {
    value.bit_offset = offset_bits % ISA_WORD_BITS;
    value.bit_count = MIN(member->size_bits, 64 - value.bit_offset);
  }
  return value;
}

bool value_child(struct scope *scope, struct value parent, unsigned index, const char **name,
                 struct value *child) {
  const struct type *type = parent.type;
  const struct coff_symbol *member =
      type->kind == TYPE_RECORD ? type_member(scope->machine->program, type, index) : NULL;
  bool is_element = type->kind == TYPE_ARRAY && index < type->count;
  *name = member ? program_c_name(member->name) : NULL;
  if (member)
    *child = value_member(scope, parent, member);
  else if (is_element)
    *child = value_part(parent, type->target, index * type->target->size_words);
  return member || is_element;
}

/* As in GDB, a plain number may stand for the address of an int. */
struct value value_pointed_to(struct scope *scope, struct value pointer) {
  pointer = value_fetch(scope, pointer);
  const struct type *target = pointer.type->kind == TYPE_POINTER ? pointer.type->target : &type_int;
  if (pointer.type->kind == TYPE_FLOAT)
    scope_fail(scope, "a float is not an address");
  bool in_program = pointer.points_into_program || target->kind == TYPE_FUNCTION;
  return value_at(target, in_program ? SPACE_PROGRAM : SPACE_DATA, pointer.integer);
}

bool value_is_true(struct scope *scope, struct value value) {
  value = value_fetch(scope, value);
  return value.integer != 0 || value.real != 0;
}
