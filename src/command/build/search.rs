//! Finds the files of a group, in the order of its roots, and within a folder in the order of their names.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::library::Group;
use super::real_paths::real_folder;
use super::walk::{File, Folder, Root};
use crate::command::kinds::{self, Kind, Unreadable};
use crate::source::{Language, Stage, wgsl};
use crate::{Diagnostic, Format, SourceOptions, input};

/// An input file.
pub(super) struct Module {
    pub path: PathBuf,
    /// Its path from the group's folder.
    pub given: PathBuf,
    /// Its path within the folder that it was found in, which the output folder mirrors.
    pub relative: PathBuf,
    /// What the compiler reads, which for a source is SPIR-V.
    pub format: Format,
    pub language: Option<Language>,
    pub size: u64,
    pub is_link: bool,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    /// Each module, or what stood in its way.
    pub inputs: Vec<Result<Module, Diagnostic>>,
    pub warnings: Vec<Diagnostic>,
    /// The modules that their own source stands for. They are not built, and not overwritten either.
    pub passed_over: Vec<Module>,
    pub folders: Vec<Folder<'a>>,
}

/// Searches the roots, following links, but not into `out` where it lies inside one of them.
pub(super) fn search<'a>(group: &'a Group, out: &Path) -> Found<'a> {
    let out = real_folder(out);
    let mut found = Found::default();
    for root in &group.roots {
        let path = group.source.folder.join(&root.path);
        let path = if path.as_os_str().is_empty() && root.nothing.is_some() { ".".into() } else { path };
        if path.is_dir() {
            found.add_folder(&path, root, group, &out);
        } else if let Some(nothing) = root.nothing.clone().filter(|_| root.pattern.is_some() || !path.exists()) {
            found.inputs.push(Err(nothing));
        } else {
            let relative = path.file_name().unwrap_or_default().into();
            found.inputs.push(Module::new(path.is_symlink(), path, root.path.clone(), relative));
        }
    }
    found.pass_over_old_outputs();
    found
}

impl Module {
    fn new(is_link: bool, path: PathBuf, given: PathBuf, relative: PathBuf) -> Result<Self, Diagnostic> {
        let size = fs::metadata(&path).map_err(|error| Diagnostic::cannot("read the input", &path, &error))?.len();
        let language = Language::of(&path);
        let format = if language.is_some() { Format::Spirv } else { kinds::format_of(&path)? };
        Ok(Self { path, given, relative, format, language, size, is_link })
    }

    /// The path of its outputs within their folder, less their suffix. A source keeps its stage in it.
    pub fn stem(&self, options: &SourceOptions) -> PathBuf {
        let has_stage = self.language.is_some_and(|language| language != Language::Wgsl);
        match (options.stage.filter(|_| has_stage), Stage::of(&self.relative)) {
            _ if Stage::ending(&self.relative).is_some() => self.relative.clone(),
            (Some(stage), None) => self.relative.with_extension(stage.name),
            _ => self.relative.with_extension(""),
        }
    }
}

impl<'a> Found<'a> {
    fn add_folder(&mut self, folder: &Path, root: &'a Root, group: &Group, out: &Path) {
        let (first, mut unreadable) = (self.inputs.len(), Vec::new());
        for file in root.walk(folder, out, &mut self.folders) {
            let Ok(File { relative, is_link }) = file.map_err(|obstacle| self.inputs.push(Err(obstacle))) else {
                continue;
            };
            let given = root.path.join(&relative);
            let path = group.source.folder.join(&given);
            match kind_in_folder(&path, &group.source) {
                Kind::Unreadable(kind) => unreadable.push((kind, path)),
                Kind::Other => {}
                _ => self.inputs.push(Module::new(is_link, path, given, relative)),
            }
        }
        self.warnings.extend(skipped(unreadable, &self.inputs[first..]));
        if self.inputs.len() == first {
            let plain = || Diagnostic::error("the folder holds no module or source").in_file(folder.display());
            self.inputs.push(Err(root.nothing.clone().unwrap_or_else(plain)));
        }
    }

    /// A module beside its own source, as `sky.frag.spv` stands beside `sky.frag`, is left from an earlier build.
    fn pass_over_old_outputs(&mut self) {
        let sources = self.inputs.iter().flatten().filter(|module| module.language.is_some());
        let without_language = |path: &PathBuf| Stage::ending(path).is_none().then(|| path.with_extension(""));
        let stems = sources.flat_map(|source| [Some(source.path.clone()), without_language(&source.path)]);
        let stems: HashSet<_> = stems.flatten().collect();
        let is_old = |it: &Module| {
            Kind::of(&it.path) == Kind::Module(Format::Spirv) && stems.contains(&it.path.with_extension(""))
        };
        let old = self.inputs.extract_if(.., |input| !stems.is_empty() && input.as_ref().is_ok_and(is_old));
        self.passed_over.extend(old.flatten());
    }
}

/// What a file is that nobody has named. A source with no stage is taken for a header.
fn kind_in_folder(path: &Path, options: &SourceOptions) -> Kind {
    let text = || input::read_file(path).map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    match Kind::of(path) {
        Kind::Source(Language::Slang) if options.front_end.is_empty() => Kind::Unreadable(Unreadable::Slang),
        kind @ Kind::Source(Language::Hlsl) if !options.front_end.is_empty() && !options.front_end_needs_stage() => {
            kind
        }
        Kind::Source(Language::Glsl | Language::Hlsl) if Stage::of(path).or(options.stage).is_none() => {
            match without_comments(&text().unwrap_or_default()) {
                text if text.contains("shader_stage") => Kind::of(path),
                text if text.to_lowercase().contains("main(") => Kind::Unreadable(Unreadable::Stageless),
                _ => Kind::Other,
            }
        }
        Kind::Source(Language::Wgsl) if text().is_ok_and(|text| wgsl::is_header(&text)) => Kind::Other,
        kind => kind,
    }
}

fn without_comments(mut code: &str) -> String {
    let mut kept = String::new();
    while let Some((before, rest)) = code.split_once('/') {
        kept += before;
        code = match rest.split_at_checked(1) {
            Some(("/", comment)) => comment.trim_start_matches(|c| c != '\n' && c != '\r'),
            Some(("*", comment)) => comment.split_once("*/").map_or("", |(_, after)| after),
            _ => rest,
        };
    }
    kept + code
}

/// A warning for each kind of code that was passed over with no module beside it, as `sky.ll` stands beside `sky.bc`.
fn skipped(unreadable: Vec<(Unreadable, PathBuf)>, inputs: &[Result<Module, Diagnostic>]) -> Vec<Diagnostic> {
    if unreadable.is_empty() {
        return Vec::new();
    }
    let stems: HashSet<_> = inputs.iter().flatten().map(|module| module.path.with_extension("")).collect();
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for (kind, path) in unreadable {
        if !stems.contains(&path) && !stems.contains(&path.with_extension("")) {
            by_kind.entry(kind).or_default().push(path);
        }
    }
    let warn = |(kind, paths): (Unreadable, Vec<PathBuf>)| {
        let others = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
        Diagnostic::warning(format!("skipping this file{others}: {}", kind.reason()))
            .with_help(kind.advice())
            .in_file(paths[0].display())
    };
    by_kind.into_iter().map(warn).collect()
}
