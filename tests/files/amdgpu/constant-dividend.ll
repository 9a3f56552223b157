; The first estimate of this quotient is the constant 0, and yet each lane corrects its own.
; RUN: f 4 i32[4]=0->1,0,0,0
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %divisor = add i32 %lane, 1
  %quotient = udiv i32 1, %divisor
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %quotient, ptr addrspace(1) %own
  ret void
}
; EXPECT IR
; fn @f(%0: ptr.global) -> void {
; b0:
;   %1: i32 = call @llvm.amdgcn.workitem.id.x
;   %2: i32 = add %1, 1
;   %3: i32 = udiv 1, %2
;   %4: ptr.global = access i32, %0, %1
;   store %4, %3
;   return
; }
; fn @llvm.amdgcn.workitem.id.x() -> i32
