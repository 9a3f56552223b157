//! Kernels that strain AMD's back end: its calls, its spills in both banks, the reach of its branches, and the
//! budgets of its analyses.

use serde_json::{Value as Json, json};

/// More words than a callee has SGPRs, and than a wave has VGPRs.
const SCALARS: usize = 130;
const VECTORS: usize = 280;
/// So many steps of two 12-byte instructions are beyond a short branch.
const STEPS: usize = 5800;
/// After an alloca of so many words, the slots of spills are beyond an instruction's offset.
const FAR_WORDS: usize = 1100;
/// So many words live across so many branches, and so many rungs, use up the budgets of liveness and uniformity.
const CARRIED: usize = 200;
const RUNGS: usize = 900;

/// What the assembly has only if the kernels strain what they are meant to: a far spill in a callee, and a far jump
/// forwards and backwards.
pub const SIGNS: [&str; 3] = ["s_add_i32 s104, s32, 0x1000", "s_addc_u32 s105, s105, 0", "s_addc_u32 s105, s105, -1"];

pub fn generate() -> (String, Vec<Json>) {
    let made = [crowded("near", 1), crowded("far", FAR_WORDS), long(), ladder()];
    let text = include_str!("convention.ll").to_owned() + &made.concat();
    let launch = |name: &str| {
        let (shape, buffer) = ([48, 1, 1], json!({ "kind": "buffer", "type": "u32", "count": 48 }));
        json!({ "name": name, "kernel": name, "grid": shape, "workgroup": shape, "args": [buffer] })
    };
    let kernels = text.split("amdgpu_kernel void @").skip(1).filter_map(|rest| Some(rest.split_once('(')?.0));
    let launches = kernels.map(launch).collect();
    (text, launches)
}

/// A kernel that runs `body` in its odd lanes, which gives `%result`.
fn kernel(name: &str, body: &str) -> String {
    format!(
        "define amdgpu_kernel void @{name}(ptr addrspace(1) %out) {{\nentry:\n%id = call i32 @llvm.amdgcn.workitem.id.x()\n\
         %odd = trunc i32 %id to i1\nbr i1 %odd, label %body, label %end\nbody:\n{body}br label %end\nend:\n\
         %either = phi i32 [%result, %body], [%id, %entry]\n%slot = getelementptr i32, ptr addrspace(1) %out, i32 %id\n\
         store i32 %either, ptr addrspace(1) %slot\nret void\n}}\n"
    )
}

/// A callee with too many words live across a call of its own. They are made in one order and used in the other.
fn crowded(name: &str, words: usize) -> String {
    let mut code = "%s0 = call i32 @llvm.amdgcn.workgroup.id.x()\n%v0 = add i32 %x, 1\n".to_owned();
    code += &format!(
        "%array = alloca [{words} x i32], addrspace(5)\n%last = getelementptr i32, ptr addrspace(5) %array, i32 {}\n\
         store volatile i32 %x, ptr addrspace(5) %last\n",
        words - 1
    );
    for (bank, count) in [('s', SCALARS), ('v', VECTORS)] {
        code.extend((1..=count).map(|n| {
            format!("%{bank}{n}.half = mul i32 %{bank}{}, 77\n%{bank}{n} = xor i32 %{bank}{n}.half, {n}\n", n - 1)
        }));
    }
    code += &format!("%small = and i32 %v{VECTORS}, 7\n%r0 = call i32 @factorial(i32 %small)\n");
    let words = (1..=VECTORS).rev().map(|n| format!("%v{n}")).chain((1..=SCALARS).rev().map(|n| format!("%s{n}")));
    code.extend(
        words
            .zip(1..)
            .map(|(word, n)| format!("%r{n}.half = mul i32 %r{}, 5\n%r{n} = xor i32 %r{n}.half, {word}\n", n - 1)),
    );
    code +=
        &format!("%kept = load volatile i32, ptr addrspace(5) %last\n%all = add i32 %kept, %r{}\n", SCALARS + VECTORS);
    let callee = format!("define internal i32 @crowd.{name}(i32 %x) noinline {{\n{code}ret i32 %all\n}}\n");
    callee + &kernel(name, &format!("%result = call i32 @crowd.{name}(i32 %id)\n"))
}

/// A loop whose back edge, and the skip over it, are out of a short branch's reach.
fn long() -> String {
    let step = |n| {
        format!(
            "%h{n} = xor i32 %x{}, {}\n%a{n} = add i32 %h{n}, %id\n%x{n} = mul i32 %a{n}, {}\n",
            n - 1,
            1000 + n,
            2 * n + 99
        )
    };
    let steps: String = (1..=STEPS).map(step).collect();
    let body = format!(
        "br label %loop\nloop:\n%x0 = phi i32 [%id, %body], [%x{STEPS}, %loop]\n%round = phi i32 [%id, %body], [%next, %loop]\n\
         {steps}%next = lshr i32 %round, 5\n%again = icmp ne i32 %next, 0\nbr i1 %again, label %loop, label %done\n\
         done:\n%result = add i32 %x{STEPS}, 1\n"
    );
    kernel("long", &body).replace("[%result, %body]", "[%result, %done]")
}

/// A loop round rungs that each go on to the next or the one after it, with many words live across them all.
fn ladder() -> String {
    let mut code = "%group = call i32 @llvm.amdgcn.workgroup.id.x()\n%w0 = add i32 %id, 3\n".to_owned();
    code.extend(
        (1..=CARRIED).map(|n| format!("%w{n}.half = mul i32 %w{}, 77\n%w{n} = xor i32 %w{n}.half, {n}\n", n - 1)),
    );
    code += "br label %rung0\nrung0:\n%x0 = phi i32 [%group, %body], [%s0, %foot]\n\
             %round = phi i32 [%id, %body], [%next, %foot]\n";
    for n in 0..RUNGS {
        let far = (n + 2).min(RUNGS);
        code += &format!("%y{n} = add i32 %x{n}, {n}\n%bit{n} = and i32 %w{}, {}\n", n % CARRIED, 1 << (n % 7));
        code += &format!("%skips{n} = icmp eq i32 %bit{n}, 0\n");
        code += &match n + 1 {
            near if near == far => format!("br label %rung{near}\n"),
            near => format!("br i1 %skips{n}, label %rung{far}, label %rung{near}\n"),
        };
        let skipping = n.checked_sub(1).map(|before| format!(", [%y{before}, %rung{before}]")).unwrap_or_default();
        code += &format!("rung{0}:\n%x{0} = phi i32 [%y{n}, %rung{n}]{skipping}\n", n + 1);
    }
    code += &format!(
        "br label %foot\nfoot:\n%s0 = xor i32 %x{RUNGS}, 5\n%next = lshr i32 %round, 5\n\
         %again = icmp ne i32 %next, 0\nbr i1 %again, label %rung0, label %done\ndone:\n"
    );
    code.extend(
        (1..=CARRIED).map(|n| format!("%s{n}.half = mul i32 %s{}, 5\n%s{n} = xor i32 %s{n}.half, %w{n}\n", n - 1)),
    );
    code += &format!("%result = add i32 %s{CARRIED}, 1\n");
    kernel("ladder", &code).replace("[%result, %body]", "[%result, %done]")
}
