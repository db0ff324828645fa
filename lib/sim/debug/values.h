/* C types, variables and expressions, from the image's debug information. */
#ifndef SIM_VALUES_H
#define SIM_VALUES_H

#include "peripherals/board.h"

enum type_kind {
  TYPE_VOID,
  TYPE_INTEGER,
  TYPE_FLOAT,
  TYPE_ENUM,
  TYPE_POINTER,
  TYPE_FUNCTION,
  TYPE_ARRAY,
  TYPE_RECORD
};

struct type {
  enum type_kind kind;
  const char *name; /* of a type that is not derived */
  unsigned size_words;
  bool is_signed, is_character;
  bool is_octet;             /* only the low 8 bits of its word count */
  const struct type *target; /* pointed to, returned, or the element */
  unsigned count;            /* of an array */
  const struct coff_symbol *tag;
};

enum storage { STORAGE_NONE, STORAGE_MEMORY, STORAGE_REGISTER, STORAGE_SCATTERED };

/* Where one word of an object is that the optimizer has taken apart. */
struct word_home {
  bool exists;
  uint8_t space;
  uint16_t address;
};

/* A scalar without storage has its value here; all others are read when they are needed. */
struct value {
  const struct type *type;
  enum storage storage;
  enum space space;
  uint16_t address;               /* or the index in cpu_registers */
  const struct word_home *words;  /* if it is scattered; NULL if none of it is left */
  unsigned bit_offset, bit_count; /* of a bit-field */
  int64_t integer;
  double real;
  bool points_into_program; /* although its type does not say so */
};

/* One active function: the place from which names are looked up. */
struct view {
  const struct extent *function;
  const char *name; /* of that, or of the one inlined there */
  struct source_line line;
  unsigned inlined_depth; /* 0 for the function itself */
  uint16_t pc;            /* the instruction in progress */
  uint16_t resumes_at;    /* as a backtrace shows it */
  uint16_t ar[ISA_AR_COUNT];
  bool has_frame_pointer; /* TI's, from which the offsets of its debug records count */
  uint16_t frame_pointer;

  /* As the function was entered, if that was at its start. */
  bool was_entered, is_at_entry;
  uint16_t entry_ar1;
  uint64_t entry_instructions;
  const uint64_t *kept_bits; /* of each of its marks.kept; or NULL */

  bool is_innermost, was_interrupted;
  unsigned frame_depth; /* of its frame in its task */
};

struct scope {
  struct arena *arena;
  struct machine *machine;
  struct board *board;
  const struct view *view;    /* NULL: only what has a fixed address */
  const GArray *history;      /* of struct value: $1, $2 and so on; or NULL */
  const uint64_t *written_at; /* by data address: the count of instructions; or NULL */
  const char *error;          /* the first; values are meaningless once it is set */
  bool has_used_locals;
};

void scope_fail(struct scope *scope, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* types.c */

extern const struct type type_void, type_int, type_unsigned_int, type_long, type_unsigned_long,
    type_long_long, type_float;

const struct type *type_of_symbol(struct arena *arena, const struct coff_symbol *symbol);
const struct type *type_derived(struct arena *arena, enum type_kind kind, const struct type *target,
                                unsigned count);
/* "unsigned long", "struct point" or a typedef name; NULL if there is no such type. */
const struct type *type_named(struct scope *scope, const char *name);
/* As C declares `declarator`, which may be empty. */
const char *type_spelling(struct arena *arena, const struct type *type, const char *declarator);
/* Member or enumerator `index` of a tag, or NULL past the last. */
const struct coff_symbol *type_member(const struct program *program, const struct type *type,
                                      unsigned index);

static inline bool type_is_scalar(const struct type *type) {
  return type->kind >= TYPE_INTEGER && type->kind <= TYPE_POINTER;
}

/* variables.c */

/* A symbol's name as the source has it. */
const char *variable_name(struct arena *arena, const struct coff_symbol *symbol);
/* The arguments or the other locals that are visible in a view, outermost first. */
GPtrArray *variables_in(struct scope *scope, bool arguments);
struct value variable_value(struct scope *scope, const struct coff_symbol *symbol);
/* A parameter, while the machine stands at the first instruction of its function. */
struct value variable_at_entry(struct scope *scope, struct mark mark);
/* A variable, function, enumerator or peripheral register. Returns false if there is none. */
bool variable_find(struct scope *scope, const char *name, struct value *value);

/* registers.c */

struct cpu_register {
  const char *name;
  size_t offset_bytes, size_bytes; /* in struct cpu; no size for the status registers */
  unsigned bits;
};

/* A row without a name ends it. */
extern const struct cpu_register cpu_registers[];

bool register_find(const char *name, struct value *value);
uint32_t register_read(const struct machine *machine, unsigned index);
void register_write(struct machine *machine, unsigned index, uint32_t value);

/* value.c */

struct value value_of_integer(const struct type *type, int64_t integer);
struct value value_of_bits(const struct type *type, uint64_t bits);
struct value value_at(const struct type *type, enum space space, uint16_t address);
struct value value_optimized_out(const struct type *type);
/* The object of a type that starts so many words into another. */
struct value value_part(struct value whole, const struct type *type, unsigned offset_words);
/* Whether anything is left of it; of a scalar, whether all is. */
bool value_exists(struct value value);
/* The word of an object in memory or a scattered one. */
struct word_home value_word(struct value value, unsigned index);
/* Of a scalar, as memory would hold it. */
uint64_t value_bits(struct scope *scope, struct value value);
/* A scalar without storage; arrays and functions become pointers. */
struct value value_fetch(struct scope *scope, struct value value);
void value_assign(struct scope *scope, struct value to, struct value from);
struct value value_convert(struct scope *scope, struct value value, const struct type *type);
struct value value_member(struct scope *scope, struct value record,
                          const struct coff_symbol *member);
/* Element or member `index`, with the member's name or NULL. False past the last. */
bool value_child(struct scope *scope, struct value parent, unsigned index, const char **name,
                 struct value *child);
struct value value_pointed_to(struct scope *scope, struct value pointer);
struct value value_address(struct scope *scope, struct value value);
bool value_is_true(struct scope *scope, struct value value);

/* format.c */

/* `format` is one of GDB's letters x, d, u, o, t, c and a, or 0. */
const char *value_text(struct scope *scope, struct value value, char format);
const char *string_text(struct scope *scope, enum space space, uint16_t address,
                        unsigned max_words);

/* json.c */

/* The caller frees it, with free(). */
char *value_json(struct scope *scope, struct value value);

/* expression.c */

struct value scope_evaluate(struct scope *scope, const char *text);

#endif
