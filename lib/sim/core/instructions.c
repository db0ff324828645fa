/* The effect of each instruction on the registers and memory.
 *
 * The run loop hands over the operand ready to use, whether it came from memory, from the first
 * word or from the second, so forms that differ only in that share one function here. */
#include "core/core.h"

enum { SHIFT_MASK = ISA_WORD_BITS - 1 };

/* Shared rules */

static uint32_t extended(const struct machine *m) {
  return m->cpu.sxm ? (uint32_t)(int16_t)m->step.operand : m->step.operand;
}

static uint32_t shifted(const struct machine *m) {
  return extended(m) << m->step.instruction->shift;
}

static uint32_t shifted_by_t(const struct machine *m) {
  return extended(m) << (m->cpu.t & SHIFT_MASK);
}

static uint32_t mask(const struct machine *m) {
  return (uint32_t)m->step.operand << m->step.instruction->shift;
}

static uint32_t product(const struct machine *m) {
  return cpu_shift_product(m->cpu.p, m->cpu.pm);
}

static void store(struct machine *m, uint16_t value) {
  if (G_LIKELY(m->step.cell))
    *m->step.cell = value;
  else
    bus_write(m, SPACE_DATA, m->step.address, value);
}

/* ACC has just wrapped round, and so has the wrong sign. */
static void overflow(struct machine *m) {
  m->cpu.ov = true;
  if (m->cpu.ovm) {
    m->cpu.acc = m->cpu.acc & SIGN_BIT ? SIGN_BIT - 1 : SIGN_BIT;
    corners_after_saturation(m);
  }
}

static void add_with_carry(struct machine *m, uint32_t value, bool carry) {
  uint32_t old = m->cpu.acc;
  uint64_t sum = (uint64_t)old + value + carry;
  m->cpu.acc = sum;
  m->cpu.c = sum >> 32;
  if (G_UNLIKELY((old ^ sum) & (value ^ sum) & SIGN_BIT))
    overflow(m);
}

static void add_value(struct machine *m, uint32_t value) {
  add_with_carry(m, value, false);
}

static void subtract_value(struct machine *m, uint32_t value) {
  add_with_carry(m, ~value, true);
}

/* Loads, stores, addition and subtraction */

static void nop(struct machine *m) {
  (void)m;
}
static void lacc(struct machine *m) {
  m->cpu.acc = shifted(m);
}
static void lacl(struct machine *m) {
  m->cpu.acc = m->step.operand;
}
static void lact(struct machine *m) {
  m->cpu.acc = shifted_by_t(m);
}
static void zalr(struct machine *m) {
  m->cpu.acc = (uint32_t)m->step.operand << ISA_WORD_BITS | 0x8000;
}
static void sacl(struct machine *m) {
  store(m, m->cpu.acc << m->step.instruction->shift);
}
static void sach(struct machine *m) {
  store(m, m->cpu.acc << m->step.instruction->shift >> ISA_WORD_BITS);
}
static void add(struct machine *m) {
  add_value(m, shifted(m));
}
static void adds(struct machine *m) {
  add_value(m, m->step.operand);
}
static void addc(struct machine *m) {
  add_with_carry(m, m->step.operand, m->cpu.c);
}
static void addt(struct machine *m) {
  add_value(m, shifted_by_t(m));
}

static void add_high(struct machine *m) {
  bool carry = m->cpu.c;
  add(m);
  m->cpu.c |= carry;
}

static void sub(struct machine *m) {
  subtract_value(m, shifted(m));
}
static void subs(struct machine *m) {
  subtract_value(m, m->step.operand);
}
static void subb(struct machine *m) {
  add_with_carry(m, ~(uint32_t)m->step.operand, m->cpu.c);
}
static void subt(struct machine *m) {
  subtract_value(m, shifted_by_t(m));
}

static void sub_high(struct machine *m) {
  bool carry = m->cpu.c;
  sub(m);
  m->cpu.c &= carry;
}

static void subc(struct machine *m) {
  struct cpu *cpu = &m->cpu;
  uint32_t divisor = (uint32_t)m->step.operand << (ISA_WORD_BITS - 1);
  uint32_t difference = cpu->acc - divisor;
  if (cpu->acc & SIGN_BIT)
    machine_corner(m, "the result of SUBC is not known for a negative ACC");
  else if (m->step.operand > INT16_MAX)
    machine_corner(m, "the result of SUBC is not known for a divisor from 8000h");
  cpu->c = cpu->acc >= divisor;
  cpu->ov |= (cpu->acc & ~difference & SIGN_BIT) != 0;
  cpu->acc = difference & SIGN_BIT ? cpu->acc << 1 : difference << 1 | 1;
}

/* Logic, shifts and tests */

static void and_mask(struct machine *m) {
  m->cpu.acc &= mask(m);
}
static void or_mask(struct machine *m) {
  m->cpu.acc |= mask(m);
}
static void xor_mask(struct machine *m) {
  m->cpu.acc ^= mask(m);
}
static void cmpl(struct machine *m) {
  m->cpu.acc = ~m->cpu.acc;
}

static void neg(struct machine *m) {
  struct cpu *cpu = &m->cpu;
  cpu->c = cpu->acc == 0;
  cpu->acc = -cpu->acc;
  if (cpu->acc == SIGN_BIT) {
    cpu->ov = true;
    cpu->acc -= cpu->ovm;
  }
}

static void absolute(struct machine *m) {
  if (m->cpu.acc & SIGN_BIT)
    neg(m);
  m->cpu.c = false;
}

static void shift_left(struct cpu *cpu, bool entering) {
  cpu->c = cpu->acc & SIGN_BIT;
  cpu->acc = cpu->acc << 1 | entering;
}

static void shift_right(struct cpu *cpu, bool entering) {
  cpu->c = cpu->acc & 1;
  cpu->acc = cpu->acc >> 1 | (entering ? SIGN_BIT : 0);
}

static void sfl(struct machine *m) {
  shift_left(&m->cpu, false);
}
static void sfr(struct machine *m) {
  shift_right(&m->cpu, m->cpu.sxm && m->cpu.acc & SIGN_BIT);
}
static void rol(struct machine *m) {
  shift_left(&m->cpu, m->cpu.c);
}
static void ror(struct machine *m) {
  shift_right(&m->cpu, m->cpu.c);
}

static void norm(struct machine *m) {
  struct cpu *cpu = &m->cpu;
  corners_after_norm(m);
  cpu->tc = cpu->acc == 0 || (cpu->acc ^ cpu->acc << 1) & SIGN_BIT;
  if (!cpu->tc) {
    cpu->acc <<= 1;
    core_update_ar(cpu, m->step.instruction);
  }
}

static void test_bit(struct machine *m, unsigned code) {
  m->cpu.tc = m->step.operand >> (SHIFT_MASK - code) & 1;
}

static void bit(struct machine *m) {
  test_bit(m, m->step.instruction->shift);
}
static void bitt(struct machine *m) {
  test_bit(m, m->cpu.t & SHIFT_MASK);
}

/* Moves */

static uint16_t read_other(struct machine *m) {
  struct step *step = &m->step;
  step->other_value = bus_read(m, step->instruction->other_space, step->other_address);
  return step->other_value;
}

static void splk(struct machine *m) {
  store(m, m->step.operand);
}
static void copy_from_other(struct machine *m) {
  store(m, read_other(m));
}

static void copy_to_other(struct machine *m) {
  bus_write(m, m->step.instruction->other_space, m->step.other_address, m->step.operand);
}

static void tblw(struct machine *m) {
  copy_to_other(m);
  corners_after_program_write(m, m->step.other_address);
}

static void dmov(struct machine *m) {
  const struct device_window *window = bus_region(&m->bus, SPACE_DATA, m->step.address)->window;
  enum memory_kind kind = window ? window->memory->kind : MEMORY_EXTERNAL;
  m->step.moved = kind == MEMORY_DARAM || kind == MEMORY_SARAM;
  if (m->step.moved)
    bus_write(m, SPACE_DATA, m->step.address + 1, m->step.operand);
  if (kind == MEMORY_SARAM)
    machine_corner(m, "whether DMOV, LTD and MACD move a word in SARAM is not known");
  else if (kind != MEMORY_DARAM)
    machine_warn(m, "DMOV, LTD and MACD move nothing outside on-chip RAM");
}

static void push(struct machine *m) {
  cpu_push(&m->cpu, m->cpu.acc);
}
static void pop(struct machine *m) {
  m->cpu.acc = cpu_pop(&m->cpu);
}
static void pshd(struct machine *m) {
  cpu_push(&m->cpu, m->step.operand);
}
static void popd(struct machine *m) {
  store(m, cpu_pop(&m->cpu));
}

/* The multiplier */

static void pac(struct machine *m) {
  m->cpu.acc = product(m);
}
static void apac(struct machine *m) {
  add_value(m, product(m));
}
static void spac(struct machine *m) {
  subtract_value(m, product(m));
}
static void lt(struct machine *m) {
  m->cpu.t = m->step.operand;
}
static void ltp(struct machine *m) {
  lt(m);
  pac(m);
}
static void lta(struct machine *m) {
  lt(m);
  apac(m);
}
static void lts(struct machine *m) {
  lt(m);
  spac(m);
}
static void ltd(struct machine *m) {
  lta(m);
  dmov(m);
}
static void mpy(struct machine *m) {
  m->cpu.p = (int16_t)m->cpu.t * (int16_t)m->step.operand;
}
static void mpyu(struct machine *m) {
  m->cpu.p = (uint32_t)m->cpu.t * m->step.operand;
}
static void mpya(struct machine *m) {
  apac(m);
  mpy(m);
}
static void mpys(struct machine *m) {
  spac(m);
  mpy(m);
}
static void sqra(struct machine *m) {
  lta(m);
  mpy(m);
}
static void sqrs(struct machine *m) {
  lts(m);
  mpy(m);
}
static void mac(struct machine *m) {
  lta(m);
  m->cpu.p = (int16_t)m->cpu.t * (int16_t)read_other(m);
}
static void macd(struct machine *m) {
  mac(m);
  dmov(m);
}
static void spl(struct machine *m) {
  store(m, product(m));
}
static void sph(struct machine *m) {
  store(m, product(m) >> ISA_WORD_BITS);
}
static void lph(struct machine *m) {
  m->cpu.p = (uint32_t)m->step.operand << ISA_WORD_BITS | (uint16_t)m->cpu.p;
}
static void spm(struct machine *m) {
  m->cpu.pm = m->step.operand;
}

/* Address and status registers */

/* Stores a register as it was before the operand's update. */
static void store_then_update(struct machine *m, uint16_t value) {
  store(m, value);
  if (m->step.instruction->addressing == ADDRESSING_UPDATE_LATE)
    core_update_ar(&m->cpu, m->step.instruction);
}

static void lar(struct machine *m) {
  m->cpu.ar[m->step.instruction->ar] = m->step.operand;
}
static void sar(struct machine *m) {
  store_then_update(m, m->cpu.ar[m->step.instruction->ar]);
}
static void adrk(struct machine *m) {
  m->cpu.ar[m->cpu.arp] += m->step.operand;
}
static void sbrk_ar(struct machine *m) {
  m->cpu.ar[m->cpu.arp] -= m->step.operand;
}
static void ldp(struct machine *m) {
  m->cpu.dp = m->step.operand & DP_MASK;
}

static void cmpr(struct machine *m) {
  uint16_t ar = m->cpu.ar[m->cpu.arp], ar0 = m->cpu.ar[0];
  bool holds[] = {ar == ar0, (ar < ar0), (ar > ar0), ar != ar0};
  m->cpu.tc = holds[m->step.operand];
}

static void lst0(struct machine *m) {
  cpu_load_st0(&m->cpu, m->step.operand);
  corners_after_lst0(m);
}

static void lst1(struct machine *m) {
  machine_load_st1(m, m->step.operand);
}

static void sst(struct machine *m) {
  if (m->step.instruction->sets_arp)
    machine_corner(m, "which ARP an SST stores when it also selects the next AR is not known");
  store_then_update(m, (m->step.instruction->op == ISA_SST0 ? cpu_st0 : cpu_st1)(&m->cpu));
}

static void clrc_intm(struct machine *m) {
  m->cpu.intm = false;
  m->unmasked_at = m->instructions + 1;
  machine_alert(m);
}

/* The value that a CLRC or SETC gives to its bit. */
static bool sets(const struct machine *m) {
  return isa_forms[m->step.instruction->op].opcode & 1;
}

static void setc_intm(struct machine *m) {
  m->cpu.intm = true;
}
static void write_ovm(struct machine *m) {
  m->cpu.ovm = sets(m);
}
static void write_cnf(struct machine *m) {
  core_set_cnf(m, sets(m));
}
static void write_sxm(struct machine *m) {
  m->cpu.sxm = sets(m);
}
static void write_tc(struct machine *m) {
  m->cpu.tc = sets(m);
}
static void write_xf(struct machine *m) {
  core_set_xf(m, sets(m));
}
static void write_c(struct machine *m) {
  m->cpu.c = sets(m);
}

/* Control */

/* Testing OV clears it. */
static bool condition_on_ov_holds(struct machine *m, bool rest_holds) {
  bool ov = m->cpu.ov;
  if (ov && (m->step.instruction->op != ISA_BCND || !rest_holds))
    machine_corner(
        m, "whether CC, RETC, or a BCND that fails on another condition clears OV is not known");
  m->cpu.ov = false;
  return rest_holds && ov == ((m->step.instruction->constant & ISA_COND_GROUP_OV) == ISA_COND_OV);
}

static bool condition_holds(struct machine *m) {
  const struct cpu *cpu = &m->cpu;
  const struct decoded *instruction = m->step.instruction;
  unsigned state = (cpu->acc == 0) * STATE_ZERO | (cpu->acc >= SIGN_BIT) * STATE_NEGATIVE |
                   cpu->c * STATE_C | cpu->tc * STATE_TC | m->bio_low * STATE_BIO_LOW;
  bool holds = instruction->passing_states >> state & 1;
  return instruction->constant & ISA_COND_GROUP_OV ? condition_on_ov_holds(m, holds) : holds;
}

static void jump_to(struct machine *m, uint16_t target) {
  m->cpu.pc = target;
  m->step.taken = true;
}

static void call_to(struct machine *m, uint16_t target) {
  cpu_push(&m->cpu, m->cpu.pc);
  jump_to(m, target);
}

static void branch(struct machine *m) {
  jump_to(m, m->step.operand);
}
static void call(struct machine *m) {
  call_to(m, m->step.operand);
}
static void ret(struct machine *m) {
  jump_to(m, cpu_pop(&m->cpu));
}
static void bacc(struct machine *m) {
  jump_to(m, m->cpu.acc);
}
static void cala(struct machine *m) {
  call_to(m, m->cpu.acc);
}

static void banz(struct machine *m) {
  if (m->step.address != 0) /* the AR before its update */
    branch(m);
}

static void bcnd(struct machine *m) {
  if (condition_holds(m))
    branch(m);
}
static void cc(struct machine *m) {
  if (condition_holds(m))
    call(m);
}
static void retc(struct machine *m) {
  if (condition_holds(m))
    ret(m);
}
static void trap(struct machine *m) {
  call_to(m, VECTOR_TRAP * VECTOR_WORDS);
}

static void intr(struct machine *m) {
  call_to(m, (m->step.instruction->op == ISA_NMI ? VECTOR_NMI : m->step.operand) * VECTOR_WORDS);
  m->cpu.intm = true;
}

static void rpt(struct machine *m) {
  if (m->step.operand > UINT8_MAX)
    machine_corner(m, "whether RPT can count past 255 is not known");
  m->repeat_passes = m->step.operand + 1;
  machine_alert(m);
}

static void idle(struct machine *m) {
  m->asleep = true;
  machine_alert(m);
}

/* clang-format off */
void (*const core_effects[ISA_OP_COUNT])(struct machine *machine) = {
  [ISA_LACC] = lacc, [ISA_LACC_16] = lacc, [ISA_LACC_IMM] = lacc,
  [ISA_LACL] = lacl, [ISA_LACL_IMM] = lacl, [ISA_LACT] = lact, [ISA_ZALR] = zalr,
  [ISA_SACL] = sacl, [ISA_SACH] = sach,

  [ISA_ADD] = add, [ISA_ADD_16] = add_high, [ISA_ADD_IMM] = adds, [ISA_ADD_LONG] = add,
  [ISA_SUB] = sub, [ISA_SUB_16] = sub_high, [ISA_SUB_IMM] = subs, [ISA_SUB_LONG] = sub,
  [ISA_ADDS] = adds, [ISA_ADDC] = addc, [ISA_ADDT] = addt,
  [ISA_SUBS] = subs, [ISA_SUBB] = subb, [ISA_SUBT] = subt, [ISA_SUBC] = subc,

  [ISA_AND] = and_mask, [ISA_AND_IMM] = and_mask, [ISA_AND_IMM_16] = and_mask,
  [ISA_OR] = or_mask, [ISA_OR_IMM] = or_mask, [ISA_OR_IMM_16] = or_mask,
  [ISA_XOR] = xor_mask, [ISA_XOR_IMM] = xor_mask, [ISA_XOR_IMM_16] = xor_mask,
  [ISA_ABS] = absolute, [ISA_CMPL] = cmpl, [ISA_NEG] = neg,
  [ISA_SFL] = sfl, [ISA_SFR] = sfr, [ISA_ROL] = rol, [ISA_ROR] = ror,
  [ISA_NORM] = norm, [ISA_BIT] = bit, [ISA_BITT] = bitt,

  [ISA_LT] = lt, [ISA_LTP] = ltp, [ISA_LTA] = lta, [ISA_LTS] = lts, [ISA_LTD] = ltd,
  [ISA_MPY] = mpy, [ISA_MPY_IMM] = mpy, [ISA_MPYU] = mpyu, [ISA_MPYA] = mpya, [ISA_MPYS] = mpys,
  [ISA_SQRA] = sqra, [ISA_SQRS] = sqrs, [ISA_MAC] = mac, [ISA_MACD] = macd,
  [ISA_PAC] = pac, [ISA_APAC] = apac, [ISA_SPAC] = spac,
  [ISA_SPL] = spl, [ISA_SPH] = sph, [ISA_LPH] = lph, [ISA_SPM] = spm,

  [ISA_LAR] = lar, [ISA_LAR_IMM] = lar, [ISA_LAR_LONG] = lar, [ISA_SAR] = sar,
  [ISA_NOP] = nop, [ISA_MAR] = nop, [ISA_ADRK] = adrk, [ISA_SBRK] = sbrk_ar, [ISA_CMPR] = cmpr,
  [ISA_LDP] = ldp, [ISA_LDP_IMM] = ldp,

  [ISA_LST0] = lst0, [ISA_LST1] = lst1, [ISA_SST0] = sst, [ISA_SST1] = sst,
  [ISA_CLRC_INTM] = clrc_intm, [ISA_SETC_INTM] = setc_intm,
  [ISA_CLRC_OVM] = write_ovm, [ISA_SETC_OVM] = write_ovm,
  [ISA_CLRC_CNF] = write_cnf, [ISA_SETC_CNF] = write_cnf,
  [ISA_CLRC_SXM] = write_sxm, [ISA_SETC_SXM] = write_sxm,
  [ISA_CLRC_TC] = write_tc, [ISA_SETC_TC] = write_tc,
  [ISA_CLRC_XF] = write_xf, [ISA_SETC_XF] = write_xf,
  [ISA_CLRC_C] = write_c, [ISA_SETC_C] = write_c,

  [ISA_SPLK] = splk, [ISA_DMOV] = dmov,
  [ISA_BLDD_FROM] = copy_from_other, [ISA_BLPD] = copy_from_other,
  [ISA_TBLR] = copy_from_other, [ISA_IN] = copy_from_other,
  [ISA_BLDD_TO] = copy_to_other, [ISA_OUT] = copy_to_other, [ISA_TBLW] = tblw,
  [ISA_PUSH] = push, [ISA_POP] = pop, [ISA_PSHD] = pshd, [ISA_POPD] = popd,

  [ISA_B] = branch, [ISA_BANZ] = banz, [ISA_BCND] = bcnd, [ISA_BACC] = bacc,
  [ISA_CALL] = call, [ISA_CC] = cc, [ISA_CALA] = cala, [ISA_RET] = ret, [ISA_RETC] = retc,
  [ISA_INTR] = intr, [ISA_NMI] = intr, [ISA_TRAP] = trap,
  [ISA_RPT] = rpt, [ISA_RPT_IMM] = rpt, [ISA_IDLE] = idle,
};
/* clang-format on */
