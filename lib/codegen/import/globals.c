/* Symbols for LLVM's globals, with the words that they start with. */
#include "import.h"

#include "c2xx/ir_debug.h"

#include <string.h>

unsigned size_words_of(struct importer *im, LLVMTypeRef type) {
  unsigned long long bytes = LLVMTypeIsSized(type) ? LLVMABISizeOfType(im->layout, type) : 0;
  return MIN((bytes + IR_BYTES_PER_WORD - 1) / IR_BYTES_PER_WORD, 2 * ISA_SPACE_WORDS);
}

const char *metadata_string(struct importer *im, LLVMValueRef owner, const char *kind,
                            unsigned index) {
  LLVMValueRef node = ir_get_metadata(owner, kind);
  g_auto(GStrv) strings = node ? ir_node_strings(node) : NULL;
  if (!strings)
    return NULL;
  return index < g_strv_length(strings) ? arena_strdup(im->module->arena, strings[index]) : "";
}

const char *string_attribute(struct importer *im, LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  if (!attribute)
    return NULL;
  unsigned length;
  const char *text = LLVMGetStringAttributeValue(attribute, &length);
  return arena_strndup(im->module->arena, text, length);
}

static LLVMAttributeRef find_attribute(LLVMValueRef owner, LLVMAttributeIndex index,
                                       const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  if (LLVMIsAFunction(owner))
    return LLVMGetEnumAttributeAtIndex(owner, index, kind);
  LLVMAttributeRef found = LLVMGetCallSiteEnumAttribute(owner, index, kind);
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(owner));
  bool matches = callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(owner);
  return found || !matches ? found : find_attribute(callee, index, name);
}

bool has_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name) {
  return find_attribute(function_or_call, index, name);
}

LLVMTypeRef byval_type(LLVMValueRef function_or_call, unsigned parameter) {
  LLVMAttributeRef attribute = find_attribute(function_or_call, parameter + 1, "byval");
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

struct symbol *symbol_of(struct importer *im, LLVMValueRef global) {
  return g_hash_table_lookup(im->symbols, global);
}

static int constant_offset_bytes(struct importer *im, LLVMValueRef gep) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  long long bytes = 0;
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    long long index = LLVMConstIntGetSExtValue(LLVMGetOperand(gep, i));
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      bytes += (long long)LLVMOffsetOfElement(im->layout, type, index);
      type = LLVMStructGetTypeAtIndex(type, index);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      bytes += index * (long long)LLVMABISizeOfType(im->layout, type);
    }
  }
  return (int)bytes;
}

static struct constant constant_address(struct importer *im, LLVMValueRef source) {
  if (LLVMIsAGlobalValue(source))
    return (struct constant){symbol_of(im, source), 0};
  if (!LLVMIsAConstantExpr(source))
    return (struct constant){0};
  LLVMOpcode opcode = LLVMGetConstOpcode(source);
  LLVMValueRef base = LLVMGetOperand(source, 0);
  if (opcode == LLVMIntToPtr && LLVMIsAConstantInt(base))
    return (struct constant){NULL, (int32_t)(constant_bits(base) / IR_BYTES_PER_WORD & WORD_MASK)};
  if (opcode != LLVMAddrSpaceCast && opcode != LLVMGetElementPtr)
    internal_error("an initializer is no address: %s", LLVMPrintValueToString(source));
  struct constant address = constant_address(im, base);
  int bytes = opcode == LLVMGetElementPtr ? constant_offset_bytes(im, source) : 0;
  if (bytes % IR_BYTES_PER_WORD)
    internal_error("an initializer points between words");
  address.value += bytes / IR_BYTES_PER_WORD;
  return address;
}

/* The word that holds byte `offset` of the image, which grows to hold it. */
static struct constant *image_word(GArray *image, size_t offset_bytes) {
  size_t index = offset_bytes / IR_BYTES_PER_WORD;
  if (index >= image->len)
    g_array_set_size(image, index + 1);
  return &g_array_index(image, struct constant, index);
}

static void write_image(struct importer *im, GArray *image, size_t offset_bytes,
                        LLVMValueRef source) {
  if (LLVMIsNull(source) || LLVMIsUndef(source))
    return;
  LLVMTypeRef type = LLVMTypeOf(source);
  LLVMValueRef element;
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    for (unsigned i = 0; (element = LLVMGetAggregateElement(source, i)); i++)
      write_image(im, image, offset_bytes + LLVMOffsetOfElement(im->layout, type, i), element);
    break;
  case LLVMArrayTypeKind:
    for (unsigned i = 0; (element = LLVMGetAggregateElement(source, i)); i++)
      write_image(im, image,
                  offset_bytes + i * LLVMABISizeOfType(im->layout, LLVMGetElementType(type)),
                  element);
    break;
  case LLVMPointerTypeKind:
    *image_word(image, offset_bytes) = constant_address(im, source);
    break;
  default:
    for (uint64_t bits = constant_bits(source); bits; bits >>= BYTE_BITS, offset_bytes++)
      image_word(image, offset_bytes)->value |= (uint8_t)bits
                                                << (offset_bytes % IR_BYTES_PER_WORD * BYTE_BITS);
  }
}

static bool is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static enum symbol_kind kind_of(LLVMValueRef global) {
  if (LLVMGetTypeKind(LLVMGlobalGetValueType(global)) == LLVMFunctionTypeKind)
    return SYMBOL_FUNCTION;
  if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == IR_SPACE_PROGRAM)
    return SYMBOL_PROGRAM;
  return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) ? SYMBOL_CONSTANT
                                                                       : SYMBOL_VARIABLE;
}

static void declare(struct importer *im, LLVMValueRef global) {
  const char *name = ir_name(global);
  if (g_str_has_prefix(name, "llvm."))
    return;
  struct symbol *symbol = module_add_symbol(im->module, kind_of(global), name);
  g_hash_table_insert(im->symbols, global, symbol);
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  symbol->is_global = !is_local(global);
  symbol->is_weak = symbol->is_global && LLVMGetLinkage(global) != LLVMExternalLinkage;
  symbol->is_defined = !LLVMIsDeclaration(global);
  symbol->size_words = size_words_of(im, type);
  symbol->is_scalar =
      LLVMGetTypeKind(type) != LLVMArrayTypeKind && LLVMGetTypeKind(type) != LLVMStructTypeKind;
  if (symbol->is_global)
    symbol->name = arena_strdup(im->module->arena, name);
  if (LLVMIsAGlobalAlias(global))
    return;
  const char *section = LLVMGetSection(global);
  symbol->section = section && *section ? arena_strdup(im->module->arena, section) : NULL;
  symbol->alignment_words = LLVMGetAlignment(global) / IR_BYTES_PER_WORD;
  symbol->debug_name = metadata_string(im, global, IR_METADATA_SYMBOL, 0);
  symbol->debug_type = metadata_string(im, global, IR_METADATA_SYMBOL, 1);
  symbol->debug_offset = metadata_string(im, global, IR_METADATA_PART, 0);
}

static void define_variable(struct importer *im, LLVMValueRef global) {
  struct symbol *symbol = symbol_of(im, global);
  if (!symbol || !symbol->is_defined)
    return;
  symbol->image = arena_array(im->module->arena, sizeof(struct constant));
  write_image(im, symbol->image, 0, LLVMGetInitializer(global));
  const char *initialized = metadata_string(im, global, IR_METADATA_INITIALIZED, 0);
  if (initialized)
    symbol->initialized_words = MIN(g_ascii_strtoull(initialized, NULL, 10), symbol->size_words);
  symbol->is_never_zeroed = metadata_string(im, global, IR_METADATA_NO_ZERO, 0);
  /* The symbol table leaves out a static with an asm label such as "count", so the linker could not
   * tell it from its neighbours. */
  bool is_unlisted = !symbol->is_global && *symbol->name != '_';
  symbol->is_alone = is_unlisted || metadata_string(im, global, IR_METADATA_ALONE, 0);
}

static void keep_used(struct importer *im, LLVMModuleRef source) {
  LLVMValueRef used = LLVMGetNamedGlobal(source, "llvm.used"), member;
  for (unsigned i = 0; used && (member = LLVMGetAggregateElement(LLVMGetInitializer(used), i)); i++)
    constant_address(im, member).symbol->is_kept = true;
}

static GPtrArray *all_globals(LLVMModuleRef source) {
  GPtrArray *globals = g_ptr_array_new();
  IR_FOR_GLOBALS (it, source)
    g_ptr_array_add(globals, it);
  IR_FOR_FUNCTIONS (it, source)
    g_ptr_array_add(globals, it);
  for (LLVMValueRef it = LLVMGetFirstGlobalAlias(source); it; it = LLVMGetNextGlobalAlias(it))
    g_ptr_array_add(globals, it);
  return globals;
}

/* Variables are written in the order of their symbols, and firmware counts on that of the source.
 */
static void restore_order(struct importer *im, const GPtrArray *globals) {
  unsigned count = 0;
  FOR_EACH (struct LLVMOpaqueValue, global, globals) {
    struct symbol *symbol = symbol_of(im, global);
    if (symbol)
      im->module->symbols->pdata[symbol->id = count++] = symbol;
  }
}

static void import_globals(struct importer *im, LLVMModuleRef source) {
  g_autoptr(GPtrArray) globals = all_globals(source);
  /* External names first: if a local one has to be changed, it must give way. */
  for (int local = 0; local < 2; local++) {
    FOR_EACH (struct LLVMOpaqueValue, global, globals) {
      if (is_local(global) == local)
        declare(im, global);
    }
  }
  restore_order(im, globals);
  FOR_EACH (struct LLVMOpaqueValue, global, globals) {
    if (LLVMIsAGlobalVariable(global))
      define_variable(im, global);
    if (LLVMIsAGlobalAlias(global)) {
      struct constant target = constant_address(im, LLVMAliasGetAliasee(global));
      symbol_of(im, global)->parent = target.symbol;
      symbol_of(im, global)->parent_offset = target.value;
    }
  }
  keep_used(im, source);
}

void import_module(struct module *module, LLVMModuleRef source) {
  g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) file_names = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) inlined_calls = g_hash_table_new(NULL, NULL);
  struct importer im = {.module = module,
                        .layout = LLVMGetModuleDataLayout(source),
                        .context = LLVMGetModuleContext(source),
                        .symbols = symbols,
                        .file_names = file_names,
                        .inlined_calls = inlined_calls};
  size_t length;
  const char *text = LLVMGetSourceFileName(source, &length);
  module->source_name = arena_strndup(module->arena, text, length);
  text = LLVMGetModuleInlineAsm(source, &length);
  module->assembly = arena_strndup(module->arena, text, length);

  module->is_legacy = ir_is_legacy(source);

  import_globals(&im, source);
  IR_FOR_FUNCTIONS (it, source) {
    if (!LLVMIsDeclaration(it))
      import_function(&im, it);
  }
}
