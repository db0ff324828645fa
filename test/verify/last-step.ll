; After its loop a counter is taken from its next value. That step may have wrapped, whatever it
; promises, since the source does not use its result.
; RUN: c2xx-cc -O1 --verify -S %s -o %t.asm
target datalayout = "e-p:32:16-p1:16:16-p2:32:16-i32:16-i64:16-f32:16-a:0:16-n16-S16-ni:1"

declare i16 @_poll(i16) noimplicitfloat nounwind null_pointer_is_valid "no-builtins"

define i32 @_last(i16 %n) noimplicitfloat nounwind null_pointer_is_valid "no-builtins" "c2xx-reserved"="67" {
entry:
  br label %loop

loop:
  %i = phi i16 [ %n, %entry ], [ %next, %loop ]
  %next = add nsw i16 %i, -1
  %seen = call i16 @_poll(i16 %i)
  %ends = icmp ne i16 %seen, 0
  br i1 %ends, label %done, label %loop

done:
  %wide = sext i16 %i to i32
  ret i32 %wide
}
