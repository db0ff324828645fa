/* .struct names offsets and takes no memory. The members of `tag .struct` are `tag.member`, and
 * after `label .tag tag` also `label.member`. Without a tag they are plain constants. */
#include "listing.h"
#include "source.h"

struct member {
  int32_t offset_words;
  const struct structure *structure;
};

static void declare_member(struct assembler *as, int32_t offset_words,
                           const struct structure *type) {
  struct structure *structure = as->pass.structure;
  struct span name = as->statement.label;
  struct member member = {structure->origin + offset_words, type};
  as_list_value(as, (struct value){.number = member.offset_words});
  if (!name.length)
    return;
  if (!structure->tag) {
    struct symbol *symbol = as_define(as, name, (struct value){.number = member.offset_words});
    if (symbol) {
      symbol->structure = type;
      symbol->structure_pass = as->pass.number;
    }
  } else if (!g_hash_table_insert(structure->members,
                                  arena_strdup(as->arena, as_symbol_key(as, name)),
                                  arena_copy(as->arena, &member, sizeof member))) {
    as_error(as, name.start, "'%s' already has this member", structure->tag->name);
  }
}

static void extend(struct assembler *as, int64_t words) {
  struct structure *structure = as->pass.structure;
  if (structure->size_words + words > ISA_SPACE_WORDS)
    as_error(as, as->statement.operands,
             "the structure is larger than the %d words that the chip can address",
             ISA_SPACE_WORDS);
  else
    structure->size_words += (int32_t)words;
  structure->field_bits = 0;
}

void as_add_member(struct assembler *as, int64_t size_words, const struct structure *type) {
  declare_member(as, as->pass.structure->size_words, type);
  extend(as, size_words);
}

void as_add_field_member(struct assembler *as, unsigned bits) {
  struct structure *structure = as->pass.structure;
  if (structure->field_bits && structure->field_bits + bits <= ISA_WORD_BITS) {
    declare_member(as, structure->size_words - 1, NULL);
    structure->field_bits += bits;
  } else {
    as_add_member(as, bits > ISA_WORD_BITS ? 2 : 1, NULL);
    structure->field_bits = bits % ISA_WORD_BITS;
  }
}

bool as_member_offset(struct assembler *as, const struct structure *structure, struct span path,
                      int32_t *offset_words) {
  const char *end = path.start + path.length;
  *offset_words = 0;
  for (const char *dot = path.start, *next; dot < end; dot = next) {
    next = memchr(dot + 1, '.', end - dot - 1);
    next = next ? next : end;
    struct span name = {dot + 1, (int)(next - dot - 1)};
    const struct member *member =
        structure && name.length ? g_hash_table_lookup(structure->members, as_symbol_key(as, name))
                                 : NULL;
    if (!member)
      return false;
    *offset_words += member->offset_words;
    structure = member->structure;
  }
  return true;
}

/* [TAG] .struct [FIRST_OFFSET] */
static void run_struct(struct assembler *as, G_GNUC_UNUSED int variant) {
  enum { TABLE_COST_BYTES = 512 };
  as_spend(as, 0, TABLE_COST_BYTES);
  struct structure *structure = ARENA_NEW(as->arena, struct structure);
  structure->origin =
      as_at_end(as) ? 0
                    : as_known_number(as, "the first offset", -ISA_SPACE_WORDS, ISA_SPACE_WORDS);
  structure->members = arena_table(as->arena, g_str_hash, g_str_equal);
  structure->tag = as->statement.label.length ? as_enter_symbol(as, as->statement.label) : NULL;
  as->pass.structure = structure;
}

/* [SIZE] .endstruct. The tag, too, stands for the size. */
static void run_endstruct(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct structure *structure = g_steal_pointer(&as->pass.structure);
  if (!structure) {
    as_error(as, as->statement.operation.start, ".endstruct without .struct");
    return;
  }
  struct value size = {.number = structure->size_words};
  as_define(as, as->statement.label, size);
  as_list_value(as, size);
  if (structure->tag) {
    as_define(as, span_of(structure->tag->name), size);
    structure->tag->structure = structure;
    structure->tag->structure_pass = as->pass.number;
  }
}

/* NAME .tag TAG, or within a structure MEMBER .tag TAG[,COUNT] */
static void run_tag(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct span name = as_expect_name(as);
  const struct symbol *tag = as_find_symbol(as, name);
  if (!tag || tag->structure_pass != as->pass.number || !tag->structure ||
      tag->structure->tag != tag) {
    as_error(as, name.start, "no structure '%.*s' is declared above", name.length, name.start);
  } else if (as->pass.structure) {
    int64_t count =
        as_optional_operand(as) ? as_known_number(as, "the count", 0, ISA_SPACE_WORDS) : 1;
    as_add_member(as, count * tag->structure->size_words, tag->structure);
  } else if (!as->statement.label.length) {
    as_error(as, as->statement.operation.start, "the name to tag must stand in column 1");
  } else {
    struct symbol *symbol = as_enter_symbol(as, as->statement.label);
    symbol->structure = tag->structure;
    symbol->structure_pass = as->pass.number;
  }
}

const struct directive as_structure_directives[] = {
    {".struct", run_struct, 0, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".endstruct", run_endstruct, 0, OWNS_LABEL},
    {".tag", run_tag, 0, OWNS_LABEL},
    {0},
};
