//! Imports run one way: between modules as the table in `docs/architecture.md` says, and among the files of each.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use crate::{ROOT, imports::Imports};

/// The crates that the table names, since only some modules may use them.
const GUARDED_CRATES: [&str; 3] = ["wgpu", "winit", "egui"];

/// The text of each file of the library but its tests, by its path within `src`.
fn sources() -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in Path::new(ROOT).join("src").join(&folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            let name = format!("{folder}{}", path.file_name().unwrap().display());
            if path.file_stem().unwrap() == "tests" || name == "main.rs" {
                continue;
            } else if path.is_dir() {
                folders.push(name + "/");
            } else if name.ends_with(".rs") {
                files.insert(name, fs::read_to_string(path).unwrap());
            }
        }
    }
    files
}

/// What the table allows each module to use.
fn table() -> BTreeMap<String, BTreeSet<String>> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with("| `"));
    let mut table = BTreeMap::new();
    for row in rows {
        let cells: Vec<_> = row.trim_matches('|').split('|').collect();
        let allowed = cells[cells.len() - 1].split([',', ' ', '`']).filter(|word| !["", "–"].contains(word));
        table.insert(cells[0].trim_matches([' ', '`']).to_owned(), allowed.map(String::from).collect());
    }
    table
}

/// The first segment of each path that starts at `crate::`, among some other words.
fn words_after_crate(text: &str) -> BTreeSet<&str> {
    let mut words = BTreeSet::new();
    for rest in text.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap(),
            None => rest.split(':').next().unwrap(),
        };
        words.extend(paths.split(',').map(|path| path.split(':').next().unwrap().trim()));
    }
    words
}

#[test]
fn each_module_uses_what_the_table_allows_and_nothing_else() {
    let mut modules: BTreeMap<String, String> = BTreeMap::new();
    for (name, text) in sources() {
        if let Some((module, _)) = name.split_once('/') {
            *modules.entry(module.into()).or_default() += &text;
        }
    }
    let mut uses = BTreeMap::new();
    for (module, text) in &modules {
        let words = words_after_crate(text);
        let others = modules.keys().map(String::as_str).filter(|other| other != module && words.contains(other));
        let crates = GUARDED_CRATES.into_iter().filter(|name| text.contains(&format!("{name}::")));
        uses.insert(module.clone(), others.chain(crates).map(String::from).collect());
    }
    assert_eq!(uses, table());
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let sources = sources();
    let imports = Imports::read(&sources);
    assert!(imports.count() > 2 * sources.len(), "only {} imports were found", imports.count());
    let circles = imports.circles();
    assert!(circles.is_empty(), "the files of each group use each other: {circles:#?}");
}

#[test]
fn a_circle_is_seen_through_reexports_and_a_reexport_alone_makes_none() {
    let circles_with = |name: &str, addition: &str| {
        let files = [
            ("lib.rs", "mod car; pub use car::Wheel;"),
            ("car/mod.rs", "mod axle; mod nut; mod wheel; pub use {axle::*, nut::nut, wheel::Wheel}; pub struct Car;"),
            ("car/axle.rs", "use super::{Car, Wheel as Round}; pub struct Axle(Round, Car);"),
            ("car/wheel.rs", "use crate::car; pub struct Wheel; fn fit() { car::nut(); }"),
            ("car/nut.rs", "/// Holds a [`super::Wheel`].\npub fn nut<'a>() { ('\"', \"crate::Wheel\"); }"),
        ];
        let mut files = BTreeMap::from(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
        *files.get_mut(name).unwrap() += addition;
        Vec::from_iter(Imports::read(&files).circles().iter().map(|circle| circle.join(" ")))
    };
    assert_eq!(circles_with("lib.rs", ""), [""; 0]);
    assert_eq!(circles_with("car/nut.rs", "use crate::Wheel;"), ["car/nut.rs car/wheel.rs"]);
    assert_eq!(circles_with("car/nut.rs", "fn on(_: super::Axle) {}"), ["car/axle.rs car/nut.rs car/wheel.rs"]);
    assert_eq!(circles_with("car/mod.rs", "fn build() -> axle::Axle {}"), ["car/axle.rs car/mod.rs"]);
}
