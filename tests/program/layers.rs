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
    let entries = Path::new(ROOT).join("src").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let folders =
        BTreeSet::from_iter(entries.map(|name| name.into_string().unwrap()).filter(|name| !name.contains('.')));
    assert_eq!(BTreeSet::from_iter(rows.iter().map(|row| row.0.to_owned())), folders);

    for (module, allowed) in &rows {
        let text = source(&Path::new(ROOT).join("src").join(module));
        let paths = text.split("crate::").skip(1).map(|rest| match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap(),
            None => rest.split(':').next().unwrap(),
        });
        let words = BTreeSet::from_iter(
            paths.flat_map(|path| path.split(',').map(|item| item.split(':').next().unwrap().trim())),
        );
        let is_used = |name: &&str| match folders.contains(*name) {
            true => words.contains(name),
            false => text.contains(&format!("{name}::")),
        };
        let names = rows.iter().map(|row| row.0).filter(|name| name != module).chain(["wgpu", "winit", "egui"]);
        let allowed = BTreeSet::from_iter(allowed.split([',', ' ', '`']).filter(|word| !["", "–"].contains(word)));
        assert_eq!(BTreeSet::from_iter(names.filter(is_used)), allowed, "{module}");
    }
}
