; Addresses have 64 bits, so only a pointer into a window may be shorter.
; BUILD: -O2
target datalayout = "e-p:32:32"
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @clear(ptr %out) {
  store i32 0, ptr %out
  ret void
}
; EXPECT ERROR
; error: the type ptr.generic cannot be compiled to PTX
;  --> refused-short-pointer.ll:5:24
;   |
; 5 | define ptx_kernel void @clear(ptr %out) {
;   |                        ^^^^^^
