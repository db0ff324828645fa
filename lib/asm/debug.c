/* The debug directives of TI's compiler, turned into COFF symbols in the order in which they come;
 * and under -g, one pseudo-function for each section, to hold the lines of the assembly itself.
 * All of this happens in the final pass. */
#include "sections.h"
#include "source.h"

enum { FUNCTION_TYPE = COFF_FUNCTION_OF << COFF_BASE_TYPE_BITS };

/* A function's symbol waits for its .func, because COFF wants it right before the .bf. */
struct description {
  struct coff_symbol symbol;
  struct symbol *described; /* whose one entry in the symbol table this is, or NULL */
  const char *tag_name;
};

struct debug {
  bool has_directives;
  const char *file;      /* of the last file symbol */
  const char *line_file; /* named by a .file within the function, if it is another */
  struct description waiting;
  struct coff_symbol *function, *begin, *tag; /* those that are open */
  struct section *function_section;
  unsigned open_blocks;
  GHashTable *tags;         /* name to the latest symbol */
  GArray *tags_not_yet_met; /* of struct tag_use */
};

struct tag_use {
  struct coff_symbol *user;
  const char *name;
};

struct debug *as_new_debug(struct arena *arena) {
  struct debug *debug = ARENA_NEW(arena, struct debug);
  debug->tags = arena_table(arena, g_str_hash, g_str_equal);
  debug->tags_not_yet_met = arena_array(arena, sizeof(struct tag_use));
  return debug;
}

static void add_file(struct assembler *as, const char *name) {
  struct coff_symbol *symbol = coff_add_symbol(as->object, name, COFF_CLASS_FILE);
  symbol->place = COFF_DEBUG;
  as->debug->file = symbol->name;
}

/* The first symbol names a file: the source itself, unless a .file comes first. */
static void require_file(struct assembler *as) {
  g_autofree char *base_name = g_path_get_basename(as->object->name);
  if (!as->debug->file)
    add_file(as, as->options->line_numbers ? as->object->name : base_name);
}

static struct coff_symbol *add_symbol(struct assembler *as, const char *name,
                                      enum coff_class class) {
  require_file(as);
  struct coff_symbol *symbol = coff_add_symbol(as->object, name, class);
  symbol->has_details = true;
  return symbol;
}

static struct coff_symbol *add_mark(struct assembler *as, const char *name, enum coff_class class,
                                    struct section *section, uint32_t line) {
  struct coff_symbol *mark = add_symbol(as, name, class);
  as_place_symbol(mark, (struct value){(int32_t)section->size_words, .section = section});
  mark->line = line;
  return mark;
}

static struct coff_symbol *add_described(struct assembler *as, struct description *description) {
  require_file(as);
  struct coff_symbol *symbol =
      coff_copy_symbol(as->object, &description->symbol, description->symbol.section, 0);
  if (description->described)
    description->described->coff = symbol;
  if (description->tag_name &&
      !(symbol->tag = g_hash_table_lookup(as->debug->tags, description->tag_name)))
    g_array_append_val(as->debug->tags_not_yet_met,
                       ((struct tag_use){symbol, description->tag_name}));
  description->symbol.name = NULL;
  return symbol;
}

static void add_waiting(struct assembler *as) {
  if (as->debug->waiting.symbol.name)
    add_described(as, &as->debug->waiting);
}

/* .file "NAME" */
static void run_file(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct debug *debug = as->debug;
  g_autofree char *name = as_scan_text(as, "");
  if (debug->function)
    debug->line_file = strcmp(name, debug->file) ? arena_strdup(as->object->arena, name) : NULL;
  else
    add_file(as, name);
}

static uint32_t scan_count(struct assembler *as, const char *what, int32_t max) {
  return as_optional_operand(as) ? as_number(as, what, 0, max) : 0;
}

static const char *scan_any_name(struct assembler *as) {
  g_autofree char *name = as_scan_text(as, ",");
  if (!*name)
    as_error(as, as->at, "expected a name");
  return arena_strdup(as->arena, name);
}

/* NAME,VALUE[,TYPE[,CLASS[,BITS[,TAG[,DIMENSION...]]]]] */
static struct value scan_description(struct assembler *as, struct description *description) {
  struct coff_symbol *symbol = &description->symbol;
  *description = (struct description){.symbol = {.name = scan_any_name(as), .has_details = true}};
  as_expect(as, ',');
  struct value value = as_expression(as);
  as_place_symbol(symbol, value);
  symbol->type = scan_count(as, "the type", INT32_MAX);
  symbol->storage_class = scan_count(as, "the storage class", COFF_CLASS_BIT_FIELD);
  symbol->size_bits = scan_count(as, "the size in bits", INT32_MAX);
  description->tag_name = as_optional_operand(as) ? scan_any_name(as) : NULL;
  for (unsigned i = 0; as_peek(as) == ','; i++) {
    uint32_t dimension = scan_count(as, "the dimension", UINT16_MAX);
    if (i < COFF_MAX_DIMENSIONS)
      symbol->dimensions[i] = dimension;
  }
  return value;
}

/* Outside a function, the description of a label becomes that label's own symbol. Within one it
 * cannot: the linker may drop the function with all that it holds. False if there is nothing to
 * add. */
static bool link_description(struct assembler *as, struct description *description,
                             struct value value) {
  struct coff_symbol *symbol = &description->symbol;
  struct symbol *named = as_find_symbol(as, span_of(symbol->name));
  bool is_named =
      value.section && value.symbol == named && named && named->value.number == value.number;
  /* Details without a type are how COFF marks the name of a section. */
  symbol->has_details = symbol->type || !value.section;
  if (symbol->storage_class == COFF_CLASS_TYPEDEF && !is_address(value))
    symbol->place = COFF_DEBUG;
  if (symbol->place == COFF_UNDEFINED || (is_named && named->coff))
    return false;
  if (is_named && !as->debug->function) {
    description->described = named;
    symbol->storage_class =
        named->is_global || named->is_load_label ? as_storage_class(named) : COFF_CLASS_STATIC;
  } else if (symbol->storage_class == COFF_CLASS_EXTERNAL) {
    symbol->storage_class = COFF_CLASS_STATIC;
  }
  return true;
}

static void run_sym(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct description description;
  struct value value = scan_description(as, &description);
  bool is_function =
      value.section && coff_outer_derivation(description.symbol.type) == COFF_FUNCTION_OF;
  if (is_function)
    add_waiting(as);
  if (!link_description(as, &description, value) || (is_function && as->debug->function))
    return;
  if (is_function)
    as->debug->waiting = description;
  else
    add_described(as, &description);
}

/* .debug "MEANING", and then the operands of .sym */
static void run_debug(struct assembler *as, G_GNUC_UNUSED int variant) {
  g_autofree char *meaning = as_scan_text(as, ",");
  as_expect(as, ',');
  struct description description;
  scan_description(as, &description);
  struct coff_symbol *symbol = &description.symbol;
  bool is_parameter = symbol->storage_class == COFF_CLASS_ARGUMENT;
  symbol->meaning = arena_printf(as->arena, "%s%s", meaning, is_parameter ? " parameter" : "");
  symbol->storage_class = COFF_CLASS_PLACE;
  symbol->has_details = symbol->type;
  if (symbol->place != COFF_UNDEFINED)
    add_described(as, &description);
}

static bool require(struct assembler *as, bool is_open, const char *opener) {
  struct span name = as->statement.operation;
  if (!is_open)
    as_error(as, name.start, "%.*s without %s", name.length, name.start, opener);
  return is_open;
}

/* .stag NAME[,BITS], .utag and .etag */
static void run_tag(struct assembler *as, int class) {
  struct debug *debug = as->debug;
  if (debug->tag)
    as_error(as, as->statement.operation.start, "the tag '%s' has no .eos", debug->tag->name);
  debug->tag = add_symbol(as, scan_any_name(as), class);
  debug->tag->place = COFF_DEBUG;
  debug->tag->type = class == COFF_CLASS_STRUCT_TAG  ? COFF_TYPE_STRUCT
                     : class == COFF_CLASS_UNION_TAG ? COFF_TYPE_UNION
                                                     : COFF_TYPE_ENUM;
  debug->tag->size_bits = scan_count(as, "the size in bits", INT32_MAX);
  g_hash_table_insert(debug->tags, (char *)debug->tag->name, debug->tag);
}

static void run_member(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct description description;
  as_check_number(as, as->statement.operands, scan_description(as, &description),
                  "a member's value", INT32_MIN, INT32_MAX);
  if (require(as, as->debug->tag, ".stag, .utag or .etag"))
    add_described(as, &description);
}

static void run_eos(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct coff_symbol *tag = g_steal_pointer(&as->debug->tag);
  if (!require(as, tag, ".stag, .utag or .etag"))
    return;
  struct coff_symbol *end = add_symbol(as, ".eos", COFF_CLASS_END_OF_MEMBERS);
  end->place = COFF_DEBUG;
  end->type = tag->type;
  end->tag = tag;
  end->size_bits = tag->size_bits;
}

static struct coff_symbol *add_pseudo_function(struct assembler *as, struct section *section) {
  struct coff_symbol *function =
      add_mark(as, COFF_ASSEMBLY_FUNCTION, COFF_CLASS_STATIC, section, 0);
  function->type = FUNCTION_TYPE;
  return function;
}

static uint32_t scan_line(struct assembler *as) {
  return as_at_operand_end(as) ? 0 : as_number(as, "the line", 0, INT32_MAX);
}

/* .func [LINE], after the function's .sym */
static void run_func(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct debug *debug = as->debug;
  const struct coff_symbol *waiting = &debug->waiting.symbol;
  if (debug->function)
    as_error(as, as->statement.operation.start, "the function '%s' has no .endfunc",
             debug->function->name);
  debug->has_directives = true;
  debug->function = waiting->name ? add_described(as, &debug->waiting)
                                  : add_pseudo_function(as, as->pass.section);
  debug->function_section = as->section_list->pdata[debug->function->section->index];
  debug->function->lines = arena_array(as->object->arena, sizeof(struct coff_line));
  debug->begin = add_mark(as, ".bf", COFF_CLASS_FUNCTION, debug->function_section, scan_line(as));
}

/* .endfunc [LINE[,REGISTER_MASK[,FRAME_WORDS]]] */
static void run_endfunc(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct debug *debug = as->debug;
  struct coff_symbol *function = g_steal_pointer(&debug->function);
  if (!require(as, function, ".func"))
    return;
  if (debug->open_blocks)
    as_error(as, as->statement.operation.start, "a .block has no .endblock");
  struct coff_symbol *end =
      add_mark(as, ".ef", COFF_CLASS_FUNCTION, debug->function_section, scan_line(as));
  function->size_words = (uint32_t)end->value - function->value;
  debug->begin->register_mask =
      as_optional_operand(as) ? as_number(as, "the mask", INT32_MIN, INT32_MAX) : 0;
  debug->begin->frame_words = scan_count(as, "the frame's size", ISA_SPACE_WORDS);
  debug->open_blocks = 0;
  if (debug->line_file)
    add_file(as, g_steal_pointer(&debug->line_file));
}

/* .block [LINE] and .endblock [LINE] */
static void run_block(struct assembler *as, int opens) {
  struct debug *debug = as->debug;
  if (!require(as, debug->function, ".func") || !require(as, opens || debug->open_blocks, ".block"))
    return;
  debug->open_blocks = opens ? debug->open_blocks + 1 : debug->open_blocks - 1;
  add_mark(as, opens ? ".bb" : ".eb", COFF_CLASS_BLOCK, debug->function_section, scan_line(as));
}

/* .line N counts from the function's first line, which is 1. A line of another file counts from the
 * start of that: .line N,"FILE", or after a .file within the function. TI also allows .line
 * N,ADDRESS. */
static void run_line(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct debug *debug = as->debug;
  int64_t number = as_number(as, "the line", INT32_MIN, INT32_MAX);
  struct value address = as_here(as);
  g_autofree char *named_file = NULL;
  if (as_optional_operand(as) && as_peek(as) == '"')
    named_file = as_scan_text(as, "");
  else if (!as_at_end(as))
    address = as_expression(as);
  if (!debug->function || address.section != debug->function_section)
    return;
  struct coff_line line = {address.number, number, debug->line_file};
  if (named_file)
    line.file =
        strcmp(named_file, debug->file) ? arena_strdup(as->object->arena, named_file) : NULL;
  else if (!line.file)
    line.line = CLAMP(number + MAX(debug->begin->line, 1) - 1, 0, INT32_MAX);
  g_array_append_val(debug->function->lines, line);
}

/* A macro's code belongs to the line that uses it. */
void as_record_line(struct assembler *as) {
  struct section *section = as->pass.section;
  if (!as->pass.is_final || !as->options->line_numbers)
    return;
  const struct frame *frame = as_frame(as);
  while (frame->expansion)
    frame--;
  bool is_included = strcmp(frame->rest.file, as->object->name) != 0;
  struct coff_line line = {section->size_words, frame->rest.line,
                           is_included ? arena_strdup(as->object->arena, frame->rest.file) : NULL};
  if (!section->lines)
    section->lines = arena_array(as->object->arena, sizeof line);
  g_array_append_val(section->lines, line);
}

static void add_assembly_lines(struct assembler *as, struct section *section) {
  const GArray *lines = section->lines;
  struct coff_symbol *function = add_pseudo_function(as, section);
  function->value = 0;
  function->size_words = section->size_words;
  function->lines = section->lines;
  add_mark(as, ".bf", COFF_CLASS_FUNCTION, section, 1)->value = 0;
  add_mark(as, ".ef", COFF_CLASS_FUNCTION, section,
           g_array_index(lines, struct coff_line, lines->len - 1).line);
}

void as_finish_debug(struct assembler *as) {
  struct debug *debug = as->debug;
  as->failed = false;
  if (debug->function)
    as_error(as, NULL, "the function '%s' has no .endfunc", debug->function->name);
  if (debug->tag)
    as_error(as, NULL, "the tag '%s' has no .eos", debug->tag->name);
  require_file(as);
  add_waiting(as);
  for (unsigned i = 0; i < debug->tags_not_yet_met->len; i++) {
    const struct tag_use *use = &g_array_index(debug->tags_not_yet_met, struct tag_use, i);
    use->user->tag = g_hash_table_lookup(debug->tags, use->name);
  }
  for (unsigned i = 0; !debug->has_directives && i < as->section_list->len; i++) {
    struct section *section = as->section_list->pdata[i];
    if (section->lines)
      add_assembly_lines(as, section);
  }
}

const struct directive as_debug_directives[] = {
    {".file", run_file, 0, FINAL_PASS_ONLY},
    {".sym", run_sym, 0, FINAL_PASS_ONLY},
    {".debug", run_debug, 0, FINAL_PASS_ONLY},
    {".stag", run_tag, COFF_CLASS_STRUCT_TAG, FINAL_PASS_ONLY},
    {".utag", run_tag, COFF_CLASS_UNION_TAG, FINAL_PASS_ONLY},
    {".etag", run_tag, COFF_CLASS_ENUM_TAG, FINAL_PASS_ONLY},
    {".member", run_member, 0, FINAL_PASS_ONLY},
    {".eos", run_eos, 0, FINAL_PASS_ONLY},
    {".func", run_func, 0, FINAL_PASS_ONLY},
    {".endfunc", run_endfunc, 0, FINAL_PASS_ONLY},
    {".block", run_block, true, FINAL_PASS_ONLY},
    {".endblock", run_block, false, FINAL_PASS_ONLY},
    {".line", run_line, 0, FINAL_PASS_ONLY},
    {0},
};
