; Only the blocks that a call's constants lead to are copied. Where that enters a cycle at its later block, all are.
; OPT: --passes inline,dead-symbols
; RUN: k 1 i32[2]=5,0->15,21
target triple = "amdgcn-amd-amdhsa"

define internal i32 @pick(i32 %axis, i32 %x) {
entry:
  %next = add i32 %axis, 1
  switch i32 %next, label %done [ i32 1, label %double  i32 2, label %triple ]
double:
  %twice = mul i32 %x, 2
  br label %done
triple:
  %thrice = mul i32 %x, 3
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %twice, %double ], [ %thrice, %triple ]
  ret i32 %result
}

define internal i32 @tangle(i1 %early, i32 %x) {
entry:
  br i1 %early, label %first, label %second
first:
  %a = phi i32 [ %x, %entry ], [ %b, %second ]
  %more = add i32 %a, 4
  br label %second
second:
  %b = phi i32 [ %x, %entry ], [ %more, %first ]
  %again = icmp ult i32 %b, 15
  br i1 %again, label %first, label %done
done:
  ret i32 %b
}

define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %x = load i32, ptr addrspace(1) %data
  %picked = call i32 @pick(i32 1, i32 %x)
  store i32 %picked, ptr addrspace(1) %data
  %begun = call i32 @tangle(i1 false, i32 %x)
  %counted = call i32 @tangle(i1 true, i32 %begun)
  %second = getelementptr i32, ptr addrspace(1) %data, i32 1
  store i32 %counted, ptr addrspace(1) %second
  ret void
}
; EXPECT IR
; fn @k(%0: ptr.global) -> void {
; b0:
;   %1: i32 = load %0
;   %2: i32 = mul %1, 3
;   jump b1
; b1:
;   %3: i32 = phi b0 %2
;   jump b2
; b2:
;   store %0, %3
;   branch false, b4, b3
; b3:
;   %4: i32 = phi b2 %1, b4 %7
;   %5: i1 = ult %4, 15
;   branch %5, b4, b5
; b4:
;   %6: i32 = phi b2 %1, b3 %4
;   %7: i32 = add %6, 4
;   jump b3
; b5:
;   jump b6
; b6:
;   branch true, b8, b7
; b7:
;   %8: i32 = phi b6 %4, b8 %11
;   %9: i1 = ult %8, 15
;   branch %9, b8, b9
; b8:
;   %10: i32 = phi b6 %4, b7 %8
;   %11: i32 = add %10, 4
;   jump b7
; b9:
;   jump b10
; b10:
;   %12: ptr.global = access i32, %0, 1
;   store %12, %8
;   return
; }
