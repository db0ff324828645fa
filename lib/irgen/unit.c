/* One C file to one module.
 *
 * The IR is the plainest that keeps the rules of ir.h: every variable is in memory, and each
 * operator of the tree is one or two instructions. Making it good is the optimizer's work. What
 * only the source can tell is decided here: which loops are timers, and what --legacy must keep. */
#include "generator.h"

static void add_file_asm(struct generator *gen) {
  FOR_EACH (const char, text, gen->unit->file_asm) {
    LLVMAppendModuleInlineAsm(gen->module, text, strlen(text));
  }
}

static void emit_functions(struct generator *gen) {
  FOR_EACH (const struct symbol, symbol, gen->unit->symbols) {
    if (symbol->function)
      emit_function(gen, symbol->function);
  }
}

LLVMModuleRef irgen_unit(LLVMContextRef context, const struct unit *unit,
                         const struct irgen_options *options) {
  struct generator gen = {
      .unit = unit,
      .options = options,
      .arena = arena_new(),
      .context = context,
      .module = LLVMModuleCreateWithNameInContext(unit->path, context),
      .builder = LLVMCreateBuilderInContext(context),
      .word = LLVMInt16TypeInContext(context),
      .index = LLVMInt32TypeInContext(context),
      .pointer = LLVMPointerTypeInContext(context, IR_SPACE_DATA),
      .stored_pointer = LLVMPointerTypeInContext(context, IR_SPACE_STORED),
  };
  gen.requests = arena_table(gen.arena, g_str_hash, g_str_equal);
  LLVMSetDataLayout(gen.module, IR_DATA_LAYOUT);
  if (options->legacy)
    LLVMGetOrInsertNamedMetadata(gen.module, IR_METADATA_LEGACY, strlen(IR_METADATA_LEGACY));
  debug_begin(&gen);
  define_symbols(&gen);
  emit_functions(&gen);
  debug_end(&gen);
  add_file_asm(&gen);

  LLVMDisposeBuilder(gen.builder);
  arena_free(gen.arena);
  return gen.module;
}
