; A call stays if it or its callee is `noinline`, or if the callee is recursive.
; OPT: --passes inline,dead-symbols
; RUN: f 8 i32[32]
target triple = "amdgcn-amd-amdhsa"
define internal i32 @twice(i32 %n) {
  %double = add i32 %n, %n
  ret i32 %double
}
define internal i32 @apart(i32 %n) noinline {
  %half = lshr i32 %n, 2
  ret i32 %half
}
define internal i32 @sum(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @sum(i32 %less)
  %total = add i32 %rest, %n
  ret i32 %total
end:
  ret i32 0
}

define amdgpu_kernel void @f(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %own
  %a = call i32 @twice(i32 %id)
  %b = call i32 @twice(i32 %a) noinline
  %c = call i32 @apart(i32 %b)
  %result = call i32 @sum(i32 %c)
  store i32 %result, ptr addrspace(1) %own
  ret void
}
; EXPECT IR
; fn @twice(%0: i32) -> i32 {
; b0:
;   %1: i32 = add %0, %0
;   return %1
; }
; fn @apart(%0: i32) -> i32 {
; b0:
;   %1: i32 = lshr %0, 2
;   return %1
; }
; fn @sum(%0: i32) -> i32 {
; b0:
;   %1: i1 = eq %0, 0
;   branch %1, b1, b2
; b1:
;   return 0
; b2:
;   %2: i32 = sub %0, 1
;   %3: i32 = call @sum, %2
;   %4: i32 = add %3, %0
;   return %4
; }
; fn @f(%0: ptr.global) -> void {
; b0:
;   %1: i32 = call @llvm.amdgcn.workitem.id.x
;   %2: ptr.global = access i32, %0, %1
;   %3: i32 = load %2
;   %4: i32 = add %1, %1
;   jump b1
; b1:
;   %5: i32 = call no-inline @twice, %4
;   %6: i32 = call @apart, %5
;   %7: i32 = call @sum, %6
;   store %2, %7
;   return
; }
; fn @llvm.amdgcn.workitem.id.x() -> i32
