//! Finds the files that a source may include, without running a front end.
//!
//! It errs on the side of more: it follows includes under any condition, and to every folder that has the name.
//! So one rule serves all front ends, a source that fails still has its dependencies, and a new header that hides
//! an old one changes the result.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io, iter};

use encoding_rs::{Encoding, UTF_8};

use super::{Language, SourceOptions};
use crate::{Diagnostic, input};

/// What is known of one file.
pub(crate) struct Text {
    pub digest: blake3::Hash,
    /// Its name in its folder's real path, which is the same however it was reached.
    identity: PathBuf,
    pub(super) has_byte_order_mark: bool,
    pub(super) includes: Vec<String>,
    /// Some include is in angle brackets, and so is not looked for beside the file first.
    has_brackets: bool,
    /// The files that it names as Slang's modules.
    imports: Vec<String>,
    /// It includes a file that a macro names.
    hides_an_include: bool,
}

/// The files that one build has looked for, so that a shared header is read once.
#[derive(Default)]
pub(crate) struct Texts(Mutex<HashMap<PathBuf, Option<Arc<Text>>>>);

/// A source and all that it may include.
pub(crate) struct Closure {
    folder: PathBuf,
    /// Each path as the front end would spell it, the source first.
    pub files: Vec<(PathBuf, Arc<Text>)>,
    /// Where a new file would hide one of those, or be the first of its name.
    pub missing: Vec<PathBuf>,
    /// The first include that no folder has, and the file that it stands in.
    unfound: Option<(String, PathBuf)>,
    /// Some include is not simply the file beside its includer.
    pub needs_search_path: bool,
}

impl Closure {
    pub fn source(&self) -> &Path {
        &self.files[0].0
    }

    /// The files, from the current folder.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|(path, _)| self.folder.join(path))
    }

    /// The warning for an include that the front end may follow, while we cannot.
    pub fn gap(&self, is_wrapper: bool) -> Option<Diagnostic> {
        if let Some((path, _)) = self.paths().zip(&self.files).find(|(_, (_, text))| text.hides_an_include) {
            return Some(Diagnostic::warning("an include that a macro names is not followed").in_file(path.display()));
        }
        let (name, path) = self.unfound.as_ref().filter(|_| is_wrapper)?;
        let message = format!("`{name}` is in no folder that `-I` or the manifest's `include` names");
        Some(Diagnostic::warning(message).in_file(self.folder.join(path).display()))
    }

    /// Whether each file still holds what it did, and no missing one has come.
    pub fn is_current(&self) -> bool {
        let holds = |path: PathBuf, text: &Text| fs::read(path).is_ok_and(|bytes| blake3::hash(&bytes) == text.digest);
        self.paths().zip(&self.files).all(|(path, (_, text))| holds(path, text))
            && !self.missing.iter().any(|path| path.is_file())
    }
}

impl Texts {
    pub fn closure(&self, source: &Path, language: Language, options: &SourceOptions) -> Result<Closure, Diagnostic> {
        let whole = options.folder.join(source);
        let text =
            Text::read(&whole, language).map_err(|error| Diagnostic::cannot("read the input", &whole, &error))?;
        let files = vec![(source.to_owned(), Arc::new(text))];
        let mut closure = Closure {
            folder: options.folder.clone(),
            files,
            missing: Vec::new(),
            unfound: None,
            needs_search_path: false,
        };

        let searched = search_path(options);
        let (mut found, mut missed) = (HashSet::from([source.to_owned()]), HashSet::new());
        // For each file, the index of the first to include it.
        let (mut includers, mut followed) = (vec![None], HashSet::new());
        for index in 0.. {
            let Some((path, text)) = closure.files.get(index).cloned() else { break };
            if !followed.insert(text.identity.clone()) {
                continue;
            }
            let chain = iter::successors(Some(index), |&index| includers[index]);
            let mut folders: Vec<_> = chain.flat_map(|it| closure.files[it].0.parent()).map(Path::to_owned).collect();
            folders.dedup();
            folders.extend(searched.iter().map(|&folder| folder.to_owned()));
            closure.needs_search_path |= text.has_brackets;
            for name in text.includes.iter().chain(text.imports.iter().filter(|_| language == Language::Slang)) {
                let look = |folder: &PathBuf| self.get(&options.folder.join(folder).join(name), language);
                let texts: Vec<_> = folders.iter().map(look).collect();
                let last = texts.iter().rposition(Option::is_some);
                closure.needs_search_path |= texts[0].is_none();
                if last.is_none() && text.includes.contains(name) {
                    closure.unfound.get_or_insert_with(|| (name.clone(), path.clone()));
                }
                for (folder, text) in folders.iter().zip(texts).take(last.map_or(usize::MAX, |last| last + 1)) {
                    let candidate = folder.join(name);
                    match text {
                        Some(text) if found.insert(candidate.clone()) => {
                            closure.files.push((candidate, text));
                            includers.push(Some(index));
                        }
                        None if missed.insert(candidate.clone()) => {
                            closure.missing.push(options.folder.join(candidate))
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(closure)
    }

    fn get(&self, path: &Path, language: Language) -> Option<Arc<Text>> {
        let known = || self.0.lock().expect("nothing panics under this lock");
        let found = known().get(path).cloned();
        found.unwrap_or_else(|| {
            let text = path.is_file().then(|| Text::read(path, language).ok()).flatten().map(Arc::new);
            known().entry(path.to_owned()).or_insert(text).clone()
        })
    }
}

/// The folders that the front end is given, in the order of its arguments. One of the user's may also look where it
/// runs.
fn search_path(options: &SourceOptions) -> Vec<&Path> {
    let (given, here) = (options.include.iter().map(AsRef::as_ref), options.front_end.first().map(|_| Path::new("")));
    named_folders(&options.front_end).chain(given).chain(named_folders(&options.flags)).chain(here).collect()
}

/// The folders after `-I`, or dxc's `/I`.
fn named_folders(words: &[String]) -> impl Iterator<Item = &Path> {
    words.iter().enumerate().filter_map(|(index, word)| match word.strip_prefix("-I").or(word.strip_prefix("/I"))? {
        "" => words.get(index + 1).map(Path::new),
        joined => Some(Path::new(joined)),
    })
}

impl Text {
    fn read(path: &Path, language: Language) -> io::Result<Self> {
        let bytes = input::read_file(path)?;
        let folder = fs::canonicalize(Path::new(".").join(path).parent().unwrap_or(path))?;
        let mut text = Self {
            digest: blake3::hash(&bytes),
            identity: folder.join(path.file_name().unwrap_or_default()),
            has_byte_order_mark: Encoding::for_bom(&bytes).is_some(),
            includes: Vec::new(),
            has_brackets: false,
            imports: Vec::new(),
            hides_an_include: false,
        };
        if language != Language::Wgsl {
            text.scan(&UTF_8.decode(&bytes).0.replace("\\\r\n", "").replace("\\\n", ""));
        }
        Ok(text)
    }

    fn scan(&mut self, code: &str) {
        for (at, word) in code.match_indices("include").chain(code.match_indices("import")) {
            let (before, after) = (&code[..at], skip_blanks(&code[at + word.len()..]));
            let is_module = word == "import" || before.ends_with("__");
            // The bracket is that of `__has_include`.
            let operand = skip_blanks(after.strip_prefix('(').unwrap_or(after));
            if let Some(name) = quoted(operand) {
                self.has_brackets |= operand.starts_with('<');
                self.imports
                    .extend(is_module.then(|| [name.to_owned(), format!("{name}.slang")]).into_iter().flatten());
                self.includes.extend((!is_module).then(|| name.to_owned()));
            } else if is_module {
                let end = after.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(0);
                let name = format!("{}.slang", after[..end].replace('.', "/"));
                self.imports.extend([name.replace('_', "-"), name]);
            } else if let Some(head) = before.trim_end_matches([' ', '\t']).strip_suffix('#') {
                let head = head.trim_end_matches([' ', '\t']);
                self.hides_an_include |= head.is_empty() || head.ends_with(['\n', '\r', '/']) && !head.ends_with("//");
            }
        }
    }
}

/// What follows the blanks and comments that `code` starts with.
fn skip_blanks(mut code: &str) -> &str {
    loop {
        code = code.trim_start_matches([' ', '\t']);
        match code.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            Some((_, rest)) => code = rest,
            None => return code,
        }
    }
}

/// The name in the quotes or angle brackets that `code` starts with.
fn quoted(code: &str) -> Option<&str> {
    let close = [('"', '"'), ('<', '>')].into_iter().find(|pair| code.starts_with(pair.0))?.1;
    let end = 1 + code[1..].find([close, '\n'])?;
    code[end..].starts_with(close).then(|| &code[1..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanned(code: &str) -> Text {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, code).unwrap();
        Text::read(file.path(), Language::Slang).unwrap()
    }

    #[test]
    fn every_spelling_of_an_include_is_found() {
        let text = scanned(
            "\u{feff}#include \"a b.h\"\r\n # include<c.h>\n#include /* x */ \"d.h\"\n#inc\\\r\nlude \\\n\"e.h\"\n\
             #if __has_include(<f.h>)\n// #include what you use\n#extension GL_GOOGLE_include_directive : require",
        );
        assert_eq!(text.includes, ["a b.h", "c.h", "d.h", "e.h", "f.h"]);
        assert!(!text.hides_an_include);
        assert!(scanned("#define H \"a.h\"\n  #include H\n").hides_an_include);
        assert_eq!(scanned("import a.b_c;").imports, ["a/b-c.slang", "a/b_c.slang"]);
    }
}
