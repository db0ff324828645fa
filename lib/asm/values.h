/* Values, the expressions that compute them, and the symbols and structures that name them. */
#ifndef C2XX_ASM_VALUES_H
#define C2XX_ASM_VALUES_H

#include "assembler.h"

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
  GHashTable *members; /* name to struct member in structures.c */
  int32_t origin, size_words;
  unsigned field_bits;
};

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

/* structures.c */

/* Declares the label as the next member of the open structure. */
void as_add_member(struct assembler *as, int64_t size_words, const struct structure *type);
void as_add_field_member(struct assembler *as, unsigned bits);
/* The offset of the member that `path` (".a.b") names. */
bool as_member_offset(struct assembler *as, const struct structure *structure, struct span path,
                      int32_t *offset_words);
extern const struct directive as_structure_directives[];

#endif
