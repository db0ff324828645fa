/* The importer is the only part of the back end that sees LLVM. It legalizes as it reads: whatever
 * the type, a value becomes one word, one long, or a row of longs. */
#ifndef CODEGEN_IMPORT_H
#define CODEGEN_IMPORT_H

#include "c2xx/ir_tools.h"
#include "passes.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

enum { MAX_PARTS = 8, BYTE_BITS = 8, LONG_LONG_BITS = 64 };

/* The parts of an integer come low first, and the bits above its width are zero. A pointer is its
 * word address. A struct is the parts of its members. */
struct value {
  unsigned count, bits;
  struct node *parts[MAX_PARTS];
};

struct importer {
  struct module *module;
  LLVMTargetDataRef layout;
  LLVMContextRef context;
  GHashTable *symbols; /* by LLVM's global */
  GHashTable *file_names, *inlined_calls;
  /* Of the function at hand. */
  struct builder b;
  GHashTable *values, *blocks;
  struct node *result_address; /* where a result of more than two words goes */
  struct node *returned;       /* where such results of its calls land */
  unsigned static_words;
  GPtrArray *measured; /* the addresses that it converts to integers */
};

/* globals.c */

struct symbol *symbol_of(struct importer *im, LLVMValueRef global);
unsigned size_words_of(struct importer *im, LLVMTypeRef type);
/* String `index` of the metadata `kind` on a global or an instruction; "" if the node is shorter,
 * NULL without one. */
const char *metadata_string(struct importer *im, LLVMValueRef owner, const char *kind,
                            unsigned index);
/* The value of a string attribute of a function, or NULL. */
const char *string_attribute(struct importer *im, LLVMValueRef function, const char *name);
bool has_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name);
LLVMTypeRef byval_type(LLVMValueRef function_or_call, unsigned parameter);

/* functions.c */
void import_function(struct importer *im, LLVMValueRef source);
void bind_value(struct importer *im, LLVMValueRef source, struct value value);

/* debug_info.c */
struct source_line line_of(struct importer *im, LLVMValueRef source);
/* After the function's instructions. */
void import_debug_variables(struct importer *im, LLVMValueRef source);

/* ways.c */
void import_measurements(struct importer *im, struct function *fn, LLVMValueRef source);
/* Once `block` has its successors. */
void import_ways(struct importer *im, LLVMValueRef terminator, struct block *block);
struct value import_select(struct importer *im, LLVMValueRef source);

/* frame_objects.c */
void import_parameters(struct importer *im, LLVMValueRef source);
LLVMValueRef adopt_parameter(struct importer *im, LLVMValueRef parameter, LLVMBasicBlockRef entry);
void import_alloca(struct importer *im, LLVMValueRef alloca);
void check_frame_size(struct function *fn);

/* values.c */
/* The value of an instruction that has been imported, an argument or a constant. */
struct value import_value(struct importer *im, LLVMValueRef source);
struct value operand_of(struct importer *im, LLVMValueRef user, unsigned index);
/* Builds an instruction or constant expression that is no phi, alloca or terminator. */
struct value import_operation(struct importer *im, LLVMValueRef source);
/* A value of `type` whose parts are all zero. */
struct value zero_of(struct importer *im, LLVMTypeRef type);
/* Adds what opt has found of the range of a load or a parameter. */
struct value with_range(struct importer *im, LLVMValueRef source, struct value value);
struct value load_value(struct importer *im, struct value shape, struct node *address,
                        bool is_volatile);
void store_value(struct importer *im, struct value value, struct node *address, bool is_volatile);
uint64_t constant_bits(LLVMValueRef constant);

static inline struct value single(struct node *node) {
  return (struct value){1, bits_of(node), {node}};
}

static inline struct value truth_value(struct node *node) {
  return (struct value){1, 1, {node}};
}

/* integers.c */
struct value integer_constant(struct builder *b, unsigned bits, uint64_t value);
struct value integer_resize(struct builder *b, struct value x, unsigned bits, bool is_signed);
struct value integer_binary(struct importer *im, enum op op, struct value x, struct value y);
/* For two long longs that are extensions of longs. */
struct value integer_multiply_signed(struct importer *im, struct value x, struct value y);
struct value integer_shift_by(struct builder *b, enum op op, struct value x, unsigned count);
struct node *integer_compare(struct builder *b, LLVMIntPredicate predicate, struct value x,
                             struct value y);
struct value value_select(struct builder *b, struct node *condition, struct value x,
                          struct value y);

/* floats.c */
struct value import_float_operation(struct importer *im, LLVMValueRef source, LLVMOpcode opcode);
struct node *float_compare(struct builder *b, LLVMRealPredicate predicate, struct node *x,
                           struct node *y);

/* float_constants.c */
#define FLOAT_SIGN 0x80000000U
#define FLOAT_INFINITY 0x7F800000U
/* LLVM's predicates are sets of these. */
enum float_outcome {
  FLOAT_EQUAL = 1,
  FLOAT_GREATER = 2,
  FLOAT_LESS = 4,
  FLOAT_UNORDERED = 8,
  FLOAT_ANY_OUTCOME = 15
};
/* For ==, <, <=, > or >=. Returns NULL where a helper is better. */
struct node *float_compare_with_constant(struct builder *b, unsigned outcomes, struct node *x,
                                         uint32_t k);
/* x * k, with a short way if k is a power of two. `product` is the general way. */
struct node *float_scale(struct builder *b, struct node *x, uint32_t k, struct node *product);

/* calls.c */
struct value import_call(struct importer *im, LLVMValueRef call);
/* Calls a C function of the runtime, whose result has `bits` bits. */
struct value call_runtime(struct importer *im, const char *name, unsigned bits, unsigned count,
                          const struct value *values);

/* intrinsics.c */
struct value import_intrinsic(struct importer *im, LLVMValueRef call, const char *name);

/* assembly.c */
struct value import_assembly(struct importer *im, LLVMValueRef call);

#endif
