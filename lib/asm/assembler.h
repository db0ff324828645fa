/* The assembler's state, and what its files offer each other.
 *
 * The source is read several times. Each pass runs every statement, but only the final one reports
 * errors and records relocations, debug symbols and the listing. A symbol keeps its value from the
 * pass before, which is how forward references work. No size may depend on such a value: it is
 * marked `forward`, and takes the long form of an instruction in every pass. So labels never move.
 */
#ifndef C2XX_ASM_ASSEMBLER_H
#define C2XX_ASM_ASSEMBLER_H

#include "c2xx/asm.h"

#include <string.h>

/* Limits, far above real use. */
enum {
  MAX_NESTING = 200, /* of includes, macros and loops together; of parentheses; of substitutions */
  MAX_LINE_BYTES = 1 << 16,
  MAX_OBJECT_WORDS = 1 << 24,
  MAX_EXPANSION_LINES = 4000000, /* read from includes, macros and loops, in all passes together */
  MAX_EXPANSION_MIB = 128,       /* likewise, with the text that substitution makes */
};

/* Part of a line. */
struct span {
  const char *start;
  int length;
};

struct section {
  struct coff_section *coff;
  GArray *words; /* NULL if uninitialized */
  uint32_t size_words;
  unsigned field_bits; /* taken by .field, from the top of the last word */
  bool ends_in_code;
  bool is_absolute; /* .asect: labels are numbers, from `origin` on */
  int32_t origin;
  GArray *gaps;  /* of struct gap in sections.c, which blocking left */
  GArray *lines; /* of struct coff_line, for -g */
};

/* A number; or an address, which is `number` words into `section`, or else past the external
 * `symbol`. With a section, `symbol` is the label that the address was derived from, if any. */
struct value {
  int32_t number;
  struct section *section;
  struct symbol *symbol;
  bool forward;     /* depends on something that was not defined above */
  bool unknown;     /* has no value (yet); an error has been reported if the pass is final */
  bool is_register; /* AR0 to AR7, or a symbol set to one */
  bool is_page;     /* an address, shifted right by 7 */
};

static inline bool is_address(struct value value) {
  return value.section || value.symbol;
}

struct symbol {
  const char *name;
  struct value value;
  unsigned pass; /* the last that defined it, or 0 */
  struct location defined_at;
  bool is_label, is_load_label, is_local;
  bool is_global, is_weak, is_used;
  const struct structure *structure; /* of which it is an instance, or the tag */
  unsigned structure_pass;           /* the last that said so */
  struct coff_symbol *coff;
  GArray *references; /* line numbers, for the cross-reference */
};

struct structure {
  struct symbol *tag;  /* or NULL */
  GHashTable *members; /* name to struct member */
  int32_t origin, size_words;
  unsigned field_bits;
};

struct member {
  int32_t offset_words;
  const struct structure *structure;
};

/* A relocation whose target may have no COFF symbol yet. */
struct fixup {
  struct section *section;
  uint32_t offset_words;
  enum coff_relocation_type type;
  struct value target;
};

/* Whole lines of a source that lives as long as the assembler. */
struct text {
  const char *start, *end;
  const char *file;
  unsigned line; /* of the one before `start` */
};

enum frame_kind { FRAME_FILE, FRAME_MACRO, FRAME_LOOP };

/* A text that is being read. */
struct frame {
  enum frame_kind kind;
  struct text whole, rest;
  unsigned outer_conditions;
  bool is_listed;
  const char *macro_name;
  GHashTable *substitutions; /* a macro's own, also in the frames that it opens; or NULL */
  unsigned expansion;        /* numbers the macro's expansions, likewise; or 0 */
  int32_t turns_left;
};

struct statement {
  struct span label, operation; /* empty if absent */
  bool label_has_colon;
  const char *operands;
};

enum directive_flag {
  OWNS_LABEL = 1 << 0,       /* else the label is defined first, as the current address */
  UNSUBSTITUTED = 1 << 1,    /* only forced substitution applies */
  VERBATIM = 1 << 2,         /* not even that */
  CONDITIONAL = 1 << 3,      /* runs in a block that is skipped, too */
  NOT_IN_STRUCTURE = 1 << 4, /* not between .struct and .endstruct */
  FINAL_PASS_ONLY = 1 << 5,
  EXPANSION_DETAIL = 1 << 6, /* hidden by .drnolist */
  UNLISTED = 1 << 7,
  TAKES_BLOCK = 1 << 8, /* the lines up to its closing directive */
};

struct assembler;

struct directive {
  const char *name;
  void (*run)(struct assembler *as, int variant);
  int variant;
  unsigned flags;
};

/* The state that each pass starts afresh. */
struct pass {
  unsigned number; /* from 1 */
  bool is_final;
  unsigned unknown_symbols; /* set to a value that is unknown */
  GHashTable *macros, *substitutions;
  unsigned expansions, local_block;
  struct section *section;
  uint32_t total_words;
  struct structure *structure; /* being declared */
  bool port, has_mapped_registers;
  bool is_repeating;         /* the last instruction was RPT */
  unsigned words_after_norm; /* that may not yet use its AR */
};

struct assembler {
  struct diagnostics *diag;
  const struct asm_options *options;
  struct arena *arena;
  struct coff_object *object;
  struct pass pass;
  bool stopped;
  unsigned errors, warnings;

  GArray *frames;     /* of struct frame, the innermost last */
  GArray *conditions; /* of struct condition in conditions.c */
  GHashTable *files;  /* path to text */
  size_t expansion_lines, expansion_bytes;

  /* The current statement. The scanner is `at` a place in `line`. */
  GString *raw_line, *expanded_line;
  const char *line, *at;
  struct statement statement;
  bool failed; /* only its first error is reported */

  GHashTable *directives, *spellings; /* by name, in lower case */
  GHashTable *symbols, *sections;
  GPtrArray *symbol_list, *section_list; /* in order of appearance */
  GArray *fixups;
  GString *scratch; /* for the key of one lookup */
  struct debug *debug;
  struct listing *listing; /* or NULL */
};

/* messages.c. `at` points into the current line, or is NULL. */

struct location as_location(const struct assembler *as, const char *at);
void as_error(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void as_warning(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An error that is reported in any pass, and ends the assembly. */
void as_stop(struct assembler *as, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
extern const struct directive as_message_directives[];

/* scan.c. Each scanner first skips blanks. */

static inline bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}
static inline bool is_name_start(char c) {
  return g_ascii_isalpha(c) || c == '_' || c == '$' || c == '.';
}
static inline bool is_name_part(char c) {
  return is_name_start(c) || g_ascii_isdigit(c);
}
static inline const char *skip_blanks(const char *text) {
  while (is_blank(*text))
    text++;
  return text;
}
static inline struct span span_of(const char *text) {
  return (struct span){text, (int)strlen(text)};
}

bool as_span_is(struct span span, const char *word); /* in either case */
struct span as_name_at(const char *text);            /* empty if there is none */
/* Past the closing quote of the string that starts at `text`; NULL if it is not closed. */
const char *as_quote_end(const char *text);
/* The span as a string, valid until the next call. */
const char *as_key(struct assembler *as, struct span span);
const char *as_lower_key(struct assembler *as, struct span span);

char as_peek(struct assembler *as);
bool as_at_end(struct assembler *as);         /* of the statement */
bool as_at_operand_end(struct assembler *as); /* or at a comma */
bool as_accept(struct assembler *as, char c);
bool as_expect(struct assembler *as, char c);
/* Skips a comma; true if an operand follows it. */
bool as_optional_operand(struct assembler *as);
struct span as_expect_name(struct assembler *as);
/* The next operand as text: a string without its quotes, or else all up to one of `delimiters` or
 * a comment. The caller frees it. */
char *as_scan_text(struct assembler *as, const char *delimiters);
void as_skip_rest(struct assembler *as);
void as_expect_end(struct assembler *as);

/* expression.c */

/* The base in which a whole token is a constant (2, 8, 10 or 16), or 0. */
unsigned as_parse_number(struct span token, uint64_t *number);
struct value as_expression(struct assembler *as);
/* A number from `min` to `max`; after an error, the one nearest to 0. `what` is for messages. */
int32_t as_check_number(struct assembler *as, const char *at, struct value value, const char *what,
                        int32_t min, int32_t max);
int32_t as_number(struct assembler *as, const char *what, int32_t min, int32_t max);
/* The same, without forward references: for what decides sizes. */
int32_t as_known_number(struct assembler *as, const char *what, int32_t min, int32_t max);
/* Evaluates a text from outside the current line. */
int32_t as_known_number_in(struct assembler *as, const char *text, const char *what);

/* symbols.c */

bool as_is_register_name(struct span name);
/* The name under which the symbol is entered, valid until the next key is made. */
const char *as_symbol_key(struct assembler *as, struct span name);
struct symbol *as_find_symbol(struct assembler *as, struct span name);
struct symbol *as_enter_symbol(struct assembler *as, struct span name);
struct value as_symbol_value(struct assembler *as, struct span name);
/* Each returns NULL if the name is empty or was defined already. */
struct symbol *as_define(struct assembler *as, struct span name, struct value value);
struct symbol *as_define_label(struct assembler *as, struct span name, struct value address);
void as_define_from_option(struct assembler *as, const char *definition);
extern const struct directive as_symbol_directives[];

/* sections.c */

void as_start_sections(struct assembler *as);
struct value as_here(const struct assembler *as);
void as_emit(struct assembler *as, uint16_t word);
/* Records that the next word holds `target`, if that is an address. */
void as_relocate_next(struct assembler *as, enum coff_relocation_type type, struct value target);
extern const struct directive as_section_directives[];

/* data.c */

/* Warns if the value does not fit in `bits`, signed or unsigned. */
void as_check_width(struct assembler *as, const char *at, struct value value, unsigned bits);
extern const struct directive as_data_directives[];

/* structures.c */

/* Declares the label as the next member of the open structure. */
void as_add_member(struct assembler *as, int64_t size_words, const struct structure *type);
void as_add_field_member(struct assembler *as, unsigned bits);
/* The offset of the member that `path` (".a.b") names. */
bool as_member_offset(struct assembler *as, const struct structure *structure, struct span path,
                      int32_t *offset_words);
extern const struct directive as_structure_directives[];

/* input.c */

static inline struct frame *as_frame(const struct assembler *as) {
  return &g_array_index(as->frames, struct frame, as->frames->len - 1);
}
struct text as_whole_text(const char *file, const char *contents);
/* Moves the first line of `text` to `line`; false if there is none. */
bool as_take_line(struct text *text, GString *line);
/* NULL after an error. The pointer lasts until the next push. */
struct frame *as_push(struct assembler *as, enum frame_kind kind, struct text text);
/* Leaves the innermost frame of this kind, after the current statement. False if there is none. */
bool as_leave(struct assembler *as, enum frame_kind kind);
/* Reads the next line into raw_line; false at the end of the source. */
bool as_next_line(struct assembler *as);
/* Counts work against the limits of expansion; false once they are passed. */
bool as_spend(struct assembler *as, size_t lines, size_t bytes);
/* Takes the lines of `text` up to the directive `closer` that matches an `opener` just read. */
bool as_take_block(struct assembler *as, struct text *text, const char *opener, const char *closer,
                   struct text *block);
/* The path of the file that the next operand names, or NULL after an error. */
const char *as_scan_path(struct assembler *as);
extern const struct directive as_input_directives[];

/* statement.c */

void as_index_directives(struct assembler *as);
struct statement as_split(struct assembler *as, const char *line);
void as_run_line(struct assembler *as);

/* conditions.c */

GArray *as_new_conditions(struct arena *arena);
bool as_is_skipping(const struct assembler *as);
/* Whether this directive, met while skipping, will evaluate its operand. */
bool as_tests_condition(const struct assembler *as, const struct directive *directive);
/* Reports the innermost .if, if more than `count` are open, and closes those. */
void as_close_conditions(struct assembler *as, unsigned count);
extern const struct directive as_condition_directives[];

/* macros.c */

/* Expands the macro that the statement names; false if there is none. */
bool as_call_macro(struct assembler *as, bool in_any_case);
extern const struct directive as_macro_directives[];

/* substitution.c */

struct substitution {
  bool is_final; /* a macro's argument, which was expanded where it was written */
  bool is_active;
  char text[];
};

GHashTable *as_new_substitutions(void);
struct substitution *as_find_substitution(struct assembler *as, struct span name);
struct substitution *as_set_substitution(GHashTable *table, struct span name, const char *text);
/* Changes the symbol where it is found, or else makes a global one. */
void as_assign(struct assembler *as, struct span name, const char *text);
/* Each rewrites the current line, and returns whether that changed it. */
bool as_force_substitutions(struct assembler *as);
bool as_substitute(struct assembler *as);
extern const struct directive as_substitution_directives[];

/* string_functions.c */

/* If `name` is a string function, evaluates its call and returns the end of that; else NULL. */
const char *as_call_string_function(struct assembler *as, struct span name, int32_t *result);

/* spellings.c */

/* One way to write an instruction. */
struct spelling {
  const char *name;
  enum isa_op op;
  const char *syntax; /* as in struct isa_layout, and p: a next ARP that must be there */
  uint16_t condition;
};

/* Maps each mnemonic to a GArray of its spellings, the short forms first. */
void as_index_spellings(struct assembler *as);
/* "m[,shift][,ARn]" and so on, for messages. The caller frees it. */
char *as_describe_spellings(const GArray *spellings);
/* Why there is no instruction of this name, if there is more to say than that; else NULL. */
const char *as_foreign_mnemonic(struct span name);

/* operands.c */

enum { MAX_OPERANDS = 6 };

enum operand_kind {
  OPERAND_EMPTY,
  OPERAND_PLAIN,
  OPERAND_IMMEDIATE,
  OPERAND_INDIRECT,
  OPERAND_NAME
};

struct operand {
  enum operand_kind kind;
  const char *at;
  struct value value;     /* plain, immediate */
  enum isa_update update; /* indirect */
  struct span name;       /* of a condition or status bit */
};

struct operands {
  struct operand items[MAX_OPERANDS];
  unsigned count;
};

/* What the operands are to one spelling. Those that it lacks, or that were left out, are NULL. */
struct roles {
  const struct spelling *spelling;
  const struct operand *memory, *next_arp, *ar, *shift, *constant;
  const struct operand *conditions;
  unsigned condition_count;
};

void as_scan_operands(struct assembler *as, const GArray *spellings, struct operands *operands);
bool as_match(const struct spelling *spelling, const struct operands *operands,
              struct roles *roles);

/* instruction.c */

void as_instruction(struct assembler *as, const GArray *spellings);

/* debug.c */

struct debug *as_new_debug(struct arena *arena);
/* Under -g, notes that code of the current line starts here. */
void as_record_line(struct assembler *as);
void as_finish_debug(struct assembler *as);
extern const struct directive as_debug_directives[];

/* output.c */

/* Gives a COFF symbol the place and number of `value`. */
void as_place_symbol(struct coff_symbol *symbol, struct value value);
enum coff_class as_storage_class(const struct symbol *symbol);
void as_finish_object(struct assembler *as);

/* listing.c. All do nothing unless the pass is final and a listing is wanted. */

void as_start_listing(struct assembler *as, const char *source_name);
void as_list_before(struct assembler *as);
/* Shows this in place of the current address. */
void as_list_value(struct assembler *as, struct value value);
/* Shows the word before, to which the statement adds. */
void as_list_last_word(struct assembler *as);
void as_list_use(struct assembler *as, struct symbol *symbol);
void as_list_message(struct assembler *as, const char *severity, const char *text);
void as_list_after(struct assembler *as, const struct directive *directive, bool was_skipped);
void as_finish_listing(struct assembler *as);
extern const struct directive as_listing_directives[];

#endif
