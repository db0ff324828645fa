/* The word machine in LLVM IR: what irgen and opt promise, and codegen relies on.
 *
 * Memory. One word is two IR bytes, and no access is narrower or oddly placed. A pointer value
 * holds twice the word address. A pointer in memory is a 16-bit `ptr addrspace(1)`, cast right
 * after its load and right before its store. llvm.memset may fill with any constant byte.
 *
 * Names are the assembler's, with TI's underscore. Names of private and internal objects may be
 * anything until opt makes them legal, as its last step.
 *
 * Calls. Scalars are i16, i32, i64, float and ptr (double is float). A one-word result is signext
 * or zeroext by its C type. A struct argument is `ptr byval(T)`. A struct result goes through a
 * plain ptr as the first parameter, which the callee tests for null. llvm.va_start stores the
 * address of the last named parameter into a pointer in memory; va_arg is spelled out.
 *
 * Sections. An object with an LLVM section goes there. Otherwise a function or an object of
 * IR_SPACE_PROGRAM goes to .text, a `constant` to .const and any other variable to .bss. An
 * alignment above one word is honoured for globals only. Module-level assembly is copied out
 * before everything else.
 *
 * Lines come from LLVM's debug locations, which may be present without -g. */
#ifndef C2XX_IR_H
#define C2XX_IR_H

#define IR_DATA_LAYOUT "e-p:32:16-p1:16:16-p2:32:16-i32:16-i64:16-f32:16-a:0:16-n16-S16-ni:1"

enum { IR_BYTES_PER_WORD = 2, IR_BITS_PER_WORD = 16 };

enum ir_address_space {
  IR_SPACE_DATA = 0,    /* data memory; functions too */
  IR_SPACE_STORED = 1,  /* a pointer of either other kind, as it lies in memory */
  IR_SPACE_PROGRAM = 2, /* constants in program memory: only loaded from, or memcpy's source */
};

/* String attributes of functions. -Ospace is LLVM's own `optsize` with `minsize`, and -O0 is
 * `optnone`. */
#define IR_ATTR_HANDLER "c2xx-interrupt" /* entered by an interrupt */
#define IR_ATTR_RESET "c2xx-reset"       /* c_int0: sets up the stack, and has no caller */
#define IR_ATTR_DEBUG "c2xx-debug" /* compiled with -g: TI's full frame and debug directives */
/* For time, but no code is copied for that, as by inlining or unrolling. */
#define IR_ATTR_LEAN "c2xx-lean"
/* Registers that the function must leave alone: "6", "7" or "67". */
#define IR_ATTR_RESERVED_REGISTERS "c2xx-reserved"
/* Never active twice. The value names the only root that reaches the function; frames under one
 * root may share memory if neither function can be running while the other is. */
#define IR_ATTR_STATIC_FRAME "c2xx-static-frame"
/* Every use is a direct call in this module, of the function's own type, so any convention will
 * do. */
#define IR_ATTR_PRIVATE_CALLS "c2xx-private-calls"
/* Of a parameter: the names of all variables that it can point into, with blanks between. */
#define IR_ATTR_POINTEES "c2xx-pointees"
/* It is main, and only the runtime's start-up code calls it, which needs no register kept. */
#define IR_ATTR_OUTERMOST "c2xx-outermost"
/* Of a parameter, for ir_get_range(): its least and its greatest value. */
#define IR_ATTR_RANGE "c2xx-range"
/* From a profile, which also gives LLVM's branch weights: how often it is called in a run. */
#define IR_ATTR_CALLS "c2xx-calls"
/* The words that are worth spending to save a cycle in each call. None if it has a delay. */
#define IR_ATTR_HEAT "c2xx-heat"
/* A handler reaches it, so none of its code is cold. */
#define IR_ATTR_URGENT "c2xx-urgent"
/* For a profile to come: the work that one of its instructions stands for, if that is not 1. */
#define IR_ATTR_PACE "c2xx-pace"

/* Metadata, each a node of strings.
 *
 * On a global, the alloca of a variable or parameter, or a function, under -g: the symbol's name,
 * then the operands of its `.sym` directive after the value ("type,class,bits[,tag[,dims]]"). The
 * tags that these name are defined in module-level assembly. */
#define IR_METADATA_SYMBOL "c2xx.sym"
/* On a global: the number of leading words that the source initializes, in decimal. They get a
 * .cinit record even if they are zero, for programs with start-up code of their own. */
#define IR_METADATA_INITIALIZED "c2xx.initialized"
/* On a global in a named section: start-up must not zero it. The node is empty. */
#define IR_METADATA_NO_ZERO "c2xx.nozero"
/* On a global: it shares its section with no other, so that the linker can pad it. It is empty. */
#define IR_METADATA_ALONE "c2xx.alone"
/* On a function: its id in a profile (source_profile.h). */
#define IR_METADATA_SOURCE "c2xx.source"
/* On a branch, switch or select: "WAY ID/COUNTER" for each counter that one of its ways adds to. */
#define IR_METADATA_COUNTERS "c2xx.counters"

/* Named metadata of a module with code under --legacy. A function that the module does not define
 * may then return with any ARP. */
#define IR_METADATA_LEGACY "c2xx.legacy"

/* What IR cannot say is inline assembly with `sideeffect`, whose text is one of these, then a blank
 * and a decimal number N where one is named. Operands and results are i16. Any other text is the
 * user's asm(), verbatim, with no operands; if it is empty, it is a fence. If it has a result, that
 * is ACC after it, as an i32. */
#define IR_OP_FENCE "c2xx.fence"         /* no code, but no access to memory moves across it */
#define IR_OP_IN "c2xx.in"               /* = port N */
#define IR_OP_OUT "c2xx.out"             /* (value) to port N */
#define IR_OP_GET_REGISTER "c2xx.get_ar" /* = ARN, a global register variable */
#define IR_OP_SET_REGISTER "c2xx.set_ar" /* (value) to ARN */
#define IR_OP_DISABLE_INTERRUPTS "c2xx.disable" /* = the state before, for IR_OP_RESTORE */
#define IR_OP_ENABLE_INTERRUPTS "c2xx.enable"   /* clears INTM */
#define IR_OP_RESTORE_INTERRUPTS "c2xx.restore" /* (state) */
#define IR_OP_IDLE "c2xx.idle"                  /* waits for an interrupt */
#define IR_OP_DELAY "c2xx.delay"                /* takes N cycles (N < 2^32) from on-chip memory */
#define IR_OP_SPIN "c2xx.spin" /* (iterations) of N >= 4 cycles each; 0 means 65536 */

#endif
