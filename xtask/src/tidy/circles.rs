//! The files of a crate must not import each other, directly or through others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::{Item, UseTree, Visibility};

/// A module's path from the crate's root.
type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The paths in its private `use` items.
    imports: Vec<Vec<String>>,
    /// The paths in its `pub use` items, which only pass a name on.
    exports: Vec<Vec<String>>,
}

pub fn faults(root: &Path) -> Result<Vec<String>> {
    let mut modules = BTreeMap::new();
    read_module(root, Vec::new(), &mut modules)?;
    let mut graph = DiGraphMap::<&Path, ()>::new();
    for (path, module) in &modules {
        for home in module.imports.iter().filter_map(|import| home_of(import, path, &modules)) {
            graph.add_edge(&module.file, &home.file, ());
        }
    }
    let circles = tarjan_scc(&graph).into_iter().filter(|files| files.len() > 1);
    Ok(circles.map(|files| format!("these files import each other: {files:?}")).collect())
}

fn read_module(file: &Path, path: ModulePath, modules: &mut BTreeMap<ModulePath, Module>) -> Result<()> {
    let is_folder_root = path.is_empty() || file.ends_with("mod.rs");
    let folder = if is_folder_root { file.with_file_name("") } else { file.with_extension("") };
    let mut module = Module { file: file.to_owned(), ..Module::default() };
    for item in syn::parse_file(&std::fs::read_to_string(file)?)?.items {
        match item {
            Item::Use(item) if matches!(item.vis, Visibility::Inherited) => {
                flatten(&item.tree, &[], &mut module.imports);
            }
            Item::Use(item) => flatten(&item.tree, &[], &mut module.exports),
            Item::Mod(item) if item.content.is_none() => {
                let name = item.ident.to_string();
                let own_file = folder.join(format!("{name}.rs"));
                let child = if own_file.exists() { own_file } else { folder.join(&name).join("mod.rs") };
                read_module(&child, [&path[..], &[name]].concat(), modules)?;
            }
            _ => {}
        }
    }
    modules.insert(path, module);
    Ok(())
}

fn flatten(tree: &UseTree, prefix: &[String], paths: &mut Vec<Vec<String>>) {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &with(&path.ident), paths),
        UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, prefix, paths)),
        UseTree::Name(name) => paths.push(with(&name.ident)),
        UseTree::Rename(rename) => paths.push(with(&rename.ident)),
        UseTree::Glob(_) => paths.push(prefix.to_vec()),
    }
}

/// The module that defines what `import` names, seen from the module at `from`, if this crate does.
fn home_of<'a>(
    import: &[String],
    from: &[String],
    modules: &'a BTreeMap<ModulePath, Module>,
) -> Option<&'a Module> {
    let mut path = from.to_vec();
    for (place, name) in import.iter().enumerate() {
        let child = [&path[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => path.clear(),
            "self" => {}
            "super" => path.truncate(path.len().checked_sub(1)?),
            _ if modules.contains_key(&child) => path = child,
            _ if place == 0 => return None,
            _ => {
                let module = &modules[&path];
                return match module.exports.iter().find(|export| export.last() == Some(name)) {
                    Some(export) => home_of(export, &path, modules),
                    None => Some(module),
                };
            }
        }
    }
    modules.get(&path)
}

#[test]
fn a_circle_is_found_through_names_that_the_root_passes_on() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("lib.rs", "mod a; mod b; pub use a::A; pub use b::B;");
    write("a.rs", "use crate::B; pub struct A;");
    write("b.rs", "use std::fmt; pub struct B;");
    assert_eq!(faults(&folder.path().join("lib.rs")).unwrap(), [""; 0]);

    write("b.rs", "use super::a::{self, A}; pub struct B;");
    assert_eq!(faults(&folder.path().join("lib.rs")).unwrap().len(), 1);
}
