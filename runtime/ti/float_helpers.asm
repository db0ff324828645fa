; The float helpers that TI's compiler calls. They keep their operands, and most their results, on
; the stack; the work is done by the helpers of float/.

        .include "routine.inc"
        .ref    F$$ADDA, F$$SUBA, F$$MULA, F$$DIVA, F$$ORDER
        .ref    F$$FROML, F$$FROMUL, F$$TOL, F$$TOU

; TI's compiler does not say whether printf needs its code for floats, but these are a good sign.
        .symdepend ___c2xx_format_float

; Calls `helper`, and returns with its result pushed.
push_result .macro helper
        CALL    helper
        SACL    *+
        SACH    *+
        RET
        .endm

arithmetic .macro name, helper
        routine name
        pop_long
        push_result helper
        .endm

        arithmetic F$$ADD, F$$ADDA
        arithmetic F$$SUB, F$$SUBA
        arithmetic F$$MUL, F$$MULA
        arithmetic F$$DIV, F$$DIVA

; ACC = a + the float whose high word is `high`. a stays on the stack.
step    .macro  name, high
        routine name
        pop_long
        SACL    *+
        SACH    *+
        SPLK    #0,*+
        SPLK    #high,*+
        B       F$$ADDA
        .endm

        step    F$$INCR, 3F80h
        step    F$$DECR, 0BF80h

        routine F$$NEG
        pop_long
        BCND    negated,EQ
        XOR     #8000h,16
negated: SACL   *+
        SACH    *+
        RET

        routine F$$ZERO
        pop_long
        RETC    EQ
        LACL    #1
        RET

        routine F$$ITOF
        SETC    SXM
        SACL    *
        LACC    *
        entry   F$$LTOF
        push_result F$$FROML

        routine F$$UTOF
        AND     #0FFFFh
        entry   F$$ULTOF
        push_result F$$FROMUL

        routine F$$FTOL
        entry   F$$FTOI
        pop_long
        B       F$$TOL

        routine F$$FTOU
        pop_long
        B       F$$TOU

; The relations have TI's numbers, and IS_... is the bit that BITT tests for each.
relation .macro name, number
IS_:name: .set  8000h>>number
        routine F$$:name:
        LACL    #number
        B       F$$COMPARE
        .endm

        relation EQ, 0
        relation NE, 1
        relation LE, 2
        relation LT, 3
        relation GE, 4
        relation GT, 5

        routine F$$COMPARE
        PUSH
        SACL    *
        BIT     *,14                    ; for LE and LT, a NaN counts as greater
        pop_long
        CALL    F$$ORDER
        POPD    *
        LT      *
        SPLK    #IS_EQ|IS_LE|IS_GE,*
        BCND    answer,EQ
        SPLK    #IS_NE|IS_LE|IS_LT,*
        BCND    answer,LT
        SPLK    #IS_NE|IS_GE|IS_GT,*
answer: BITT    *
        LACL    #0
        RETC    NTC
        LACL    #1
        RET

; TI's hook for arithmetic errors. Infinities and NaNs report them here, so nothing calls it.
        routine _f$$error
        RET
