//! Text as users write it: files in the encoding that their editor chose, and names with slips in them.

use std::path::Path;

use encoding_rs::UTF_8;

use crate::{Diagnostic, input};

/// The text of a file in UTF-8, or in what its byte order mark says. `what` is the file's part, such as `manifest`.
pub(crate) fn read(path: &Path, what: &str) -> Result<String, Diagnostic> {
    let bytes =
        input::read_file(path).map_err(|error| Diagnostic::cannot(&format!("read the {what}"), path, &error))?;
    let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
    match is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(offset) => Err(Diagnostic::error(format!("the {what} is not {} text", encoding.name()))
            .with_help("save the file as UTF-8")
            .in_file(path.display())
            .at(text.as_bytes(), offset)),
        None => Ok(text.into_owned()),
    }
}

/// The known name that is most like `word`, in either case.
pub(crate) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let likeness = |known: &&str| strsim::jaro_winkler(&known.to_lowercase(), &word.to_lowercase());
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The help for a `word` that is none of the known names: the nearest, and then `advice`.
pub(crate) fn suggest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>, advice: &str) -> String {
    nearest(word, known).map_or_else(|| advice.to_owned(), |nearest| format!("the nearest is `{nearest}`; {advice}"))
}
