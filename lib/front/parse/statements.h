/* Statements (C11 6.8). */
#ifndef FRONT_PARSE_STATEMENTS_H
#define FRONT_PARSE_STATEMENTS_H

#include "parse/parser.h"

/* Statements in the making. */
struct block {
  struct stmt *stmt, **tail;
  struct symbol **variables_tail;
  bool yields_value;  /* it is a statement expression, */
  struct expr *value; /* and this is its last statement */
};

struct switch_state {
  struct stmt *stmt;
  GArray *cases;
};

/* A label, with what only the parser needs to know. Every label is made as one. */
struct target {
  struct label label;
  const struct token *token; /* the definition, or else the first use */
  const struct enclosure *enclosure;
  bool is_defined, is_used;
  unsigned address; /* what &&label gives: a small number, or 0 if that is never asked */
};

/* statement.c */

struct stmt *stmt_new(struct parser *p, enum stmt_kind kind, const struct token *at);
struct block block_new(struct parser *p, const struct token *at);
struct stmt *block_add(struct block *block, struct stmt *stmt);
void block_add_expression(struct parser *p, struct block *block, struct expr *value);
/* From '{' to '}', in the current scope. */
void parse_block(struct parser *p, struct block *block);

/* label.c */

/* Reads a label or a case, if one is next. */
bool parse_label(struct parser *p, struct block *block);
void start_labels(struct parser *p);
void parse_local_labels(struct parser *p);
void parse_goto(struct parser *p, struct block *block);
struct expr *parse_label_address(struct parser *p);
void finish_labels(struct parser *p, struct block *body);

/* switch.c */

struct switch_state switch_start(struct stmt *stmt);
/* Also `default`. */
void parse_case(struct parser *p, struct target *target);
/* `selector` is the value before its promotion. */
void switch_finish(struct parser *p, struct switch_state *state, const struct expr *selector);

/* asm.c */

void parse_asm_statement(struct parser *p, struct block *block);
void parse_file_asm(struct parser *p);

#endif
