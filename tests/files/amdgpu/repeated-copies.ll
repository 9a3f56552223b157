; The copies that the second store needs go to registers that hold the same word for the third.
; RUN: f 2 i32[32]
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %second = getelementptr i32, ptr addrspace(1) %first, i32 4
  %third = getelementptr i32, ptr addrspace(1) %first, i32 12
  %word = mul i32 %lane, 77
  %one = insertelement <4 x i32> poison, i32 %word, i32 0
  %three = shufflevector <4 x i32> %one, <4 x i32> poison, <3 x i32> zeroinitializer
  %four = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  store volatile <3 x i32> %three, ptr addrspace(1) %first
  store volatile <4 x i32> %four, ptr addrspace(1) %second
  store volatile <3 x i32> %three, ptr addrspace(1) %third
  ret void
}
; EXPECT IR
; fn @f(%0: ptr.global) -> void {
; b0:
;   %1: i32 = call @llvm.amdgcn.workitem.id.x
;   %2: ptr.global = access [16 x i32], %0, %1
;   %3: ptr.global = access i32, %2, 4
;   %4: ptr.global = access i32, %2, 12
;   %5: i32 = mul %1, 77
;   %6: <4 x i32> = insert poison, %5, 0
;   %7: <3 x i32> = shuffle %6, poison, 0, 0, 0
;   %8: <4 x i32> = shuffle %6, poison, 0, 0, 0, 0
;   store volatile %2, %7
;   store volatile %3, %8
;   store volatile %4, %7
;   return
; }
; fn @llvm.amdgcn.workitem.id.x() -> i32
