; Functions that know nothing of C but TI's frame: AR0 at its base, argument 1 ending at AR0-3.
	.global	_asm_mix, _asm_swap, _asm_calls_c, _c_mix, _c_swap

enter	.macro	words
	POPD	*+
	SAR	AR0,*+
	SAR	AR1,*
	LAR	AR0,#words
	LAR	AR0,*0+,AR2
	.endm

leave	.macro	words
	MAR	*,AR1
	SBRK	words+1
	LAR	AR0,*-
	PSHD	*
	RET
	.endm

point	.macro	offset
	LAR	AR2,#offset
	MAR	*0+
	.endm

; long asm_mix(int a, long b, int *p, struct triple s): a + b + 2 * *p + s.x + 4 * s.y + 8 * s.z
_asm_mix:
	enter	1
	SETC	SXM
	point	-3
	LACC	*-		; a
	ADD	*-,16		; b, high
	ADDS	*-
	LAR	AR3,*-,AR3	; p
	ADD	*,1,AR2
	ADD	*-,3		; s.z
	ADD	*-,2
	ADD	*
	leave	1

; struct triple asm_swap(struct triple s): s, backwards
_asm_swap:
	enter	1
	point	-3
	LAR	AR3,*-		; where the result goes
	.loop	3
	LACL	*-,AR3
	SACL	*+,0,AR2
	.endloop
	leave	1

; long asm_calls_c(void): c_mix(-5, 100000, &seven, c_swap({1, 2, 3})), and wrong if AR6 or AR7 is lost.
; Frame: seven at 1, the swapped struct from 2 to 4.
_asm_calls_c:
	enter	5
	point	1
	SPLK	#7,*+,AR1
	SAR	AR6,*+
	SAR	AR7,*+
	LAR	AR6,#66
	LAR	AR7,#77
	SPLK	#1,*+
	SPLK	#2,*+
	SPLK	#3,*+
	SAR	AR2,*+
	CALL	_c_swap
	SBRK	4
	CALL	discard_swap
	MAR	*,AR2
	point	2
	.loop	3
	LACL	*+,AR1
	SACL	*+,0,AR2
	.endloop
	SBRK	4
	MAR	*,AR1
	SAR	AR2,*+
	SPLK	#100000 & 0FFFFh,*+
	SPLK	#100000 >> 16,*+
	SPLK	#-5,*+
	CALL	_c_mix
	SBRK	7
	SAR	AR6,*
	ADDS	*
	SAR	AR7,*
	ADDS	*-
	SUB	#66+77
	LAR	AR7,*-
	LAR	AR6,*
	leave	5

; A caller that does not want the result passes 0 for its address.
discard_swap:
	POPD	*+
	SPLK	#1,*+
	SPLK	#2,*+
	SPLK	#3,*+
	SPLK	#0,*+
	CALL	_c_swap
	SBRK	5
	PSHD	*
	RET
