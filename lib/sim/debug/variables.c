/* What a name means at a place in the program.
 *
 * The symbols of a function's locals follow its own, bracketed by .bf and .ef, and those of inner
 * blocks by .bb and .eb. Of several statics with one name, that of the current file wins. */
#include "debug/values.h"

#include <string.h>

const char *variable_name(struct arena *arena, const struct coff_symbol *symbol) {
  const char *name = program_c_name(symbol->name);
  return arena_strndup(arena, name, name == symbol->name ? strlen(name) : strcspn(name, "$"));
}

static bool is_argument(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_ARGUMENT ||
         symbol->storage_class == COFF_CLASS_REGISTER_ARGUMENT;
}

static bool is_in_register(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_REGISTER ||
         symbol->storage_class == COFF_CLASS_REGISTER_ARGUMENT;
}

static bool is_local(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_AUTO || symbol->storage_class == COFF_CLASS_REGISTER ||
         (symbol->storage_class == COFF_CLASS_STATIC && coff_symbol_is_address(symbol) &&
          symbol->name[0] == '_');
}

struct block {
  unsigned first_variable, address;
};

static void close_block(GArray *blocks, GPtrArray *found, const struct coff_symbol *end,
                        uint16_t pc) {
  struct block block = g_array_index(blocks, struct block, blocks->len - 1);
  g_array_set_size(blocks, blocks->len - 1);
  if (pc < block.address || pc >= end->value)
    g_ptr_array_set_size(found, (int)block.first_variable);
}

GPtrArray *variables_in(struct scope *scope, bool arguments) {
  const GPtrArray *symbols = scope->machine->program->image->symbols;
  const struct coff_symbol *function = scope->view ? scope->view->function->symbol : NULL;
  GPtrArray *found = arena_ptr_array(scope->arena);
  GArray *blocks = arena_array(scope->arena, sizeof(struct block));
  if (!function || coff_outer_derivation(function->type) != COFF_FUNCTION_OF)
    return found;
  for (unsigned i = function->index + 1; i < symbols->len; i++) {
    struct coff_symbol *symbol = symbols->pdata[i];
    if (g_str_equal(symbol->name, ".ef") ||
        (i == function->index + 1 && !g_str_equal(symbol->name, ".bf")))
      break;
    if (g_str_equal(symbol->name, ".bb"))
      g_array_append_val(blocks, ((struct block){found->len, symbol->value}));
    else if (g_str_equal(symbol->name, ".eb") && blocks->len)
      close_block(blocks, found, symbol, scope->view->pc);
    else if (arguments ? is_argument(symbol) : is_local(symbol))
      g_ptr_array_add(found, symbol);
  }
  return found;
}

static struct value register_variable(struct scope *scope, const struct type *type, unsigned ar) {
  struct value value = value_of_bits(type, scope->view->ar[ar]);
  if (scope->view->is_innermost && type->size_words == 1)
    register_find(arena_printf(scope->arena, "ar%u", ar), &value);
  value.type = type;
  return value;
}

struct value variable_value(struct scope *scope, const struct coff_symbol *symbol) {
  const struct type *type = type_of_symbol(scope->arena, symbol);
  if (symbol->storage_class == COFF_CLASS_ENUMERATOR)
    return value_of_integer(&type_int, symbol->value);
  if (symbol->section) {
    bool in_program = symbol->section->run_page == COFF_PAGE_PROGRAM;
    if (in_program && !symbol->has_details && type->kind != TYPE_FUNCTION) /* a plain label */
      type = type_derived(scope->arena, TYPE_FUNCTION, &type_int, 0);
    return value_at(type, in_program ? SPACE_PROGRAM : SPACE_DATA, symbol->value);
  }
  if (coff_symbol_is_global(symbol)) /* a constant of the linker or assembler */
    return value_of_integer(&type_unsigned_int, symbol->value);
  scope->has_used_locals = true;
  if (is_in_register(symbol))
    return register_variable(scope, type, (unsigned)symbol->value % ISA_AR_COUNT);
  if (symbol->value > 0 && scope->view->pc == scope->view->function->address)
    scope_fail(scope, "the function has not yet set up its frame");
  return value_at(type, SPACE_DATA, scope->view->frame_pointer + symbol->value);
}

static const struct coff_symbol *find_local(struct scope *scope, const char *name, bool arguments) {
  const GPtrArray *locals = variables_in(scope, arguments);
  for (unsigned i = locals->len; i-- > 0;)
    if (g_str_equal(variable_name(scope->arena, locals->pdata[i]), name))
      return locals->pdata[i];
  return NULL;
}

static const struct coff_symbol *find_in_file(const struct scope *scope, const char *name) {
  const GPtrArray *symbols = scope->machine->program->image->symbols;
  const char *wanted_file = scope->view ? scope->view->function->file : NULL, *file = NULL;
  const struct coff_symbol *enumerator = NULL;
  FOR_EACH (const struct coff_symbol, symbol, symbols) {
    if (symbol->storage_class == COFF_CLASS_FILE)
      file = symbol->name;
    if (!g_str_equal(program_c_name(symbol->name), name))
      continue;
    bool is_here = wanted_file && g_strcmp0(file, wanted_file) == 0;
    if (symbol->storage_class == COFF_CLASS_ENUMERATOR && (is_here || !enumerator))
      enumerator = symbol;
    else if (is_here && coff_symbol_is_address(symbol))
      return symbol;
  }
  const struct coff_symbol *global = program_find_symbol(scope->machine->program, name);
  return global ? global : enumerator;
}

bool variable_find(struct scope *scope, const char *name, struct value *value) {
  const struct coff_symbol *symbol = find_local(scope, name, false);
  symbol = symbol ? symbol : find_local(scope, name, true);
  symbol = symbol ? symbol : find_in_file(scope, name);
  uint16_t address;
  if (symbol)
    *value = variable_value(scope, symbol);
  else if (board_find_register(scope->board, name, &address))
    *value = value_at(&type_unsigned_int, SPACE_DATA, address);
  else
    return false;
  return true;
}
