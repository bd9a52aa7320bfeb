//! The docs' commands run, print what the docs show, and their links lead somewhere.

use std::{fs, path::Path};

use crate::{Desk, ROOT};

fn pages() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let docs = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([Path::new(ROOT).join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// In a `console` block, `$ ` starts a command, and each other line is part of its output, with `…` for what
/// depends on the machine. A page's commands run in order, in one folder.
#[test]
#[cfg(unix)]
fn every_command_prints_what_the_docs_show() {
    let mut count = 0;
    for (path, page) in pages() {
        let desk = Desk::new();
        std::os::unix::fs::symlink(Path::new(ROOT).join("examples"), desk.path("examples")).unwrap();
        for block in blocks(&page, "console") {
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let ran = desk.shell(&format!("exec 2>&1; {command}"));
                let is_shown = shown.split(['\n', '…']).all(|piece| ran.out.contains(piece));
                let status = if shown.contains("FAILED") {
                    1
                } else if shown.contains("error: ") {
                    2
                } else {
                    0
                };
                assert!(is_shown && ran.status == status, "{}: {command}\n{}", path.display(), ran.out);
                count += 1;
            }
        }
        // The others open the window, and so get as far as looking for a display.
        for command in blocks(&page, "sh").flat_map(str::lines).filter(|line| line.starts_with("raypick")) {
            desk.shell(command).assert_fails(3, "no display");
        }
    }
    assert!(count > 15, "only {count} commands were found");
}

/// As GitHub makes them of headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    let headings = page.lines().filter_map(|line| line.strip_prefix('#')).map(|rest| rest.trim_start_matches('#'));
    let is_kept = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    headings.map(move |heading| heading.trim().to_lowercase().replace(' ', "-").replace(|letter| !is_kept(letter), ""))
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let mut count = 0;
    for (path, page) in pages() {
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || anchors(&fs::read_to_string(&target).unwrap()).any(|own| own == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{}: {link}", path.display());
            count += 1;
        }
    }
    assert!(count > 15, "only {count} links were found");
}
