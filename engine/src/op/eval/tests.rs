use super::Scalar::{F16, F32, F64, Int};
use super::*;

fn int8(op: Op, operands: &[i8]) -> Option<i8> {
    let mut lanes = [0; 4];
    lanes.iter_mut().zip(operands).for_each(|(lane, &operand)| *lane = u64::from(operand as u8));
    op.evaluate_lane(lanes, Int(8), Int(8)).map(|bits| bits as i8)
}

#[test]
fn integers_agree_with_the_hosts_at_eight_bits() {
    for (a, b) in (i8::MIN..=i8::MAX).flat_map(|a| (i8::MIN..=i8::MAX).map(move |b| (a, b))) {
        let amount = u32::from(b as u8);
        assert_eq!(int8(Op::Mul, &[a, b]), Some(a.wrapping_mul(b)));
        assert_eq!(int8(Op::SDiv, &[a, b]), a.checked_div(b));
        assert_eq!(int8(Op::SRem, &[a, b]), a.checked_rem(b));
        assert_eq!(int8(Op::UDiv, &[a, b]), (a as u8).checked_div(b as u8).map(|q| q as i8));
        assert_eq!(int8(Op::Shl, &[a, b]), a.checked_shl(amount));
        assert_eq!(int8(Op::AShr, &[a, b]), a.checked_shr(amount));
        assert_eq!(int8(Op::SMin, &[a, b]), Some(a.min(b)));
        assert_eq!(int8(Op::LeadingZeros, &[a]), Some(a.leading_zeros() as i8));
        assert_eq!(int8(Op::ReverseBits, &[a]), Some(a.reverse_bits()));
    }
}

#[test]
fn an_identity_leaves_the_other_operand_alone() {
    let keeps =
        |op: Op, scalar, bits| op.evaluate_lane([op.identity(scalar), bits, 0, 0], scalar, scalar) == Some(bits);
    for op in [Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::UMin, Op::UMax, Op::SMin, Op::SMax] {
        assert!((0..256).all(|bits| keeps(op, Int(8), bits)), "{op:?}");
    }
    for op in [Op::FAdd, Op::FMul, Op::MinNum, Op::MaxNum] {
        for number in [f64::NEG_INFINITY, -2.5, 0.0, 3.0, f64::INFINITY] {
            assert!([F16, F32, F64].into_iter().all(|scalar| keeps(op, scalar, scalar.encode(number))), "{op:?}");
        }
    }
}

#[test]
fn a_modulus_has_the_sign_of_the_divisor() {
    assert_eq!([[-7, 3], [7, -3], [6, -3]].map(|pair| int8(Op::SMod, &pair)), [Some(2), Some(-2), Some(0)]);
}

#[test]
fn bit_fields_may_be_empty_or_whole_but_not_wider() {
    assert_eq!(int8(Op::SExtractBits, &[0b0110_0000, 5, 2]), Some(-1));
    assert_eq!(int8(Op::SExtractBits, &[-1, 8, 0]), Some(0));
    assert_eq!(int8(Op::UExtractBits, &[-2, 0, 8]), Some(-2));
    assert_eq!(int8(Op::InsertBits, &[0, -1, 2, 3]), Some(0b1_1100));
    assert_eq!(int8(Op::UExtractBits, &[1, 4, 5]), None);
}

#[test]
fn conversions_round_once_and_know_their_range() {
    let convert = |op: Op, bits, from, to| op.evaluate_lane([bits, 0, 0, 0], from, to);
    let just_past_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
    assert_eq!(convert(Op::FConvert, just_past_a_tie.to_bits(), F64, F16), Some(0x3C01));
    assert_eq!(convert(Op::FConvert, 1e300f64.to_bits(), F64, F16), Some(0x7C00));
    assert_eq!(convert(Op::UToF, (1 << 63) + (1 << 39) + 1, Int(64), F32), Some(0x5F00_0001));
    assert_eq!(convert(Op::FToS, F32.encode(-128.9), F32, Int(8)), Some(0x80));
    assert_eq!(convert(Op::FToS, F32.encode(128.0), F32, Int(8)), None);
    assert_eq!(convert(Op::FToU, F32.encode(-0.5), F32, Int(8)), Some(0));
}

#[test]
fn matrices_are_columns_end_to_end() {
    let encode = |numbers: &[f64]| numbers.iter().map(|&number| F32.encode(number)).collect::<Lanes>();
    let shape = |rows, columns| Shape { scalar: F32, rows, columns };
    let (matrix, two, three) = (encode(&[1., 2., 3., 4., 5., 6.]), encode(&[1., 10.]), encode(&[1., 10., 100.]));
    let matrix = Argument { shape: shape(2, 3), lanes: &matrix };
    let (row, column) = (Argument { shape: shape(2, 1), lanes: &two }, Argument { shape: shape(3, 1), lanes: &three });
    assert_eq!(Op::MatrixMul.evaluate(&[matrix, column], shape(2, 1)), Some(encode(&[531., 642.])));
    assert_eq!(Op::MatrixMul.evaluate(&[row, matrix], shape(3, 1)), Some(encode(&[21., 43., 65.])));
    assert_eq!(Op::Transpose.evaluate(&[matrix], shape(3, 2)), Some(encode(&[1., 3., 5., 2., 4., 6.])));
}

#[test]
fn a_bitcast_puts_lane_zero_lowest() {
    let bytes = Argument { shape: Shape { rows: 4, ..Shape::of(Int(8)) }, lanes: &[1, 2, 3, 4] };
    assert_eq!(Op::Bitcast.evaluate(&[bytes], Shape::of(Int(32))).unwrap()[..], [0x0403_0201]);
}
