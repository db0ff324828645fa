/* What a function has in its frame from the start: parameters, and objects whose address is taken.
 */
#include "import.h"

#include "c2xx/ir_debug.h"

/* Objects up to this size in all go into a static frame. More would take RAM from the whole program
 * while the stack lies idle. */
enum { MAX_STATIC_OBJECT_WORDS = 48, MAX_FRAME_WORDS = 32767 };

static bool has_struct_parameter(LLVMValueRef source) {
  for (unsigned i = 0; i < LLVMCountParams(source); i++) {
    if (byval_type(source, i))
      return true;
  }
  return false;
}

/* The next argument, which lies below those before it. */
static struct variable *add_parameter(struct function *fn, unsigned words, int position) {
  struct variable *variable = variable_new(fn, words);
  variable->is_argument = true;
  variable->is_static &= fn->is_private;
  variable->position = position;
  g_ptr_array_add(fn->parameters, variable);
  return variable;
}

/* The parts of a wide integer lie in ascending order, so the highest is the first argument. */
static struct value import_scalar_parameter(struct importer *im, struct value value) {
  struct function *fn = im->b.fn;
  for (unsigned i = value.count; i-- > 0;) {
    unsigned words = value.parts[i]->words;
    fn->argument_words += words;
    value.parts[i] = node_add(&im->b, OP_PARAMETER, words, 0, NULL);
    value.parts[i]->variable = add_parameter(fn, words, -(int)fn->argument_words);
  }
  return value;
}

static void import_pointees(struct importer *im, LLVMValueRef parameter) {
  g_autofree char *text = ir_get_parameter_tag(parameter, IR_ATTR_POINTEES);
  if (!text)
    return;
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetParamParent(parameter));
  g_auto(GStrv) names = g_strsplit(text, " ", -1);
  GPtrArray *symbols = arena_ptr_array(im->module->arena);
  for (char **name = names; *name; name++)
    g_ptr_array_add(symbols, symbol_of(im, ir_find_symbol(module, *name)));
  import_value(im, parameter).parts[0]->pointees = symbols;
}

void import_parameters(struct importer *im, LLVMValueRef source) {
  struct function *fn = im->b.fn;
  fn->is_private &= !has_struct_parameter(source);
  if (zero_of(im, LLVMGetReturnType(LLVMGlobalGetValueType(source))).count > 1)
    im->result_address = import_scalar_parameter(im, single(constant_node(fn, 1, 0))).parts[0];
  for (unsigned i = 0; i < LLVMCountParams(source); i++) {
    LLVMValueRef parameter = LLVMGetParam(source, i);
    LLVMTypeRef type = byval_type(source, i);
    if (!type) {
      bind_value(im, parameter,
                 with_range(im, parameter,
                            import_scalar_parameter(im, zero_of(im, LLVMTypeOf(parameter)))));
      import_pointees(im, parameter);
      continue;
    }
    fn->argument_words += size_words_of(im, type);
    struct variable *object = add_parameter(fn, size_words_of(im, type), -(int)fn->argument_words);
    object->is_object = true;
    bind_value(im, parameter, single(frame_node(fn, object, 0)));
  }
}

static LLVMValueRef only_user(LLVMValueRef value) {
  LLVMUseRef use = LLVMGetFirstUse(value);
  return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* A parameter whose only use is to be stored in an object of its size is that object. Returns the
 * store, or the copy, which is then left out. */
LLVMValueRef adopt_parameter(struct importer *im, LLVMValueRef parameter, LLVMBasicBlockRef entry) {
  LLVMValueRef stored = parameter, store = only_user(parameter);
  if (store && LLVMIsAAddrSpaceCastInst(store))
    store = only_user(stored = store);
  if (!store || !LLVMIsAStoreInst(store) || LLVMGetInstructionParent(store) != entry ||
      LLVMGetOperand(store, 0) != stored)
    return NULL;
  LLVMValueRef alloca = LLVMIsAAllocaInst(LLVMGetOperand(store, 1));
  struct value value = import_value(im, parameter);
  struct variable *variable = value.parts[0]->variable;
  if (!alloca || value.parts[0]->op != OP_PARAMETER || !variable->is_argument ||
      variable->is_static || g_hash_table_contains(im->values, alloca) || im->b.fn->optimizes ||
      size_words_of(im, LLVMGetAllocatedType(alloca)) != size_words_of(im, LLVMTypeOf(stored)))
    return NULL;
  variable->is_object = true;
  variable->words = size_words_of(im, LLVMTypeOf(stored));
  bind_value(im, alloca, single(frame_node(im->b.fn, variable, 0)));
  return store;
}

static struct node *new_object(struct importer *im, unsigned words) {
  struct function *fn = im->b.fn;
  if (fn->static_frame && im->static_words + words <= MAX_STATIC_OBJECT_WORDS) {
    im->static_words += words;
    struct symbol *symbol = module_add_symbol(
        im->module, SYMBOL_FRAME, arena_printf(fn->arena, "%s$local", fn->symbol->name));
    symbol->is_defined = true;
    symbol->size_words = words;
    symbol->parent = fn->static_frame;
    g_ptr_array_add(fn->static_objects, symbol);
    return symbol_node(fn, symbol, 0);
  }
  struct variable *object = variable_new(fn, words);
  object->is_object = true;
  object->is_static = false;
  return frame_node(fn, object, 0);
}

void import_alloca(struct importer *im, LLVMValueRef alloca) {
  if (!g_hash_table_contains(im->values, alloca)) {
    unsigned words =
        size_words_of(im, LLVMGetAllocatedType(alloca)) * constant_bits(LLVMGetOperand(alloca, 0));
    bind_value(im, alloca, single(new_object(im, MAX(words, 1))));
  }
  struct variable *object = import_value(im, alloca).parts[0]->variable;
  if (object) {
    object->debug_name = metadata_string(im, alloca, IR_METADATA_SYMBOL, 0);
    object->debug_type = metadata_string(im, alloca, IR_METADATA_SYMBOL, 1);
    object->debug_scope = metadata_string(im, alloca, IR_METADATA_SCOPE, 0);
  }
}

void check_frame_size(struct function *fn) {
  unsigned long words = 0;
  FOR_EACH (struct variable, variable, fn->variables)
    words += variable->words;
  if (words > MAX_FRAME_WORDS)
    diag_error(fn->module->diag, (struct location){.file = fn->line.file, .line = fn->line.line},
               "the local variables of '%s' take %lu words; the limit is %d", fn->symbol->name + 1,
               words, MAX_FRAME_WORDS);
}
