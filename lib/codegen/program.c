/* Modules, symbols and functions, and the weights of the two goals. */
#include "program.h"

#include "c2xx/inline_asm.h"

struct module *module_new(const struct codegen_options *options, struct diagnostics *diag) {
  struct arena *arena = arena_new();
  struct module *module = ARENA_NEW(arena, struct module);
  *module = (struct module){.arena = arena,
                            .options = options,
                            .diag = diag,
                            .symbols = arena_ptr_array(arena),
                            .functions = arena_ptr_array(arena),
                            .symbols_by_name = arena_table(arena, g_str_hash, g_str_equal),
                            .daram_words = options->daram_words};
  return module;
}

struct symbol *module_add_symbol(struct module *module, enum symbol_kind kind, const char *name) {
  struct symbol *symbol = ARENA_NEW(module->arena, struct symbol);
  bool starts_well = g_ascii_isalpha(*name) || *name == '_';
  char *legal = arena_printf(module->arena, "%s%s", starts_well ? "" : "C$", name);
  g_strcanon(legal, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '$');
  *symbol = (struct symbol){.name = legal, .id = module->symbols->len, .kind = kind};
  while (g_hash_table_contains(module->symbols_by_name, symbol->name))
    symbol->name = arena_printf(module->arena, "%s$%u", symbol->name, symbol->id);
  g_hash_table_insert(module->symbols_by_name, (char *)symbol->name, symbol);
  g_ptr_array_add(module->symbols, symbol);
  return symbol;
}

struct symbol *runtime_function(struct module *module, const char *name) {
  struct symbol *symbol = g_hash_table_lookup(module->symbols_by_name, name);
  if (!symbol) {
    symbol = module_add_symbol(module, SYMBOL_FUNCTION, name);
    symbol->is_global = true;
  }
  return symbol;
}

bool is_left_to_runtime(const struct module *module, const char *name) {
  const struct symbol *symbol = g_hash_table_lookup(module->symbols_by_name, name);
  return module->options->has_standard_runtime && !(symbol && symbol->is_defined) &&
         !inline_asm_mentions(module->assembly, name);
}

struct function *module_add_function(struct module *module, struct symbol *symbol) {
  struct arena *arena = module->arena;
  struct function *fn = ARENA_NEW(arena, struct function);
  *fn = (struct function){.module = module,
                          .arena = arena,
                          .symbol = symbol,
                          .entry_modes = {MODE_UNKNOWN, MODE_UNKNOWN, MODE_UNKNOWN},
                          .blocks = arena_ptr_array(arena),
                          .loops = arena_ptr_array(arena),
                          .variables = arena_ptr_array(arena),
                          .parameters = arena_ptr_array(arena),
                          .callees = arena_ptr_array(arena),
                          .static_objects = arena_ptr_array(arena)};
  symbol->function = fn;
  symbol->is_defined = true;
  g_ptr_array_add(module->functions, fn);
  return fn;
}

struct variable *variable_new(struct function *fn, unsigned words) {
  struct variable *variable = ARENA_NEW(fn->arena, struct variable);
  *variable = (struct variable){.id = fn->variables->len,
                                .words = words,
                                .is_static = fn->static_frame != NULL,
                                .reg = NO_REGISTER};
  g_ptr_array_add(fn->variables, variable);
  return variable;
}

struct function *known_function(const struct symbol *symbol) {
  return symbol && !symbol->is_weak ? symbol->function : NULL;
}

struct call_effects effects_of_call(const struct symbol *callee) {
  const struct function *fn = known_function(callee);
  if (fn && fn->has_effects)
    return fn->effects;
  return (struct call_effects){
      CALLER_SAVED, UNBOUNDED_LEVELS, {MODE_UNKNOWN, MODE_UNKNOWN, 0}, false};
}

/* The callers of a private function know what it changes, if it has effects to tell them of. But
 * none of them can save a register variable. */
unsigned preserved_registers(const struct function *fn) {
  if (fn->is_outermost)
    return fn->module->reserved_registers;
  bool is_known = fn->is_private && fn->optimizes && !fn->is_recursive;
  return is_known ? 1u << FRAME_POINTER | fn->module->reserved_registers : CALLEE_SAVED;
}

bool claim_daram_for(struct module *module, struct symbol *object, const GPtrArray *pointees) {
  const GPtrArray *symbols = object ? &(GPtrArray){(void **)&object, 1} : pointees;
  unsigned words = 0;
  if (!symbols)
    return false;
  FOR_EACH (const struct symbol, symbol, symbols) {
    if (symbol->kind != SYMBOL_VARIABLE || !symbol->is_defined || symbol->is_weak ||
        symbol->section || symbol->parent)
      return false;
    words += symbol->needs_daram ? 0 : symbol->size_words;
  }
  if (words > module->daram_words)
    return false;
  module->daram_words -= words;
  FOR_EACH (struct symbol, symbol, symbols)
    symbol->needs_daram = true;
  return true;
}

/* In cycles of one call. */
static double word_price(const struct function *fn) {
  static const double usual = 1.0 / 8, highest = 64;
  return fn->heat ? MIN(1 / fn->heat, fn->is_urgent ? usual : highest) : usual;
}

bool block_prefers_size(const struct function *fn, const struct block *block) {
  static const double cold_heat = 0.2;
  return fn->prefers_size ||
         (fn->heat && !fn->is_urgent && fn->heat * block->frequency < cold_heat);
}

double code_cost(const struct function *fn, const struct block *block, double words,
                 double cycles) {
  if (fn->prefers_size) /* cycles only break ties */
    return words + cycles * MIN(block->frequency, 64) / 4096;
  return words * word_price(fn) + cycles * block->frequency;
}
