//! Finds the dumps of a request, and each one's frame in the camera file.

use std::path::{Path, PathBuf};

use super::request::Request;
use crate::load::{
    LoadError,
    camera::{CameraFile, CameraFrame},
    depth::is_named_like_dump,
};

/// A message lists no more of a file's frames.
const MOST_LISTED: usize = 5;

pub(crate) struct Pair {
    pub dump: PathBuf,
    /// There is none without a camera file.
    pub frame: Option<CameraFrame>,
}

/// They come in the order of the frames. There is at least one.
pub(crate) fn pairs(request: &Request, depth: &Path) -> Result<Vec<Pair>, LoadError> {
    let mut dumps = dumps_at(depth)?;
    dumps.retain(|dump| {
        dump == depth || request.mask.as_ref().is_none_or(|mask| !same_file::is_same_file(mask, dump).unwrap_or(false))
    });
    if dumps.is_empty() {
        return Err(LoadError::new(depth, "it has no .npy, .npz, .exr, .pfm, .png or .raw file"));
    }
    let Some(camera) = &request.camera else {
        return Ok(dumps.into_iter().map(|dump| Pair { dump, frame: None }).collect());
    };
    let frames = CameraFile::open(camera)?.frames;
    let is_one_for_all = frames.len() == 1 && frames[0].name.is_empty();
    let is_chosen = dumps.len() == 1 && (request.frame.is_some() || frames.len() == 1);
    if is_one_for_all || is_chosen {
        let frame = chosen_frame(&frames, request.frame.as_deref(), camera)?;
        return Ok(dumps.into_iter().map(|dump| Pair { dump, frame: Some(frame.clone()) }).collect());
    }

    let mut numbered = Vec::new();
    for dump in dumps {
        let Some(number) = frame_named_like(&frames, &dump) else {
            let remedy = if dump == depth { "choose one with --frame" } else { "leave it out with a pattern" };
            let cause =
                format!("its name is that of no single frame of {} ({}); {remedy}", camera.display(), listed(&frames));
            return Err(LoadError::new(&dump, cause));
        };
        numbered.push((number, dump));
    }
    numbered.sort();
    if let Some([(_, one), (_, other)]) = numbered.array_windows().find(|[one, other]| one.0 == other.0) {
        return Err(LoadError::new(
            one,
            format!("it is of the same frame as {}; choose with a pattern", other.display()),
        ));
    }
    if let Some(wanted) = &request.frame {
        let wanted = chosen_frame(&frames, Some(wanted), camera)?;
        numbered.retain(|(number, _)| frames[*number].name == wanted.name);
        if numbered.is_empty() {
            return Err(LoadError::new(depth, format!("it has no dump of the frame {:?}", wanted.name)));
        }
    }
    Ok(numbered.into_iter().map(|(number, dump)| Pair { dump, frame: Some(frames[number].clone()) }).collect())
}

/// A name that exists is never a pattern.
fn dumps_at(path: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let failed = |error: &dyn std::fmt::Display| LoadError::new(path, error);
    let pattern = path.to_str().filter(|text| !path.exists() && text.contains(['*', '?', '[']));
    let mut files = if let Some(pattern) = pattern {
        let found = Vec::from_iter(glob::glob(pattern).map_err(|error| failed(&error))?.flatten());
        if found.is_empty() {
            return Err(failed(&"no file matches this pattern"));
        }
        found
    } else if path.is_dir() {
        let entries = path.read_dir().map_err(|error| failed(&error))?.flatten().map(|entry| entry.path());
        // macOS leaves a hidden companion beside each file that it copies.
        entries.filter(|file| is_named_like_dump(file) && !stem(file).starts_with('.')).collect()
    } else {
        return Ok(vec![path.into()]);
    };
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}

/// A name wins over an index, since BOP's names are numbers.
pub(super) fn chosen_frame<'a>(
    frames: &'a [CameraFrame],
    wanted: Option<&str>,
    camera: &Path,
) -> Result<&'a CameraFrame, LoadError> {
    let found = match (wanted, frames) {
        (None, [only]) => Some(only),
        (Some(_), [only]) if only.name.is_empty() => Some(only),
        (None, _) => None,
        (Some(wanted), _) => {
            let named = frames.iter().find(|frame| frame.name == wanted);
            let indexed = || frames.get(wanted.parse::<usize>().ok()?);
            named.or_else(indexed).or_else(|| Some(&frames[frame_named_like(frames, Path::new(wanted))?]))
        }
    };
    let fault = wanted.map_or("it has several frames".into(), |wanted| format!("it has no frame {wanted:?}"));
    found
        .ok_or_else(|| LoadError::new(camera, format!("{fault}; give --frame a name or an index ({})", listed(frames))))
}

/// The one frame whose name is the dump's, or starts it, or ends in the same number.
fn frame_named_like(frames: &[CameraFrame], dump: &Path) -> Option<usize> {
    let own = stem(dump);
    // What looks like an ending may be part of the name, as in a time stamp.
    let has_whole_name = |frame: &CameraFrame| frame.name.rsplit(['/', '\\']).next() == Some(&own);
    if let [only] = Vec::from_iter((0..frames.len()).filter(|&number| has_whole_name(&frames[number])))[..] {
        return Some(only);
    }
    let is_same = |name: &str| own == name;
    let starts_it = |name: &str| own.strip_prefix(name).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let has_same_number = |name: &str| last_number(name).is_some() && last_number(name) == last_number(&own);
    let stems = Vec::from_iter(frames.iter().map(|frame| stem(Path::new(&frame.name.replace('\\', "/")))));
    let tests: [&dyn Fn(&str) -> bool; 3] = [&is_same, &starts_it, &has_same_number];
    let matching =
        |test: &dyn Fn(&str) -> bool| Vec::from_iter((0..stems.len()).filter(|&number| test(&stems[number])));
    match tests.into_iter().map(matching).find(|numbers| !numbers.is_empty())?[..] {
        [only] => Some(only),
        _ => None,
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn last_number(name: &str) -> Option<u64> {
    name.rsplit(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn listed(frames: &[CameraFrame]) -> String {
    let names = Vec::from_iter(frames.iter().take(MOST_LISTED).map(|frame| format!("{:?}", frame.name))).join(", ");
    if frames.len() > MOST_LISTED { format!("{names} and {} more", frames.len() - MOST_LISTED) } else { names }
}
