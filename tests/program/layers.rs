//! Imports run one way, as the table in `docs/architecture.md` says.

use std::{collections::BTreeSet, fs, path::Path};

use crate::ROOT;

fn source(folder: &Path) -> String {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let own = paths.filter(|path| path.file_stem().unwrap() != "tests");
    own.map(|path| if path.is_dir() { source(&path) } else { fs::read_to_string(path).unwrap() }).collect()
}

#[test]
fn each_module_uses_what_the_table_allows_and_nothing_else() {
    let table = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = table.lines().filter_map(|line| line.strip_prefix("| `")?.split_once('`'));
    let rows = Vec::from_iter(rows.map(|(module, rest)| (module, rest.rsplit('|').nth(1).unwrap())));
    let folders =
        Path::new(ROOT).join("src").read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(rows.len(), folders.count());

    for (module, allowed) in &rows {
        let text = source(&Path::new(ROOT).join("src").join(module));
        // A module is named after `crate::` or `super::`, or first on a line of a `use` group.
        let is_used = |name: &&str| {
            let is_own_child = text.contains(&format!("mod {name};"));
            let starts = ["crate::", "crate::{", "super::", " ", "("];
            starts[..if is_own_child { 2 } else { 5 }].iter().any(|start| text.contains(&format!("{start}{name}::")))
        };
        let names = rows.iter().map(|row| row.0).filter(|name| name != module).chain(["wgpu", "winit", "egui"]);
        let allowed = BTreeSet::from_iter(allowed.split([',', ' ', '`']).filter(|word| !["", "–"].contains(word)));
        assert_eq!(BTreeSet::from_iter(names.filter(is_used)), allowed, "{module}");
    }
}
