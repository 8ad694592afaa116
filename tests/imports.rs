//! Imports run one way: no modules of one folder need each other, directly or through a third.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use syn::{Item, UseTree};

/// A path from the crate's root.
type Name = Vec<String>;

#[derive(Default)]
struct Crate {
    /// What each module names. Tests may name anything, and are left out.
    uses: BTreeMap<Name, Vec<Name>>,
}

fn paths(tree: &UseTree, start: &str) -> Vec<String> {
    match tree {
        UseTree::Path(path) => paths(&path.tree, &format!("{start}{}::", path.ident)),
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            vec![format!("{start}{ident}")]
        }
        UseTree::Glob(_) => vec![format!("{start}*")],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| paths(tree, start)).collect(),
    }
}

fn absolute(module: &Name, path: &str) -> Name {
    let mut name = module.clone();
    for segment in path.split("::") {
        match segment {
            "crate" => name.clear(),
            "super" => drop(name.pop()),
            "self" => {}
            _ => name.push(segment.into()),
        }
    }
    name
}

impl Crate {
    fn of(root: &str) -> Self {
        let mut all = Self::default();
        all.read(Path::new(root), Name::new());
        all
    }

    fn read(&mut self, file: &Path, module: Name) {
        let text = std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let code = text.split("\nmod tests {").next().unwrap();
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let words = lines.flat_map(|line| line.split(|c: char| !(c.is_alphanumeric() || "_:".contains(c))));
        let mut named: Vec<_> = words.filter(|word| word.starts_with("crate::")).map(String::from).collect();
        for item in syn::parse_file(&text).unwrap().items {
            match item {
                Item::Use(item) => named.extend(paths(&item.tree, "")),
                Item::Mod(item)
                    if item.content.is_none() && !code.contains(&format!("#[cfg(test)]\nmod {};", item.ident)) =>
                {
                    let place = file.with_file_name(item.ident.to_string());
                    let file = if place.is_dir() { place.join("mod.rs") } else { place.with_extension("rs") };
                    self.read(&file, absolute(&module, &item.ident.to_string()));
                }
                _ => {}
            }
        }
        self.uses.insert(module.clone(), named.iter().map(|path| absolute(&module, path)).collect());
    }

    /// The module of `folder` that holds a name, even if the folder only passes the name on.
    fn holder<'a>(&'a self, folder: &Name, name: &'a [String]) -> Option<&'a str> {
        let child = |name: &'a [String]| {
            name.get(..=folder.len()).filter(|start| start.starts_with(folder) && self.uses.contains_key(*start))
        };
        let first = name.strip_prefix(&folder[..])?.first()?;
        let passed_on = || self.uses[folder].iter().filter(|it| it.last() == Some(first)).find_map(|it| child(it));
        Some(child(name).or_else(passed_on)?.last()?)
    }

    fn imports_within(&self, folder: &Name) -> BTreeSet<(&str, &str)> {
        let pairs = self.uses.iter().flat_map(|(module, names)| names.iter().map(move |name| (module, name)));
        let holders = pairs.filter_map(|(module, name)| self.holder(folder, module).zip(self.holder(folder, name)));
        holders.filter(|(from, to)| from != to).collect()
    }
}

/// What is left once no import starts or ends a chain.
fn circular<'a>(mut imports: BTreeSet<(&'a str, &'a str)>) -> BTreeSet<(&'a str, &'a str)> {
    for _ in 0..imports.len() {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().copied().unzip();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
    }
    imports
}

#[test]
fn no_modules_import_each_other() {
    let mut found = Vec::new();
    for root in ["src/lib.rs", "cufft/src/lib.rs", "src/bin/morphofft/main.rs"] {
        let all = Crate::of(root);
        for folder in all.uses.keys() {
            let circle = circular(all.imports_within(folder));
            found.extend((!circle.is_empty()).then(|| format!("{root}, in `{}`: {circle:?}", folder.join("::"))));
        }
    }
    assert!(found.is_empty(), "imports run in a circle:\n{}", found.join("\n"));
}

#[test]
fn only_the_engine_joins_the_planner_the_generator_and_the_device() {
    let library = Crate::of("src/lib.rs");
    let (imports, parts) = (library.imports_within(&Name::new()), ["plan", "codegen", "device"]);
    for part in parts {
        assert!(imports.contains(&("engine", part)));
        assert_eq!(parts.iter().find(|other| imports.contains(&(part, other))), None, "{part} imports it");
    }
}

#[test]
fn a_circle_is_found_among_chains() {
    let imports = [("top", "a"), ("a", "b"), ("b", "c"), ("c", "a"), ("c", "bottom")];
    assert_eq!(circular(imports.into()), [("a", "b"), ("b", "c"), ("c", "a")].into());
}
