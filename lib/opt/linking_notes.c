/* What the linker must know to keep the compiled code right (c2xx/notes.h), and the names by which
 * the notes and the back end both call things. */
#include "passes.h"

#include "c2xx/inline_asm.h"

void add_note(LLVMModuleRef module, const struct note *note) {
  g_autoptr(GString) text = g_string_new(NULL);
  note_write(text, note);
  LLVMAppendModuleInlineAsm(module, text->str, text->len);
}

static bool is_constant_variable(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value);
}

/* A variable that others can change holds an address and nothing more. */
static bool may_learn_from(LLVMValueRef used) {
  IR_FOR_USES (use, used) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGlobalVariable(user) ? is_local(user) || is_constant_variable(user)
                                    : !LLVMIsAConstant(user) || may_learn_from(user))
      return true;
  }
  return false;
}

static void note_if_bound(LLVMValueRef symbol) {
  if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage &&
      may_learn_from(symbol))
    add_note(LLVMGetGlobalParent(symbol), &(struct note){NOTE_BOUND, .subject = ir_name(symbol)});
}

/* The code takes an alias and its target for one. */
void note_bound_symbols(LLVMModuleRef module) {
  IR_FOR_FUNCTIONS (function, module)
    note_if_bound(function);
  IR_FOR_GLOBALS (variable, module)
    if (is_constant_variable(variable))
      note_if_bound(variable);
  for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
       alias = LLVMGetNextGlobalAlias(alias)) {
    note_if_bound(alias);
    if (LLVMIsAGlobalVariable(LLVMAliasGetAliasee(alias)))
      note_if_bound(LLVMAliasGetAliasee(alias));
  }
}

char *legal_name(LLVMValueRef symbol) {
  const char *name = ir_name(symbol);
  char *legal = g_strconcat(g_ascii_isalpha(*name) || *name == '_' ? "" : "C$", name, NULL);
  return g_strcanon(legal, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '$');
}

/* LLVM numbers a name that is taken, after a dot. */
static void legalize_name(LLVMValueRef symbol) {
  while (is_local(symbol)) {
    g_autofree char *legal = legal_name(symbol);
    if (g_str_equal(ir_name(symbol), legal))
      return;
    ir_set_name(symbol, legal);
  }
}

/* By TI's convention a long lies within a page. Assembly that defines one may have forgotten. */
static bool is_foreign_long(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGlobalGetValueType(variable);
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return (LLVMIsDeclaration(variable) || LLVMGetLinkage(variable) == LLVMWeakAnyLinkage) &&
         (kind == LLVMIntegerTypeKind || kind == LLVMFloatTypeKind) &&
         size_in_words(LLVMGetGlobalParent(variable), type) == 2 &&
         is_pointer_in(variable, IR_SPACE_DATA) && LLVMGetFirstUse(variable);
}

/* Assembly may compute with its labels, keep data after a call, or time a pulse with NOPs. */
static bool must_stay_whole(LLVMValueRef function) {
  IR_FOR_CODE (call, function) {
    const char *text = user_asm_text(call);
    struct asm_summary summary = inline_asm_summarize(text ? text : "");
    if (!summary.is_inert || summary.nops)
      return true;
  }
  return false;
}

static void describe_symbol(GString *notes, LLVMValueRef symbol) {
  legalize_name(symbol);
  const char *name = ir_name(symbol);
  if (LLVMIsAFunction(symbol) && has_delay(symbol))
    note_write(notes, &(struct note){NOTE_TIMED, .subject = name});
  if (LLVMIsAFunction(symbol) && must_stay_whole(symbol))
    note_write(notes, &(struct note){NOTE_WHOLE, .subject = name});
  if (LLVMIsAFunction(symbol) && !LLVMIsDeclaration(symbol) && !is_local(symbol) &&
      LLVMIsFunctionVarArg(LLVMGlobalGetValueType(symbol)))
    note_write(notes, &(struct note){NOTE_VARIADIC, .subject = name});
  if (LLVMIsAGlobalVariable(symbol) && is_foreign_long(symbol))
    note_write(notes, &(struct note){NOTE_PAGE, name, .number = 2});
}

/* The linker may know a function of another object, or an alias, by another name. */
static void describe_pointer_calls(GString *notes, const struct pointer_calls *calls,
                                   LLVMValueRef function) {
  g_autoptr(GPtrArray) callees = g_ptr_array_new();
  IR_FOR_CODE (call, function) {
    const struct call_targets *targets = g_hash_table_lookup(calls->targets, call);
    if (user_asm_text(call) || (is_pointer_call(call) && (!targets || targets->is_open)))
      return;
    for (unsigned i = 0; targets && i < targets->functions->len; i++)
      if (!g_ptr_array_find(callees, targets->functions->pdata[i], NULL))
        g_ptr_array_add(callees, targets->functions->pdata[i]);
  }
  FOR_EACH (struct LLVMOpaqueValue, callee, callees)
    if (!g_hash_table_contains(calls->confined, callee))
      return;
  FOR_EACH (struct LLVMOpaqueValue, callee, callees)
    note_write(notes,
               &(struct note){NOTE_CALLS_ONLY, ir_name(function), .callee = ir_name(callee)});
}

void add_linking_notes(LLVMModuleRef module) {
  g_autoptr(GString) notes = g_string_new(NULL);
  note_write(notes, &(struct note){NOTE_PRODUCER, .subject = "c2xx-cc"});
  IR_FOR_FUNCTIONS (function, module)
    describe_symbol(notes, function);
  IR_FOR_GLOBALS (variable, module)
    describe_symbol(notes, variable);
  struct arena *arena = arena_new();
  const struct pointer_calls *calls = find_pointer_calls(arena, module);
  IR_FOR_FUNCTIONS (function, module)
    describe_pointer_calls(notes, calls, function);
  arena_free(arena);
  LLVMAppendModuleInlineAsm(module, notes->str, notes->len);
}
