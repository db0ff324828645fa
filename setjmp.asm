	.global	_main
	.global	_longjmp
	.global	_setjmp

	.sect	".text:_main"
	.clink
_main:
	POPD	*+
	SAR	AR0,*+
	SAR	AR1,*
	LAR	AR0,#2
	LAR	AR0,*0+
	SPLK	#_home,*+
	CALL	_setjmp
	MAR	*-
	SACL	*
	SETC	SXM
	LACC	*
	ADD	#5
	BCND	L$11,EQ
	SUB	#5
	BCND	L$12,EQ
	SUB	#1
	BCND	L$16,NEQ
	LDP	#_depth
	LACL	_depth
	SUB	#24
	BCND	L$6,NEQ
	SPLK	#0,*
L$7:
	LACL	*,AR2
	LAR	AR2,#1
	MAR	*0+
	SACL	*
	B	L$9
L$11:
	SPLK	#0,*+
	CALL	_descend
	MAR	*-,AR2
	LAR	AR2,#1
	MAR	*0+
	SPLK	#2,*
	SETC	SXM
L$9:
	LACC	*,0,AR1
	SBRK	#3
	LAR	AR0,*-
	PSHD	*
	RET
L$12:
	SPLK	#-5,*+
	CALL	_descend
	MAR	*-,AR2
	LAR	AR2,#1
	MAR	*0+
	SPLK	#1,*
	SETC	SXM
	B	L$9
L$6:
	SPLK	#3,*
	B	L$7
L$16:
	LAR	AR2,#1
	MAR	*,AR2
	MAR	*0+
	SPLK	#4,*
	B	L$9

	.sect	".text:_descend"
	.clink
_descend:
	POPD	*+
	SAR	AR0,*+
	SAR	AR1,*
	LAR	AR0,*+
	MAR	*+
	LDP	#_depth
	LACL	_depth
	ADD	#1
	SACL	*
	LACL	*,AR0
	SACL	_depth
	SPLK	#-21845,*,AR1
	LACC	*,16
	LT	*,AR0
	MPY	*
	APAC
	SACH	*+,0,AR1
	LACL	*,AR0
	SACH	*-,1
	SETC	SXM
	LACC	*+,13
	ADD	*-,16
	SACH	*
	LT	*
	MPY	#12
	SPL	*,AR1
	LACL	*,AR0
	SUBS	*
	SBRK	#3
	BCND	L$19,EQ
	LACL	*,AR1
	SACL	*+
	CALL	_descend
	MAR	*-,AR0
	LDP	#_depth
	SETC	SXM
L$19:
	LACC	_depth
	BCND	L$20,GT
	LACL	_depth
	SUB	#1
	SACL	_depth
	MAR	*,AR1
	SBRK	#3
	LAR	AR0,*-
	PSHD	*
	RET
L$20:
	LACL	*,AR1
	SACL	*+
	SPLK	#_home,*+
	CALL	_longjmp
	SBRK	#2

_home	.usect	".bss:_home",5
	.clink	".bss:_home"

_depth	.usect	".bss:_depth",1,1
	.clink	".bss:_depth"
	.note	spm.call _descend _descend 0.5
	.note	spm.call _descend _longjmp 0.5
	.note	spm.pass _descend _home _longjmp 0 0.5
	.note	spm.function _descend 0.7647
	.note	spm.use _descend _depth 4 rwe
	.note	spm.use _descend _home 0 r
	.note	spm.call _main _setjmp 1
	.note	spm.pass _main _home _setjmp 0 1
	.note	spm.call _main _descend 0.25
	.note	spm.call _main _descend 0.25
	.note	spm.function _main 0.4432
	.note	spm.use _main %local 2 rw
	.note	spm.use _main _home 0 r
	.note	spm.use _main _depth 0.25 re
