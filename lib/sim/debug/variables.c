/* What a name means at a place in the program.
 *
 * The symbols of a function's locals follow its own, bracketed by .bf and .ef, and those of inner
 * blocks by .bb and .eb. Of several statics with one name, that of the current file wins.
 *
 * In optimized code a variable has a value only where its place is certain: a parameter at the
 * function's entry, or throughout if the source never assigns it; and of an object in the frame,
 * the words that this call has written. */
#include "debug/values.h"

#include <string.h>

const char *variable_name(struct arena *arena, const struct coff_symbol *symbol) {
  const char *name = program_c_name(symbol->name);
  return arena_strndup(arena, name, name == symbol->name ? strlen(name) : strcspn(name, "$"));
}

static bool is_argument(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_ARGUMENT ||
         symbol->storage_class == COFF_CLASS_REGISTER_ARGUMENT || mark_of(symbol).is_parameter;
}

static bool is_in_register(const struct coff_symbol *symbol) {
  return symbol->storage_class == COFF_CLASS_REGISTER ||
         symbol->storage_class == COFF_CLASS_REGISTER_ARGUMENT;
}

static bool is_local(const struct coff_symbol *symbol) {
  struct mark mark = mark_of(symbol);
  return (mark.kind >= MARK_NONE && !mark.is_parameter) ||
         symbol->storage_class == COFF_CLASS_AUTO || symbol->storage_class == COFF_CLASS_REGISTER ||
         (symbol->storage_class == COFF_CLASS_STATIC && coff_symbol_is_address(symbol) &&
          symbol->name[0] == '_');
}

struct block {
  unsigned first_variable, offset_words;
};

static void close_block(GArray *blocks, GPtrArray *found, const struct coff_symbol *end,
                        const struct view *view) {
  unsigned offset_words = extent_offset(view->function, view->pc);
  struct block block = g_array_index(blocks, struct block, blocks->len - 1);
  g_array_set_size(blocks, blocks->len - 1);
  if (offset_words < block.offset_words || offset_words >= extent_offset_of(view->function, end))
    g_ptr_array_set_size(found, (int)block.first_variable);
}

/* The second place of a parameter follows its first. */
static bool is_second_place(const struct coff_symbol *symbol, const struct coff_symbol *last) {
  return last && mark_of(last).kind >= MARK_ENTRY_ACC && g_str_equal(last->name, symbol->name) &&
         mark_of(symbol).is_parameter;
}

GPtrArray *variables_in(struct scope *scope, bool arguments) {
  const struct coff_object *image = scope->machine->program->image;
  const struct view *view = scope->view;
  const struct coff_symbol *function = view && !view->inlined_depth ? view->function->symbol : NULL;
  GPtrArray *found = arena_ptr_array(scope->arena);
  g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(struct block));
  for (const struct coff_symbol *it = NULL; (it = symbol_after(image, function, it));) {
    const struct coff_symbol *last = found->len ? found->pdata[found->len - 1] : NULL;
    struct mark mark = mark_of(it);
    if (g_str_equal(it->name, ".bb"))
      g_array_append_val(blocks,
                         ((struct block){found->len, extent_offset_of(view->function, it)}));
    else if (g_str_equal(it->name, ".eb") && blocks->len)
      close_block(blocks, found, it, view);
    else if (mark.kind == MARK_LINES && last && last->index + 1 == it->index &&
             (view->line.line < mark.numbers[0] || view->line.line > mark.numbers[1]))
      g_ptr_array_set_size(found, (int)found->len - 1);
    else if ((arguments ? is_argument(it) : is_local(it)) && !is_second_place(it, last))
      g_ptr_array_add(found, (void *)it);
  }
  return found;
}

/* Optimized code */

struct value variable_at_entry(struct scope *scope, struct mark mark) {
  const struct type *type = type_of_symbol(scope->arena, mark.symbol);
  const struct cpu *cpu = &scope->machine->cpu;
  if (mark.kind == MARK_ENTRY_STACK || mark.kind == MARK_ENTRY_MEMORY)
    return value_at(type, SPACE_DATA,
                    mark.symbol->value + (mark.kind == MARK_ENTRY_STACK ? cpu->ar[AR_STACK] : 0));
  if (mark.kind == MARK_ENTRY_CONSTANT && type_is_scalar(type))
    return value_of_bits(type, mark.symbol->value);
  struct value value = value_optimized_out(type);
  bool in_acc = mark.kind == MARK_ENTRY_ACC;
  if (type_is_scalar(type) && type->size_words <= (in_acc ? 2 : 1))
    register_find(
        in_acc ? "acc"
               : (char[]){'a', 'r', (char)('0' + (unsigned)mark.symbol->value % ISA_AR_COUNT), 0},
        &value);
  value.type = type;
  return value;
}

static struct value frame_object(struct scope *scope, struct mark mark) {
  const struct view *view = scope->view;
  const struct type *type = type_of_symbol(scope->arena, mark.symbol);
  uint16_t address = mark.symbol->value + (mark.kind == MARK_STACK ? view->entry_ar1 : 0);
  struct word_home *words = ARENA_ARRAY(scope->arena, struct word_home, type->size_words);
  bool is_whole = true;
  for (unsigned i = 0; i < type->size_words; i++) {
    words[i] = (struct word_home){false, SPACE_DATA, address + i};
    words[i].exists = scope->written_at[words[i].address] > view->entry_instructions;
    is_whole &= words[i].exists;
  }
  return is_whole ? value_at(type, SPACE_DATA, address)
                  : (struct value){.type = type, .storage = STORAGE_SCATTERED, .words = words};
}

static struct value marked_variable(struct scope *scope, struct mark mark) {
  const struct view *view = scope->view;
  const struct type *type = type_of_symbol(scope->arena, mark.symbol);
  const GArray *kept = view->function->marks.kept;
  if (!view->was_entered || mark.kind == MARK_NONE)
    return value_optimized_out(type);
  if (mark.kind < MARK_ENTRY_ACC)
    return frame_object(scope, mark);
  if (view->is_at_entry)
    return variable_at_entry(scope, mark);
  for (unsigned i = 0; view->kept_bits && type_is_scalar(type) && i < kept->len; i++)
    if (g_array_index(kept, struct mark, i).symbol == mark.symbol)
      return value_of_bits(type, view->kept_bits[i]);
  const struct coff_symbol *next =
      symbol_after(scope->machine->program->image, view->function->symbol, mark.symbol);
  return next && is_second_place(next, mark.symbol) ? marked_variable(scope, mark_of(next))
                                                    : value_optimized_out(type);
}

static enum space space_of(const struct coff_symbol *symbol) {
  return symbol->section->run_page == COFF_PAGE_PROGRAM ? SPACE_PROGRAM : SPACE_DATA;
}

/* A global that the optimizer has split. `first` is one of its parts. */
static struct value gather_parts(struct scope *scope, const struct coff_symbol *first) {
  const struct program *program = scope->machine->program;
  const struct type *type = type_of_symbol(scope->arena, first);
  struct word_home *words = ARENA_ARRAY(scope->arena, struct word_home, type->size_words);
  const GPtrArray *namesakes = program_symbols_named(program, program_c_name(first->name));
  FOR_EACH (const struct coff_symbol, symbol, namesakes) {
    struct mark mark = mark_of(symbol);
    if (mark.kind != MARK_PART || !symbol->section || symbol->tag != first->tag ||
        symbol->size_bits != first->size_bits)
      continue;
    for (unsigned i = 0; i < mark.numbers[1] && (uint64_t)mark.numbers[0] + i < type->size_words;
         i++) {
      struct word_home *word = &words[mark.numbers[0] + i];
      if (word->exists) /* two statics have this name */
        return value_optimized_out(type);
      *word = (struct word_home){true, space_of(symbol), symbol->value + i};
    }
  }
  return (struct value){.type = type, .storage = STORAGE_SCATTERED, .words = words};
}

/* Names */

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
  struct mark mark = mark_of(symbol);
  if (mark.kind == MARK_PART)
    return gather_parts(scope, symbol);
  scope->has_used_locals |= mark.kind >= MARK_NONE;
  if (mark.kind >= MARK_NONE)
    return marked_variable(scope, mark);
  if (symbol->section) {
    if (space_of(symbol) == SPACE_PROGRAM && !symbol->has_details &&
        type->kind != TYPE_FUNCTION) /* a plain label */
      type = type_derived(scope->arena, TYPE_FUNCTION, &type_int, 0);
    return value_at(type, space_of(symbol), symbol->value);
  }
  if (coff_symbol_is_global(symbol)) /* a constant of the linker or assembler */
    return value_of_integer(&type_unsigned_int, symbol->value);
  scope->has_used_locals = true;
  if (is_in_register(symbol))
    return register_variable(scope, type, (unsigned)symbol->value % ISA_AR_COUNT);
  if (symbol->value > 0 && scope->view->pc == scope->view->function->address)
    scope_fail(scope, "the function has not yet set up its frame");
  if (!scope->view->has_frame_pointer)
    return value_optimized_out(type);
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
  const struct program *program = scope->machine->program;
  const GPtrArray *namesakes = program_symbols_named(program, name);
  const char *wanted_file = scope->view ? scope->view->function->file : NULL;
  const struct coff_symbol *fallback = NULL;
  for (unsigned i = 0; namesakes && i < namesakes->len; i++) {
    const struct coff_symbol *symbol = namesakes->pdata[i];
    bool is_here = wanted_file && g_strcmp0(program_file_of(program, symbol), wanted_file) == 0;
    bool is_part = mark_of(symbol).kind == MARK_PART;
    if (is_here && (is_part || coff_symbol_is_address(symbol)))
      return symbol;
    if ((is_part || symbol->storage_class == COFF_CLASS_ENUMERATOR) && (is_here || !fallback))
      fallback = symbol;
  }
  const struct coff_symbol *global = program_find_symbol(program, name);
  return global ? global : fallback;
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
