; A parameter that is passed by value gets a copy, which the callee may change.
; OPT: --passes inline,dead-symbols
; RUN: f 8 i32[32]
target triple = "amdgcn-amd-amdhsa"
define internal void @clear(ptr addrspace(5) byval(i32) %copy) {
  store i32 0, ptr addrspace(5) %copy
  ret void
}

define amdgpu_kernel void @f(ptr addrspace(1) %data) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %own
  %local = alloca i32, addrspace(5)
  store i32 %id, ptr addrspace(5) %local
  call void @clear(ptr addrspace(5) byval(i32) %local)
  %result = load i32, ptr addrspace(5) %local
  store i32 %result, ptr addrspace(1) %own
  ret void
}
; EXPECT IR
; fn @f(%0: ptr.global) -> void {
; b0:
;   %1: ptr.private = alloca i32
;   %2: i32 = call @llvm.amdgcn.workitem.id.x
;   %3: ptr.global = access i32, %0, %2
;   %4: i32 = load %3
;   %5: ptr.private = alloca i32
;   store %5, %2
;   memcpy %1, %5, 4
;   jump b1
; b1:
;   store %1, 0
;   jump b2
; b2:
;   %6: i32 = load %5
;   store %3, %6
;   return
; }
; fn @llvm.amdgcn.workitem.id.x() -> i32
