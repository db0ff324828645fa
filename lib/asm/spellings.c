/* Every way to write an instruction: the forms of the instruction table, and the mnemonics of the
 * C2x, which TI's compiler still writes and programmers mix in freely.
 *
 * Of the spellings of one mnemonic, the first whose operands match and whose constant fits is used.
 * That is how ADDK 1050 silently becomes the two-word ADD. */
#include "instruction.h"

#define SPELLING(name, op, syntax)                                                                 \
  { name, ISA_##op, syntax, ISA_COND_ALWAYS }
/* With an update or a next ARP, these become MAR and BCND. */
#define BRANCH(name, condition)                                                                    \
  { name, ISA_BCND, "kin", ISA_COND_##condition }

/* clang-format off */
static const struct spelling older_spellings[] = {
    SPELLING("LAC", LACC, "msn"),      SPELLING("LAC", LACC_16, "mxn"),
    SPELLING("LAC", LACC_IMM, "#s"),   SPELLING("LALK", LACC_IMM, "ks"),
    SPELLING("LACK", LACL_IMM, "k"),   SPELLING("LACK", LACC_IMM, "ks"),
    SPELLING("ZALS", LACL, "mn"),      SPELLING("ZALH", LACC_16, "mn"),
    SPELLING("ZAC", LACL_IMM, ""),
    SPELLING("ADDK", ADD_IMM, "k"),    SPELLING("ADDK", ADD_LONG, "ks"),
    SPELLING("ADLK", ADD_LONG, "ks"),  SPELLING("ADDH", ADD_16, "mn"),
    SPELLING("SUBK", SUB_IMM, "k"),    SPELLING("SUBK", SUB_LONG, "ks"),
    SPELLING("SBLK", SUB_LONG, "ks"),  SPELLING("SUBH", SUB_16, "mn"),
    SPELLING("ANDK", AND_IMM, "ks"),   SPELLING("ANDK", AND_IMM_16, "kx"),
    SPELLING("ORK", OR_IMM, "ks"),     SPELLING("ORK", OR_IMM_16, "kx"),
    SPELLING("XORK", XOR_IMM, "ks"),   SPELLING("XORK", XOR_IMM_16, "kx"),
    SPELLING("MPYK", MPY_IMM, "k"),    SPELLING("RPTK", RPT_IMM, "k"),
    SPELLING("LARK", LAR_IMM, "rk"),   SPELLING("LARK", LAR_LONG, "rk"),
    SPELLING("LRLK", LAR_LONG, "rk"),  SPELLING("LARP", MAR, "p"),
    SPELLING("ADRK", ADRK, "k"),       SPELLING("SBRK", SBRK, "k"),
    SPELLING("LDPK", LDP_IMM, "k"),
    SPELLING("LST", LST0, "mn"),       SPELLING("LST1", LST1, "mn"),
    SPELLING("SST", SST0, "mn"),       SPELLING("SST1", SST1, "mn"),
    SPELLING("BLKD", BLDD_FROM, "kmn"),
    SPELLING("BLKP", BLPD, "kmn"),     SPELLING("BLPD", BLPD, "kmn"),
    SPELLING("SSXM", SETC_SXM, ""),    SPELLING("RSXM", CLRC_SXM, ""),
    SPELLING("SOVM", SETC_OVM, ""),    SPELLING("ROVM", CLRC_OVM, ""),
    SPELLING("SC", SETC_C, ""),        SPELLING("RC", CLRC_C, ""),
    SPELLING("STC", SETC_TC, ""),      SPELLING("RTC", CLRC_TC, ""),
    SPELLING("DINT", SETC_INTM, ""),   SPELLING("EINT", CLRC_INTM, ""),
    SPELLING("CNFP", SETC_CNF, ""),    SPELLING("CNFD", CLRC_CNF, ""),
    SPELLING("SXF", SETC_XF, ""),      SPELLING("RXF", CLRC_XF, ""),
    BRANCH("BZ", EQ),   BRANCH("BNZ", NEQ),  BRANCH("BLZ", LT),   BRANCH("BLEZ", LEQ),
    BRANCH("BGZ", GT),  BRANCH("BGEZ", GEQ), BRANCH("BC", C),     BRANCH("BNC", NC),
    BRANCH("BV", OV),   BRANCH("BNV", NOV),  BRANCH("BBNZ", TC),  BRANCH("BBZ", NTC),
    BRANCH("BIOZ", BIO),
};
/* clang-format on */

static const struct {
  const char *names, *reason;
} foreign_mnemonics[] = {
    {" ADCB ADDB ANDB CRGT CRLT EXAR LACB ORB ROLB RORB SACB SBB SBBB SFLB SFRB XORB BSAR SATH SATL"
     " ZAP ZPR APL OPL XPL CPL LAMM SAMM LMMR SMMR BLDP MADD MADS BD BACCD BANZD BCNDD CALAD CALLD"
     " CCD RETD RETCD XC RPTB RPTZ RETE RETI IDLE2 ",
     ": the C5x has it, but the C2xx does not"},
    {" FORT RFSM SFSM RTXM STXM RHM SHM CONF ", ": the C2x has it, but the C2xx does not"},
};

static void add_spelling(struct assembler *as, struct spelling spelling) {
  const char *key = as_lower_key(as, span_of(spelling.name));
  GArray *spellings = g_hash_table_lookup(as->spellings, key);
  if (!spellings) {
    spellings = arena_array(as->arena, sizeof spelling);
    g_hash_table_insert(as->spellings, arena_strdup(as->arena, key), spellings);
  }
  g_array_append_val(spellings, spelling);
}

void as_index_spellings(struct assembler *as) {
  as->spellings = arena_table(as->arena, g_str_hash, g_str_equal);
  for (enum isa_op op = 0; op < ISA_OP_COUNT; op++)
    add_spelling(
        as, (struct spelling){isa_forms[op].mnemonic, op, .syntax = isa_layout_of(op)->syntax});
  for (size_t i = 0; i < G_N_ELEMENTS(older_spellings); i++)
    add_spelling(as, older_spellings[i]);
}

static char *describe(const struct spelling *spelling) {
  static const char *const words[] = {
      ['m'] = ",memory",
      ['i'] = "[,*]",
      ['n'] = "[,ARn]",
      ['p'] = ",ARn",
      ['r'] = ",ARn",
      ['#'] = ",#constant",
      ['k'] = ",constant",
      ['s'] = "[,shift]",
      ['x'] = ",16",
      ['b'] = ",bit",
      ['c'] = ",conditions",
      ['t'] = ",#0|#1",
      ['f'] = ",INTM|OVM|CNF|SXM|TC|XF|C",
  };
  GString *text = g_string_new(NULL);
  for (const char *letter = spelling->syntax; *letter; letter++)
    g_string_append(text, words[(int)*letter]);
  if (text->len)
    g_string_erase(text, text->str[0] == '[', 1); /* the first comma */
  else
    g_string_append(text, "no operands");
  return g_string_free(text, false);
}

char *as_describe_spellings(const GArray *spellings) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, g_free, true);
  for (unsigned i = 0; i < spellings->len; i++) {
    g_autofree char *text = describe(&g_array_index(spellings, struct spelling, i));
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
      g_ptr_array_add(texts, g_steal_pointer(&text));
  }
  return g_strjoinv(" or ", (char **)texts->pdata);
}

const char *as_foreign_mnemonic(struct span name) {
  g_autofree char *upper = g_ascii_strup(name.start, name.length);
  g_autofree char *key = g_strconcat(" ", upper, " ", NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(foreign_mnemonics); i++)
    if (strstr(foreign_mnemonics[i].names, key))
      return foreign_mnemonics[i].reason;
  return NULL;
}
