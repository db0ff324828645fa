/* Debug information.
 *
 * Lines travel as LLVM's debug locations, which the optimizer maintains. The column is 0
 * where parameters are received, and 1 in the body. Symbols and types are
 * written in the terms of TI's COFF directives (.sym, .stag, .member), so that the back end only
 * has to add addresses. */
#include "generator.h"

#include "c2xx/ir_debug.h"

#include <llvm-c/DebugInfo.h>

struct debug_info {
  LLVMDIBuilderRef builder;
  GHashTable *tag_names;  /* struct tag to its name in assembly */
  GHashTable *used_names; /* of tags */
};

/* Lines */

static LLVMMetadataRef file_node(struct generator *gen, const char *path) {
  path = path ? path : gen->unit->path;
  return LLVMDIBuilderCreateFile(gen->debug->builder, path, strlen(path), "", 0);
}

void debug_begin(struct generator *gen) {
  static const char producer[] = "c2xx", version_key[] = "Debug Info Version";
  if (!gen->options->debug && !gen->options->line_locations)
    return;
  gen->debug = ARENA_NEW(gen->arena, struct debug_info);
  gen->debug->builder = LLVMCreateDIBuilder(gen->module);
  gen->debug->tag_names = arena_table(gen->arena, NULL, NULL);
  gen->debug->used_names = arena_table(gen->arena, g_str_hash, g_str_equal);
  LLVMDIBuilderCreateCompileUnit(gen->debug->builder, LLVMDWARFSourceLanguageC11,
                                 file_node(gen, NULL), producer, strlen(producer), false, "", 0, 0,
                                 "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "",
                                 0);
  LLVMAddModuleFlag(gen->module, LLVMModuleFlagBehaviorWarning, version_key, strlen(version_key),
                    LLVMValueAsMetadata(index_constant(gen, LLVMDebugMetadataVersion())));
}

void debug_end(struct generator *gen) {
  if (!gen->debug)
    return;
  LLVMDIBuilderFinalize(gen->debug->builder);
  LLVMDisposeDIBuilder(gen->debug->builder);
}

void debug_enter_function(struct generator *gen) {
  if (!gen->debug)
    return;
  const struct symbol *symbol = gen->frame.function->symbol;
  LLVMMetadataRef file = file_node(gen, symbol->where.file);
  LLVMMetadataRef type =
      LLVMDIBuilderCreateSubroutineType(gen->debug->builder, file, NULL, 0, LLVMDIFlagZero);
  gen->frame.scope = LLVMDIBuilderCreateFunction(
      gen->debug->builder, file, symbol->name, strlen(symbol->name), "", 0, file,
      symbol->where.line, type, symbol->linkage != LINKAGE_EXTERNAL, true, symbol->where.line,
      LLVMDIFlagZero, false);
  LLVMSetSubprogram(gen->frame.value, gen->frame.scope);
  LLVMSetCurrentDebugLocation2(gen->builder,
                               LLVMDIBuilderCreateDebugLocation(gen->context, symbol->where.line, 0,
                                                                gen->frame.scope, NULL));
}

void debug_enter_block(struct generator *gen, const struct stmt *block) {
  if (!gen->options->debug || block == gen->frame.function->body)
    return;
  for (const struct symbol *local = block->variables; local; local = local->next) {
    LLVMValueRef slot = LLVMIsAAllocaInst(gen->frame.locals[local->index]);
    const char *lines = arena_printf(gen->arena, "lines %u %u", local->where.line, block->end.line);
    if (slot)
      ir_set_metadata(slot, IR_METADATA_SCOPE, (const char *[]){lines, NULL});
  }
}

void debug_set_location(struct generator *gen, struct location where) {
  if (!gen->debug)
    return;
  LLVMMetadataRef scope = gen->frame.scope;
  if (g_strcmp0(where.file, gen->frame.function->symbol->where.file) != 0)
    scope = LLVMDIBuilderCreateLexicalBlockFile(gen->debug->builder, scope,
                                                file_node(gen, where.file), 0);
  LLVMSetCurrentDebugLocation2(
      gen->builder, LLVMDIBuilderCreateDebugLocation(gen->context, where.line, 1, scope, NULL));
}

/* Types and symbols */

enum coff_class {
  CLASS_AUTOMATIC = 1,
  CLASS_EXTERNAL = 2,
  CLASS_STATIC = 3,
  CLASS_STRUCT_MEMBER = 8,
  CLASS_ARGUMENT = 9,
  CLASS_UNION_MEMBER = 11,
  CLASS_ENUMERATOR = 16,
  CLASS_BIT_FIELD = 18,
};

/* A COFF type has four bits for a base type, then two for each derivation, outermost first. It has
 * no code for long long, which is a long of 64 bits. */
enum { BASE_TYPE_BITS = 4, DERIVATION_BITS = 2, MAX_DERIVATIONS = 6, MAX_DIMENSIONS = 4 };

static const unsigned char base_codes[] = {
    [TYPE_VOID] = 0,
    [TYPE_INT8] = 2,
    [TYPE_CHAR] = 2,
    [TYPE_SIGNED_CHAR] = 2,
    [TYPE_SHORT] = 3,
    [TYPE_INT] = 4,
    [TYPE_LONG] = 5,
    [TYPE_LONG_LONG] = 5,
    [TYPE_FLOAT] = 6,
    [TYPE_DOUBLE] = 7,
    [TYPE_LONG_DOUBLE] = 7,
    [TYPE_STRUCT] = 8,
    [TYPE_UNION] = 9,
    [TYPE_ENUM] = 10,
    [TYPE_UINT8] = 12,
    [TYPE_UNSIGNED_CHAR] = 12,
    [TYPE_UNSIGNED_SHORT] = 13,
    [TYPE_BOOL] = 14,
    [TYPE_UNSIGNED_INT] = 14,
    [TYPE_UNSIGNED_LONG] = 15,
    [TYPE_UNSIGNED_LONG_LONG] = 15,
};

static unsigned derivation_code(const struct type *type) {
  return type->kind == TYPE_POINTER    ? 1
         : type->kind == TYPE_FUNCTION ? 2
         : type->kind == TYPE_ARRAY    ? 3
                                       : 0;
}

static const char *tag_name(struct generator *gen, const struct type *type);

/* COFF has no 8-bit type here. A char with this tag, which other tools do not look at, is one. */
static const char *octet_tag(struct generator *gen) {
  static const char name[] = ".octet", definition[] = "\t.stag\t.octet,16\n\t.eos\n";
  if (g_hash_table_add(gen->debug->used_names, (void *)name))
    LLVMAppendModuleInlineAsm(gen->module, definition, strlen(definition));
  return name;
}

/* "type,class,bits[,tag[,dimensions]]" */
static const char *describe(struct generator *gen, const struct type *type, enum coff_class class,
                            unsigned size_bits) {
  g_autoptr(GString) dimensions = g_string_new("");
  unsigned code = 0, dimension_count = 0;
  for (unsigned depth = 0; derivation_code(type); depth++, type = type->base) {
    if (depth < MAX_DERIVATIONS)
      code |= derivation_code(type) << (BASE_TYPE_BITS + DERIVATION_BITS * depth);
    if (type->kind == TYPE_ARRAY && dimension_count++ < MAX_DIMENSIONS)
      g_string_append_printf(dimensions, ",%ld", MAX(type->length, 0));
  }
  const char *tag = type->kind == TYPE_INT8 || type->kind == TYPE_UINT8 ? octet_tag(gen)
                    : type->tag && type->tag->is_complete               ? tag_name(gen, type)
                                                                        : "";
  return arena_printf(gen->arena, "%u,%u,%u%s%s%s", code | base_codes[type->kind], class, size_bits,
                      *tag || dimensions->len ? "," : "", tag, dimensions->str);
}

static unsigned size_bits(const struct type *type) {
  return type->kind == TYPE_FUNCTION ? 0 : type_size_words(type) * IR_BITS_PER_WORD;
}

/* The members of an anonymous struct or union are listed as the outer one's, as C sees them. */
static void list_members(struct generator *gen, const struct tag *tag, enum coff_class class,
                         unsigned base_words, GString *text) {
  for (const struct member *member = tag->members; member; member = member->next) {
    unsigned offset_words = base_words + member->offset_words;
    if (!member->name) {
      list_members(gen, member->type->tag, class, offset_words, text);
      continue;
    }
    const char *description = member->width_bits
                                  ? describe(gen, member->type, CLASS_BIT_FIELD, member->width_bits)
                                  : describe(gen, member->type, class, size_bits(member->type));
    g_string_append_printf(text, "\t.member\t%s,%u,%s\n",
                           ast_assembler_name(gen->arena, member->name),
                           offset_words * IR_BITS_PER_WORD + member->offset_bits, description);
  }
}

static void list_enumerators(struct generator *gen, const struct tag *tag, GString *text) {
  for (const struct symbol *constant = tag->constants; constant; constant = constant->next)
    g_string_append_printf(
        text, "\t.member\t%s,%d,%u,%u,%u\n", ast_assembler_name(gen->arena, constant->name),
        (int32_t)constant->number, base_codes[TYPE_INT], CLASS_ENUMERATOR, IR_BITS_PER_WORD);
}

static void define_tag(struct generator *gen, const struct type *type, const char *name) {
  const char *directive = type->kind == TYPE_ENUM    ? ".etag"
                          : type->kind == TYPE_UNION ? ".utag"
                                                     : ".stag";
  g_autoptr(GString) text = g_string_new("");
  g_string_printf(text, "\t%s\t%s,%u\n", directive, name, size_bits(type));
  if (type->kind == TYPE_ENUM)
    list_enumerators(gen, type->tag, text);
  else
    list_members(gen, type->tag,
                 type->kind == TYPE_UNION ? CLASS_UNION_MEMBER : CLASS_STRUCT_MEMBER, 0, text);
  g_string_append(text, "\t.eos\n");
  LLVMAppendModuleInlineAsm(gen->module, text->str, text->len);
}

/* Defines the tag when it is first mentioned. Tags of different scopes may share a name. */
static const char *tag_name(struct generator *gen, const struct type *type) {
  struct debug_info *debug = gen->debug;
  const char *name = g_hash_table_lookup(debug->tag_names, type->tag);
  if (name)
    return name;
  unsigned serial = g_hash_table_size(debug->tag_names);
  name = type->tag->name ? ast_assembler_name(gen->arena, type->tag->name)
                         : arena_printf(gen->arena, ".fake%u", serial);
  if (!g_hash_table_add(debug->used_names, (void *)name))
    name = arena_printf(gen->arena, "%s$%u", name, serial);
  g_hash_table_insert(debug->tag_names, type->tag, (void *)name);
  define_tag(gen, type, name);
  return name;
}

static enum coff_class class_of(const struct symbol *symbol) {
  if (symbol->storage == STORAGE_AUTOMATIC)
    return symbol->is_parameter ? CLASS_ARGUMENT : CLASS_AUTOMATIC;
  return symbol->linkage == LINKAGE_EXTERNAL ? CLASS_EXTERNAL : CLASS_STATIC;
}

void debug_describe(struct generator *gen, const struct symbol *symbol, LLVMValueRef holder) {
  if (!gen->options->debug || !symbol->name)
    return;
  const char *strings[] = {
      ast_assembler_name(gen->arena, symbol->name),
      describe(gen, symbol->type, class_of(symbol), size_bits(symbol->type)),
      NULL,
  };
  ir_set_metadata(holder, IR_METADATA_SYMBOL, strings);
}
