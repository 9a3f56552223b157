//! A kernel for each form. Each lane takes another pair of edge numbers, and a third beside them.

use std::fmt::{self, Write};

use serde_json::{Value as Json, json};

use crate::forms::{self, Form};

const EDGES: usize = 12;
const LANES: usize = EDGES * EDGES;
/// The words of the room for one result.
const SLOT_WORDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Int(u32),
    Float(u32),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(16) => f.write_str("half"),
            Self::Float(32) => f.write_str("float"),
            Self::Float(_) => f.write_str("double"),
        }
    }
}

impl Number {
    pub fn bits(self) -> u32 {
        let (Self::Int(bits) | Self::Float(bits)) = self;
        bits
    }

    /// The bits of the edge numbers, as LLVM's literals of a 256-bit integer.
    fn edges(self) -> [String; EDGES] {
        let bits = self.bits();
        let Self::Float(_) = self else {
            // The digits of a number whose top bit is the sign's or the one below, and whose others are as given.
            let near_top = |top: u32, rest: &str| format!("u0x0{top:X}{}", rest.repeat((bits as usize - 1) / 4));
            let (sign, small) =
                (1 << ((bits - 1) % 4), [0, 1, 2, 7, -1, -2, -100].map(|number: i32| number.to_string()));
            let large = [
                near_top(sign, "0"),
                near_top(sign - 1, "F"),
                near_top(sign, "5"),
                near_top(sign / 2, "C"),
                (bits - 1).to_string(),
            ];
            return [&small[..], &large].concat().try_into().expect("there are so many edges");
        };
        let fraction = [10, 23, 52][bits.ilog2() as usize - 4];
        let (sign, step) = (1u64 << (bits - 1), 1u64 << fraction);
        let (infinity, one) = (sign - step, sign / 2 - step);
        let halfway = one + step + step / 4;
        let ordinary = [one, sign | halfway, one - step - 1, one + 9 * step + step / 3];
        let special = [0, sign, 3, sign | step, infinity - 1, infinity, sign | infinity, infinity + step / 2];
        [&ordinary[..], &special]
            .concat()
            .iter()
            .map(u64::to_string)
            .collect::<Vec<_>>()
            .try_into()
            .expect("there are so many edges")
    }
}

/// An operand that is the same edge in all lanes: a scalar at `-O0`, and a constant at `-O2`.
pub type Fixed = Option<(char, usize)>;

/// The module, and a launch of each kernel.
pub fn generate(number: Number, fixed: Fixed) -> (String, Vec<Json>) {
    let edges = number.edges().map(|edge| format!("i256 {edge}")).join(", ");
    let mut text = format!(
        "target triple = \"nvptx64-nvidia-cuda\"\n@edges = internal addrspace(1) constant [{EDGES} x i256] [{edges}]\n"
    );
    let mut launches = Vec::new();
    for (index, Form { code, result, ulp }) in forms::all(number).into_iter().enumerate() {
        _ = write!(text, "define ptx_kernel void @k{index}(ptr addrspace(1) %out) {{\n{}", operands(number, fixed));
        _ = writeln!(text, "  {}", code.replace("; ", "\n  "));
        let (stored, ty, count) = match result {
            Number::Float(bits) => (result, format!("f{bits}"), LANES),
            Number::Int(_) => (Number::Int(64 * SLOT_WORDS as u32), "u64".into(), SLOT_WORDS * LANES),
        };
        let widen = if stored == result { "bitcast" } else { "zext" };
        _ = writeln!(
            text,
            "  %whole = {widen} {result} %r to {stored}\n  %slot = getelementptr {stored}, ptr addrspace(1) %out, i32 %lane"
        );
        _ = writeln!(
            text,
            "  store {stored} %whole, ptr addrspace(1) %slot, align {}\n  ret void\n}}",
            stored.bits().min(128) / 8
        );
        let buffer = json!({ "kind": "buffer", "type": ty, "count": count, "ulp": ulp });
        let shape = [LANES, 1, 1];
        launches.push(
            json!({ "name": code, "kernel": format!("k{index}"), "grid": shape, "workgroup": shape, "args": [buffer] }),
        );
    }
    (text, launches)
}

/// `%a`, `%b` and `%c`. The first is cut from a wider number, so that its register holds other bits too.
fn operands(number: Number, fixed: Fixed) -> String {
    let mut code = format!(
        "  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n  %a.at = urem i32 %lane, {EDGES}\n  %b.at = udiv i32 %lane, {EDGES}\n  \
         %mixed = add i32 %a.at, %b.at\n  %c.at = urem i32 %mixed, {EDGES}\n"
    );
    for name in ['a', 'b', 'c'] {
        let index = fixed.filter(|it| it.0 == name).map_or(format!("%{name}.at"), |it| it.1.to_string());
        _ = writeln!(code, "  %{name}.edge = getelementptr i256, ptr addrspace(1) @edges, i32 {index}");
        _ = match (name, number) {
            ('a', Number::Int(_)) => {
                writeln!(code, "  %wide = load i256, ptr addrspace(1) %a.edge\n  %a = trunc i256 %wide to {number}")
            }
            (_, Number::Int(bits)) if bits % 8 != 0 => {
                writeln!(
                    code,
                    "  %{name}.wide = load i8, ptr addrspace(1) %{name}.edge\n  %{name} = trunc i8 %{name}.wide to {number}"
                )
            }
            _ => writeln!(code, "  %{name} = load {number}, ptr addrspace(1) %{name}.edge"),
        };
    }
    code
}
