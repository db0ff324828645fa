/* Functions and static variables as LLVM's globals: linkage, sections and contents.
 *
 * A symbol is found by its assembler name, and declared when first needed. A variable takes its
 * type from its initializer, which may mention the variable itself, so its definition replaces the
 * declaration. */
#include "generator.h"

/* `const` is taken as `pure`, because even it reads the structs that it is passed. */
static void promise_purity(struct generator *gen, LLVMValueRef function) {
  enum { READ_ONLY = 0x15 }; /* LLVM's encoding of memory(read) */
  ir_add_attribute(function, LLVMAttributeFunctionIndex,
                   ir_flag(gen->context, "memory", READ_ONLY));
  ir_add_flag(function, "willreturn");
}

static LLVMValueRef declare_function(struct generator *gen, const struct symbol *symbol) {
  struct signature signature = signature_of_symbol(gen, symbol);
  LLVMValueRef function =
      LLVMAddFunction(gen->module, symbol->assembler_name, signature_type(gen, &signature));
  signature_annotate(gen, &signature, function);
  ir_add_flag(function, "nounwind");
  if (symbol->attributes & ATTRIBUTE_NORETURN)
    ir_add_flag(function, "noreturn");
  if (symbol->attributes & ATTRIBUTE_RETURNS_TWICE)
    ir_add_flag(function, "returns_twice");
  if (symbol->attributes & ATTRIBUTE_COLD)
    ir_add_flag(function, "cold");
  if (symbol->attributes & (ATTRIBUTE_CONST | ATTRIBUTE_PURE) && !symbol->is_defined &&
      !type_is_record(signature.result))
    promise_purity(gen, function);
  return function;
}

static bool is_read_only(const struct symbol *variable) {
  const struct type *type = variable->type;
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  if (type->qualifiers & QUALIFIER_VOLATILE ||
      (type_is_record(type) && type->tag->has_volatile_member))
    return false;
  return variable->is_string || type->qualifiers & QUALIFIER_CONST;
}

static LLVMValueRef add_variable(struct generator *gen, const struct symbol *symbol,
                                 LLVMTypeRef type, const char *name) {
  unsigned space = LLVMGetPointerAddressSpace(address_type(gen, symbol->type));
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(gen->module, type, name, space);
  unsigned align_words = MAX(symbol->align_words, type_align_words(symbol->type));
  LLVMSetAlignment(variable, MAX(align_words, 1) * IR_BYTES_PER_WORD);
  LLVMSetGlobalConstant(variable, is_read_only(symbol));
  return variable;
}

LLVMValueRef symbol_address(struct generator *gen, const struct symbol *symbol) {
  LLVMValueRef value = ir_find_symbol(gen->module, symbol->assembler_name);
  if (value)
    return LLVMConstPointerCast(value, address_type(gen, symbol->type));
  value = symbol->kind == SYMBOL_FUNCTION
              ? declare_function(gen, symbol)
              : add_variable(gen, symbol, memory_type(gen, symbol->type), symbol->assembler_name);
  if (symbol->attributes & ATTRIBUTE_WEAK)
    LLVMSetLinkage(value, LLVMExternalWeakLinkage);
  return value;
}

static LLVMLinkage linkage_of(const struct symbol *symbol) {
  if (symbol->linkage != LINKAGE_EXTERNAL)
    return symbol->name ? LLVMInternalLinkage : LLVMPrivateLinkage;
  if (symbol->attributes & ATTRIBUTE_WEAK)
    return LLVMWeakAnyLinkage;
  static const LLVMLinkage by_model[] = {
      [INLINE_NOT] = LLVMExternalLinkage,
      [INLINE_WEAK] = LLVMWeakODRLinkage,
      [INLINE_ONLY] = LLVMAvailableExternallyLinkage,
  };
  return by_model[symbol->function ? symbol->function->inline_model : INLINE_NOT];
}

/* What start-up does to the variable. TI's leaves alone whatever has no initializer, and old
 * firmware uses named sections to lay variables over devices and battery-backed memory. */
static void describe_start_up(struct generator *gen, const struct symbol *symbol,
                              LLVMValueRef variable) {
  const struct initializer *initializer = symbol->initializer;
  if (initializer) {
    unsigned words =
        initializer->count ? item_end_words(&initializer->items[initializer->count - 1]) : 0;
    const char *text = arena_printf(gen->arena, "%u", words);
    ir_set_metadata(variable, IR_METADATA_INITIALIZED, (const char *[]){text, NULL});
  } else if (symbol->attributes & ATTRIBUTE_NOINIT || (symbol->section && gen->options->legacy)) {
    ir_set_metadata(variable, IR_METADATA_NO_ZERO, NULL);
    LLVMSetExternallyInitialized(variable, true);
    LLVMSetGlobalConstant(variable, false);
  }
}

static LLVMValueRef contents_of(struct generator *gen, const struct symbol *symbol) {
  unsigned size_words = MAX(symbol->size_words, gen->options->legacy ? symbol->reach_words : 0);
  const struct initializer *initializer = symbol->initializer;
  if (!initializer && size_words == type_size_words(symbol->type))
    return LLVMConstNull(memory_type(gen, symbol->type));
  return constant_object(gen, initializer ? initializer->items : NULL,
                         initializer ? initializer->count : 0, size_words);
}

static LLVMValueRef define_variable(struct generator *gen, const struct symbol *symbol) {
  LLVMValueRef contents = contents_of(gen, symbol);
  LLVMValueRef variable = add_variable(gen, symbol, LLVMTypeOf(contents), "");
  LLVMSetInitializer(variable, contents);
  LLVMValueRef declaration = LLVMGetNamedGlobal(gen->module, symbol->assembler_name);
  if (declaration)
    ir_replace_global(declaration, variable);
  else
    ir_set_name(variable, symbol->assembler_name);
  if (symbol->is_string)
    LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
  if (gen->options->legacy && symbol->linkage == LINKAGE_EXTERNAL &&
      symbol->type->kind == TYPE_ARRAY)
    ir_set_metadata(variable, IR_METADATA_ALONE, NULL);
  describe_start_up(gen, symbol, variable);
  return variable;
}

static LLVMValueRef define_alias(struct generator *gen, const struct symbol *symbol) {
  LLVMValueRef target = ir_find_symbol(gen->module, symbol->alias->assembler_name);
  LLVMValueRef alias = LLVMAddAlias2(gen->module, LLVMGlobalGetValueType(target),
                                     LLVMGetPointerAddressSpace(LLVMTypeOf(target)), target, "");
  LLVMValueRef declaration = ir_find_symbol(gen->module, symbol->assembler_name);
  if (declaration) {
    LLVMReplaceAllUsesWith(declaration, LLVMConstPointerCast(alias, LLVMTypeOf(declaration)));
    (LLVMIsAFunction(declaration) ? LLVMDeleteFunction : LLVMDeleteGlobal)(declaration);
  }
  ir_set_name(alias, symbol->assembler_name);
  return alias;
}

/* Functions come first, so that no mention declares them with another type, and aliases last. */
enum definition_kind { DEFINES_FUNCTION, DEFINES_VARIABLE, DEFINES_ALIAS, DEFINES_NOTHING };

static enum definition_kind definition_kind(const struct symbol *symbol) {
  if (!symbol->is_defined || symbol->storage != STORAGE_STATIC)
    return DEFINES_NOTHING;
  if (symbol->alias)
    return DEFINES_ALIAS;
  return symbol->kind == SYMBOL_FUNCTION ? DEFINES_FUNCTION : DEFINES_VARIABLE;
}

static void define_symbol(struct generator *gen, const struct symbol *symbol) {
  static LLVMValueRef (*const definers[])(struct generator *, const struct symbol *) = {
      [DEFINES_FUNCTION] = declare_function,
      [DEFINES_VARIABLE] = define_variable,
      [DEFINES_ALIAS] = define_alias,
  };
  LLVMValueRef value = definers[definition_kind(symbol)](gen, symbol);
  LLVMSetLinkage(value, linkage_of(symbol));
  if (symbol->alias)
    return;
  if (symbol->section)
    LLVMSetSection(value, symbol->section);
  debug_describe(gen, symbol, value);
}

/* Whether it must stay a function of TI's convention, although all its callers may be in sight. */
static bool has_unseen_interface(const struct symbol *symbol) {
  const struct function *function = symbol->function;
  return symbol->attributes & (ATTRIBUTE_INTERRUPT | ATTRIBUTE_RESET) ||
         (function && function->parameter_count && function->inline_model != INLINE_ONLY &&
          function_reads_frame(function));
}

static void keep_roots(struct generator *gen) {
  GPtrArray *used = arena_ptr_array(gen->arena), *pinned = arena_ptr_array(gen->arena);
  FOR_EACH (const struct symbol, symbol, gen->unit->symbols) {
    if (definition_kind(symbol) == DEFINES_NOTHING)
      continue;
    if (symbol->attributes & ATTRIBUTE_USED)
      g_ptr_array_add(used, symbol_address(gen, symbol));
    else if (has_unseen_interface(symbol))
      g_ptr_array_add(pinned, symbol_address(gen, symbol));
  }
  ir_keep(gen->module, IR_USED, used);
  ir_keep(gen->module, IR_COMPILER_USED, pinned);
}

/* Asks whoever defines an array to pad it for this file's constant indexes. */
static void request_padding(struct generator *gen) {
  FOR_EACH (const struct symbol, symbol, gen->unit->symbols) {
    if (symbol->is_defined || !symbol->reach_words)
      continue;
    const char *pair[] = {symbol->assembler_name,
                          arena_printf(gen->arena, "%u", symbol->reach_words), NULL};
    LLVMAddNamedMetadataOperand(
        gen->module, IR_HINT_EXTENTS,
        LLVMMetadataAsValue(gen->context, ir_string_node(gen->context, pair)));
  }
}

void define_symbols(struct generator *gen) {
  for (enum definition_kind kind = 0; kind < DEFINES_NOTHING; kind++)
    for (unsigned i = 0; i < gen->unit->symbols->len; i++)
      if (definition_kind(gen->unit->symbols->pdata[i]) == kind)
        define_symbol(gen, gen->unit->symbols->pdata[i]);
  keep_roots(gen);
  if (gen->options->legacy)
    request_padding(gen);
}

void request_from_runtime(struct generator *gen, const char *name) {
  if (!g_hash_table_add(gen->requests, (void *)name))
    return;
  g_autofree char *directive = g_strdup_printf("\t.symdepend\t%s", name);
  LLVMAppendModuleInlineAsm(gen->module, directive, strlen(directive));
}
