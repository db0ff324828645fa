	.global	_main

	.sect	".text:_main"
	.clink
_main:
	SAR	AR7,*+
	LAR	AR7,#3
	LDP	#frames$_main
L$1:
	LAR	AR4,#15
	LAR	AR5,#_inputs
L$2:
	LACL	_seed
	SACL	*
	LACC	*,7
	XOR	*
	SACL	*
	LACL	*
	SACH	*,7
	XOR	*
	SACL	*
	LACC	*,8
	XOR	*
	SACL	*
	LACL	*,AR5
	SACL	_seed
	SACL	*+,0,AR4
	BANZ	L$2,*-,AR1
	CALL	_bench_run
	LDP	#_digest
	LACL	_digest
	ADD	_digest+1,16
	SACL	_main$frame
	SACH	_main$frame+1
	LAR	AR4,#15
	LAR	AR5,#_outputs
	MAR	*,AR5
L$4:
	RPT	#4
	SFL
	ADDS	_main$frame
	ADD	_main$frame+1,16
	ADDS	*+,AR4
	SACL	_main$frame
	SACH	_main$frame+1
	BANZ	L$4,*-,AR5
	SACL	_digest
	SACH	_digest+1
	MAR	*,AR7
	BANZ	L$1,*-,AR1
	SUB	#1
	LACL	#0
	ROL
	MAR	*-
	LAR	AR7,*
	RET

	.sect	".text:_bench_run"
	.clink
_bench_run:
	LAR	AR2,#15
	LAR	AR4,#_inputs
	LAR	AR3,#_outputs
L$11:
	MAR	*,AR4
	LACL	*+,AR1
	CALL	_kernel
	SACL	*
	LACL	*,AR3
	SACL	*+,0,AR2
	BANZ	L$11,*-,AR1
	RET

	.sect	".text:_kernel"
	.clink
_kernel:
	SACL	*
	LACL	*,AR5
	LDP	#_delay
	SACL	_delay
	LAR	AR5,#_delay+30
	LT	_delay+31
	MPY	#53
	PAC
	MPY	#0
	RPT	#30
	MACD	_coefficients$reversed,*-
	APAC
	MAR	*,AR1
	SACH	*,1
	LACL	*
	RET

_inputs	.usect	".bss:_inputs",16
	.clink	".bss:_inputs"

_outputs	.usect	".bss:_outputs",16
	.clink	".bss:_outputs"

_delay	.usect	".bss:daram:_delay",32,1
	.clink	".bss:daram:_delay"

	.sect	".text:_coefficients"
	.clink
_coefficients:
	.word	2120,3369,3747,3404,2572,1509,451,0FE57h
	.word	0FC07h,0FAF2h,0FAFAh,0FBD8h,0FD33h,0FEB2h,12,0110h
	.word	423,466,421,315,182,51,0FFC7h,0FF7Fh
	.word	0FF5Eh,0FF61h,0FF7Dh,0FFA9h,0FFD8h,3,35,53

	.sect	".text:_coefficients$reversed"
	.clink
_coefficients$reversed:
	.word	35,3,0FFD8h,0FFA9h,0FF7Dh,0FF61h,0FF5Eh,0FF7Fh
	.word	0FFC7h,51,182,315,421,466,423,0110h
	.word	12,0FEB2h,0FD33h,0FBD8h,0FAFAh,0FAF2h,0FC07h,0FE57h
	.word	451,1509,2572,3404,3747,3369,2120

frames$_main	.usect	".bss:frames$_main",2,1
_seed	.usect	".bss:frames$_main",1,1
_digest	.usect	".bss:frames$_main",2,1
	.clink	".bss:frames$_main"
	.sect	".cinit:_seed"
	.word	1,_seed
	.word	0ACE1h
_main$frame	.set	frames$_main
	.note	spm.call _main _bench_run 4
	.note	spm.function _main 44.2
	.note	spm.use _main _seed 128 rwe
	.note	spm.use _main _inputs 64 rw
	.note	spm.use _main _digest 16 rw
	.note	spm.use _main _outputs 64 r
	.note	spm.call _bench_run _kernel 16
	.note	spm.function _bench_run 13.5
	.note	spm.use _bench_run _inputs 16 r
	.note	spm.use _bench_run _outputs 16 rw
	.note	spm.function _kernel 26.31
	.note	spm.use _kernel _delay 95 rw
	.note	spm.use _kernel _coefficients 32 r
