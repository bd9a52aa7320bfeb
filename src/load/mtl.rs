//! The material libraries of OBJ files. They affect only the look, so every fault in them is a warning.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DAffine2, DVec2};
use image::imageops;

use super::{
    error::Parsed,
    material::{self, Alpha, Image, Material, Texture, Wrap},
    model::Draft,
    source::Neighbour,
    text::{self, Lines},
};

#[derive(Default)]
pub(super) struct Library {
    opened: HashSet<String>,
    any_missing: bool,
    entries: HashMap<String, Entry>,
    images: HashMap<Maps, Option<Arc<Image>>>,
}

/// A folder, and the names of a colour map and an opacity map in it.
type Maps = (PathBuf, [Option<String>; 2]);

#[derive(Clone, Default)]
struct Entry {
    folder: PathBuf,
    diffuse: Option<[f32; 3]>,
    dissolve: Option<f32>,
    color_map: Option<Map>,
    opacity_map: Option<Map>,
}

#[derive(Clone)]
struct Map {
    name: String,
    scale: DVec2,
    offset: DVec2,
    clamp: bool,
}

impl Library {
    /// `names` is one file name, which may hold spaces, or several.
    pub fn open(&mut self, names: &str, draft: &mut Draft) {
        if !self.opened.insert(names.into()) {
            return;
        }
        match draft.source.neighbour(draft.source.path(), names.trim_matches('"')) {
            Ok(Neighbour { path, bytes }) => self.read(&path, &text::unwrapped(&bytes), draft),
            Err(_) if names.to_lowercase().contains(".mtl ") => {
                names.split_whitespace().for_each(|name| self.open(name, draft));
            }
            Err(cause) => {
                self.any_missing = true;
                draft.warn(format!("material library {cause}"));
            }
        }
    }

    fn read(&mut self, path: &Path, text: &[u8], draft: &mut Draft) {
        let mut lines = Lines::new(text);
        let mut name = String::new();
        while let Some(line) = lines.next() {
            let (keyword, rest) = text::keyword(line);
            if keyword.eq_ignore_ascii_case(b"newmtl") {
                name = text::string(rest).into();
                self.entries.insert(name.clone(), Entry { folder: path.into(), ..Entry::default() });
            } else if let Some(Err(cause)) = self.entries.get_mut(&name).map(|entry| entry.set(keyword, rest)) {
                draft.warn(format!("{}: {}", path.file_name().unwrap_or_default().display(), lines.place(cause)));
            }
        }
    }

    /// The material of that name, and what takes OBJ's texture coordinates to ours.
    pub fn material(&mut self, name: &str, plain: &Arc<Material>, draft: &mut Draft) -> (Arc<Material>, DAffine2) {
        let flip = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);
        let Some(entry) = self.entries.get(name) else {
            if !(name.is_empty() || self.any_missing || self.opened.is_empty()) {
                draft.warn(format!("no material library has the material {name:?}"));
            }
            return (Arc::new(Material { name: name.into(), ..Material::clone(plain) }), flip);
        };
        let maps = [&entry.color_map, &entry.opacity_map];
        let key = (entry.folder.clone(), maps.map(|map| map.as_ref().map(|map| map.name.clone())));
        let image = self.images.entry(key).or_insert_with_key(|(folder, names)| combined(folder, names, draft)).clone();
        let map = maps.into_iter().flatten().next();
        let wrap = if map.is_some_and(|map| map.clamp) { Wrap::Clamp } else { Wrap::Repeat };
        let placement =
            map.map_or(flip, |map| flip * DAffine2::from_scale_angle_translation(map.scale, 0.0, map.offset));

        let textured = image.is_some() && entry.color_map.is_some();
        // Exporters write a black colour beside a texture that is meant to replace it.
        let diffuse =
            entry.diffuse.filter(|&color| !textured || color != [0.0; 3]).map(|c| c.map(material::linear_from_srgb));
        let [r, g, b] = diffuse.unwrap_or(if textured { [1.0; 3] } else { [0, 1, 2].map(|i| plain.color[i]) });
        let dissolve = entry.dissolve.unwrap_or(1.0);
        let alpha = match (dissolve < 1.0, image.is_some() && entry.opacity_map.is_some()) {
            (true, _) => Alpha::Blend,
            (false, true) => Alpha::Mask(0.5),
            (false, false) => Alpha::Opaque,
        };
        let texture = image.map(|image| Texture { wrap: [wrap; 2], ..Texture::repeating(image) });
        (Arc::new(Material { name: name.into(), color: [r, g, b, dissolve], texture, alpha }), placement)
    }
}

impl Entry {
    fn set(&mut self, keyword: &[u8], rest: &[u8]) -> Parsed<()> {
        let numbers = || {
            let words = text::words(rest).filter(|word| *word != b"-halo").take_while(|word| word[0] != b'#');
            words.map(|word| Ok(text::finite(word)?.clamp(0.0, 1.0) as f32)).collect::<Parsed<Vec<_>>>()
        };
        match keyword.to_ascii_lowercase().as_slice() {
            b"kd" => match numbers()?[..] {
                [grey] => self.diffuse = Some([grey; 3]),
                [r, g, b, ..] => self.diffuse = Some([r, g, b]),
                _ => return Err("a colour needs three numbers".into()),
            },
            // Exporters disagree on which end of `d` and `Tr` is opaque, and none means "invisible".
            b"d" => self.dissolve = numbers()?.first().map(|&d| if d == 0.0 { 1.0 } else { d }),
            b"tr" => self.dissolve = self.dissolve.or(numbers()?.first().map(|tr| 1.0 - tr).filter(|&d| d > 0.0)),
            b"map_kd" => self.color_map = Some(Map::parse(rest)),
            b"map_d" => self.opacity_map = Some(Map::parse(rest)),
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// Options, then a file name that may hold spaces.
    fn parse(mut rest: &[u8]) -> Self {
        let mut map = Self { name: String::new(), scale: DVec2::ONE, offset: DVec2::ZERO, clamp: false };
        while let (option @ [b'-', ..], after @ [_, ..]) = text::keyword(rest) {
            let (value, after) = text::keyword(after);
            let mut numbers = Vec::from_iter(text::finite(value));
            rest = after;
            while let (word, after @ [_, ..]) = text::keyword(rest)
                && let Ok(number) = text::finite(word)
            {
                numbers.push(number);
                rest = after;
            }
            let pair = |default: f64| DVec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(default)));
            match option {
                b"-s" => map.scale = pair(1.0),
                b"-o" => map.offset = pair(0.0),
                b"-clamp" => map.clamp = value == b"on",
                _ => {}
            }
        }
        Self { name: text::string(rest).trim_matches('"').into(), ..map }
    }
}

/// The colour map with the opacity map as its alpha: that map's own alpha if it has any, else its brightness.
fn combined(folder: &Path, names: &[Option<String>; 2], draft: &mut Draft) -> Option<Arc<Image>> {
    let [color, opacity] = names.each_ref().map(|name| {
        let name = name.as_ref()?;
        let decode =
            |Neighbour { bytes, .. }| material::decode_image(&bytes).map_err(|cause| format!("{name}: {cause}"));
        draft
            .source
            .neighbour(folder, name)
            .and_then(decode)
            .map_err(|cause| draft.warn(format!("texture {cause}")))
            .ok()
    });
    let Some(opacity) = opacity else {
        return color.map(|mut color| {
            color.pixels_mut().for_each(|pixel| pixel[3] = 255);
            Arc::new(color)
        });
    };
    let channel = if opacity.pixels().any(|pixel| pixel[3] < 255) { 3 } else { 1 };
    let color = color.unwrap_or_else(|| Image::from_pixel(1, 1, [255; 4].into()));
    let (width, height) = (color.width().max(opacity.width()), color.height().max(opacity.height()));
    let [mut color, opacity] =
        [color, opacity].map(|image| imageops::resize(&image, width, height, imageops::Triangle));
    color.pixels_mut().zip(opacity.pixels()).for_each(|(pixel, opacity)| pixel[3] = opacity[channel]);
    Some(Arc::new(color))
}
