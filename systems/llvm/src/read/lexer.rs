//! Cuts text into tokens. It never fails: what is no token becomes [`Kind::Invalid`].

use memchr::{memchr, memchr2, memchr3, memrchr2};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a type.
    Word,
    /// A name, a number or a string before a colon, which is part of the token.
    Label,
    /// `%name`.
    Local,
    /// `@name`.
    Global,
    /// `$name`.
    Comdat,
    /// `!name`.
    MetadataName,
    /// `!12`.
    MetadataNumber,
    /// `!"text"`.
    MetadataString,
    /// `#12`.
    Group,
    /// `#dbg_value`.
    DebugRecord,
    /// `^12`.
    Summary,
    String,
    /// An integer or a float, in any notation that starts with a digit or a sign.
    Number,
    /// One character of punctuation.
    Mark(u8),
    End,
    Invalid,
}

/// A token, with its sigil and quotes.
#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    pub offset: u32,
    pub text: &'t str,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.offset + self.text.len() as u32
    }
}

/// Whether a byte may stand in a name without quotes.
#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

#[inline]
fn skip_while(bytes: &[u8], mut at: usize, holds: impl Fn(u8) -> bool) -> usize {
    while at < bytes.len() && holds(bytes[at]) {
        at += 1;
    }
    at
}

/// The offset after the next `end` from `at` on.
fn after(text: &str, at: usize, end: char) -> Option<usize> {
    Some(at + text[at..].find(end)? + 1)
}

fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

fn after_block_comment(text: &str, at: usize) -> Option<usize> {
    Some(at + text[at..].strip_prefix("/*")?.find("*/")? + 4)
}

/// The first token from `offset` on.
#[inline]
pub fn token_at(text: &str, offset: u32) -> Token<'_> {
    let bytes = text.as_bytes();
    // Most tokens follow one space or none.
    let mut start = offset as usize + usize::from(bytes.get(offset as usize) == Some(&b' '));
    let (kind, end) = loop {
        let Some(&first) = bytes.get(start) else { break (Kind::End, start) };
        match first {
            b' ' | b'\n' | b'\r' | b'\t' => start += 1,
            b',' | b'=' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'|' => {
                break (Kind::Mark(first), start + 1);
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' => break or_label(bytes, Kind::Word, name_end(bytes, start + 1)),
            b'%' => break sigiled(text, Kind::Local, start),
            b'@' => break sigiled(text, Kind::Global, start),
            b'0'..=b'9' | b'-' | b'+' => {
                break or_label(
                    bytes,
                    Kind::Number,
                    skip_while(bytes, start, |byte| is_name_byte(byte) || byte == b'+'),
                );
            }
            b';' => start = line_end(bytes, start),
            b'/' if let Some(end) = after_block_comment(text, start) => start = end,
            _ => break rare_token(text, start),
        }
    };
    Token { kind, offset: start as u32, text: &text[start..end] }
}

fn rare_token(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    match (bytes[start], bytes.get(start + 1)) {
        (b'!', Some(b'0'..=b'9')) => sigiled(text, Kind::MetadataNumber, start),
        (b'!', Some(b'"')) => sigiled(text, Kind::MetadataString, start),
        (b'!', _) => match skip_while(bytes, start + 1, |byte| is_name_byte(byte) || byte == b'\\') {
            end if end == start + 1 => (Kind::Mark(b'!'), end),
            end => (Kind::MetadataName, end),
        },
        (b'#', Some(b'0'..=b'9')) => sigiled(text, Kind::Group, start),
        (b'#', _) => sigiled(text, Kind::DebugRecord, start),
        (b'^', _) => sigiled(text, Kind::Summary, start),
        (b'$', _) => {
            let (kind, end) = sigiled(text, Kind::Comdat, start);
            or_label(bytes, kind, end)
        }
        (b'"', _) if let Some(end) = after(text, start + 1, '"') => or_label(bytes, Kind::String, end),
        _ => (Kind::Invalid, text.ceil_char_boundary(start + 1)),
    }
}

#[inline]
pub fn name_end(bytes: &[u8], at: usize) -> usize {
    skip_while(bytes, at, is_name_byte)
}

#[inline]
fn or_label(bytes: &[u8], kind: Kind, end: usize) -> (Kind, usize) {
    if bytes.get(end) == Some(&b':') { (Kind::Label, end + 1) } else { (kind, end) }
}

#[inline]
fn sigiled(text: &str, kind: Kind, start: usize) -> (Kind, usize) {
    match name_end(text.as_bytes(), start + 1) {
        end if end > start + 1 => (kind, end),
        end if text[end..].starts_with('"') => {
            after(text, end + 1, '"').map_or((Kind::Invalid, end), |end| (kind, end))
        }
        end => (Kind::Invalid, end),
    }
}

/// The offset after the brace that closes the one at `offset`, found without making tokens.
pub fn after_braces(text: &str, offset: u32) -> Option<u32> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), offset as usize, 0u32);
    let mut mark = at;
    loop {
        if mark < at {
            mark = at + memchr3(b'{', b'}', b'"', &bytes[at..])?;
        }
        let found = memchr(b'/', &bytes[at..mark]).map_or(mark, |slash| at + slash);
        let line = memrchr2(b'\n', b'\r', &bytes[at..found]).map_or(at, |end| at + end);
        at = found;
        match bytes[at] {
            _ if memchr(b';', &bytes[line..at]).is_some() => at = line_end(bytes, at) - 1,
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at as u32 + 1),
            b'}' => depth -= 1,
            b'"' => at = after(text, at + 1, '"')? - 1,
            _ if bytes.get(at + 1) == Some(&b'*') => at = after_block_comment(text, at)? - 1,
            _ => {}
        }
        at += 1;
    }
}

/// The bytes that a string stands for, given with its quotes.
pub fn unescape(quoted: &str) -> Vec<u8> {
    let mut rest = &quoted.as_bytes()[1..quoted.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    let digit = |byte: u8| char::from(byte).to_digit(16);
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (digit(high), digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
