//! The material libraries of OBJ files. They affect only the look, so every fault in them is a warning.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
    sync::Arc,
};

use glam::{DAffine2, DVec2};
use image::imageops;

use crate::load::{
    error::Parsed,
    model::{
        material::{self, Alpha, FLIP_V, Image, Material, Texture},
        sampling::{Sampling, Wrap},
    },
    names::Names,
    source::{Neighbour, Source},
    text::{self, Lines},
};

/// A surface is there where its opacity map is at least half bright.
const OPACITY_CUTOFF: f32 = 0.5;

/// The materials of all the libraries that one OBJ file names.
#[derive(Default)]
pub(super) struct Library {
    opened: HashSet<String>,
    is_any_missing: bool,
    entries: BTreeMap<String, Entry>,
}

/// A material, and what takes OBJ's texture coordinates to those of its texture.
pub(super) struct Paint {
    pub material: Arc<Material>,
    pub uv_transform: DAffine2,
}

#[derive(Default)]
struct Entry {
    /// The library that it stands in, beside which its maps are looked for.
    library: PathBuf,
    diffuse: Option<[f32; 3]>,
    dissolve: Option<f32>,
    color_map: Option<Map>,
    opacity_map: Option<Map>,
}

struct Map {
    name: String,
    scale: DVec2,
    offset: DVec2,
    wrap: Wrap,
}

/// The files that make one texture.
#[derive(PartialEq, Eq, Hash)]
struct MapFiles<'a> {
    library: &'a PathBuf,
    color: Option<&'a str>,
    opacity: Option<&'a str>,
}

impl Library {
    /// `names` is one file name, which may hold spaces, or several.
    pub fn open(&mut self, names: &str, source: &Source) {
        if !self.opened.insert(names.into()) {
            return;
        }
        match source.neighbour(source.path(), names.trim_matches('"')) {
            Ok(file) => self.read(&file, source),
            Err(_) if names.to_lowercase().contains(".mtl ") => {
                names.split_whitespace().for_each(|name| self.open(name, source));
            }
            Err(cause) => {
                self.is_any_missing = true;
                source.warn(format!("material library {cause}"));
            }
        }
    }

    fn read(&mut self, file: &Neighbour, source: &Source) {
        let warn = |cause| source.warn(format!("{}: {cause}", file.path.file_name().unwrap_or_default().display()));
        let decoded = text::decode(&file.bytes);
        decoded.warning().into_iter().for_each(warn);
        let mut lines = Lines::new(&decoded.text);
        let mut current = None;
        let mut maps = HashSet::new();
        while let Some(line) = lines.next() {
            let (keyword, rest) = text::first_word(line);
            if names_a_map(keyword) && maps.insert(rest.to_owned()) {
                source.mention(&file.path, &Map::parse(rest).name);
            }
            if keyword.eq_ignore_ascii_case("newmtl") {
                let earlier =
                    self.entries.insert(rest.into(), Entry { library: file.path.clone(), ..Entry::default() });
                if earlier.is_some() && rest.contains(char::REPLACEMENT_CHARACTER) {
                    warn(lines.place(format!("two materials are read as {rest:?}, so faces may get the wrong one")));
                }
                current = self.entries.get_mut(rest);
            } else if let Some(entry) = &mut current
                && let Err(cause) = entry.set(keyword, rest)
            {
                warn(lines.place(cause));
            }
        }
    }

    /// The paint for each name. One that no library has looks like `plain`.
    pub fn paints(&self, names: &[String], plain: &Material, source: &Source) -> Vec<Paint> {
        let known = Names::new(self.entries.keys().map(String::as_str));
        let entries = Vec::from_iter(self.entries.values());
        let are_all_read = !self.is_any_missing && !self.opened.is_empty();
        let mut images = HashMap::new();
        let mut paints = Vec::new();
        for name in names {
            let Ok(entry) = known.find(name).map(|place| entries[place]) else {
                if are_all_read && !name.is_empty() {
                    source.warn(format!("no material library has the material {name:?}"));
                }
                let material = Arc::new(Material { name: name.clone(), ..plain.clone() });
                paints.push(Paint { material, uv_transform: FLIP_V });
                continue;
            };
            let image = images.entry(entry.map_files()).or_insert_with_key(|files| files.image(source).map(Arc::new));
            paints.push(entry.paint(name, image.clone(), plain));
        }
        paints
    }
}

fn names_a_map(keyword: &str) -> bool {
    let keyword = keyword.to_ascii_lowercase();
    keyword.starts_with("map_") || ["bump", "decal", "disp", "norm", "refl"].contains(&keyword.as_str())
}

impl Entry {
    fn set(&mut self, keyword: &str, rest: &str) -> Parsed<()> {
        match keyword.to_ascii_lowercase().as_str() {
            "kd" => match shares(rest)?[..] {
                [grey] => self.diffuse = Some([grey; 3]),
                [red, green, blue, ..] => self.diffuse = Some([red, green, blue]),
                _ => return Err("a colour needs three numbers".into()),
            },
            // Exporters disagree on which end of `d` and `Tr` is opaque, and none means "invisible".
            "d" => self.dissolve = shares(rest)?.first().map(|&d| if d == 0.0 { 1.0 } else { d }),
            "tr" => self.dissolve = self.dissolve.or(shares(rest)?.first().map(|tr| 1.0 - tr).filter(|&d| d > 0.0)),
            "map_kd" => self.color_map = Some(Map::parse(rest)),
            "map_d" => self.opacity_map = Some(Map::parse(rest)),
            _ => {}
        }
        Ok(())
    }

    fn map_files(&self) -> MapFiles<'_> {
        MapFiles {
            library: &self.library,
            color: self.color_map.as_ref().map(|map| map.name.as_str()),
            opacity: self.opacity_map.as_ref().map(|map| map.name.as_str()),
        }
    }

    /// `image` is what its maps make, if they could be read.
    fn paint(&self, name: &str, image: Option<Arc<Image>>, plain: &Material) -> Paint {
        let is_textured = image.is_some() && self.color_map.is_some();
        let [red, green, blue] = match self.diffuse {
            // Exporters write a black colour beside a texture that is meant to replace it.
            Some([0.0, 0.0, 0.0]) | None if is_textured => [1.0; 3],
            Some(color) => color.map(material::linear_from_srgb),
            None => [plain.color[0], plain.color[1], plain.color[2]],
        };
        let dissolve = self.dissolve.unwrap_or(1.0);
        let alpha = if dissolve < 1.0 {
            Alpha::Blend
        } else if image.is_some() && self.opacity_map.is_some() {
            Alpha::Mask(OPACITY_CUTOFF)
        } else {
            Alpha::Opaque
        };
        let map = self.color_map.as_ref().or(self.opacity_map.as_ref());
        let texture = image
            .zip(map)
            .map(|(image, map)| Texture { image, sampling: Sampling { wrap: [map.wrap; 2], nearest: false } });
        let color = [red, green, blue, dissolve];
        Paint {
            material: Arc::new(Material {
                name: name.into(),
                color,
                texture,
                alpha,
                is_single_sided: false,
                finish: None,
            }),
            uv_transform: map
                .map_or(FLIP_V, |map| FLIP_V * DAffine2::from_scale_angle_translation(map.scale, 0.0, map.offset)),
        }
    }
}

/// The numbers of a statement, each held between 0 and 1.
fn shares(rest: &str) -> Parsed<Vec<f32>> {
    let words = rest.split_ascii_whitespace().filter(|&word| word != "-halo").take_while(|word| !word.starts_with('#'));
    words.map(|word| Ok(text::finite(word)?.clamp(0.0, 1.0) as f32)).collect()
}

impl Map {
    /// Options, then a file name that may hold spaces. The last word is always part of the name.
    fn parse(mut rest: &str) -> Self {
        let mut map = Self { name: String::new(), scale: DVec2::ONE, offset: DVec2::ZERO, wrap: Wrap::Repeat };
        while let (option, after) = text::first_word(rest)
            && option.starts_with('-')
            && !after.is_empty()
        {
            let value;
            (value, rest) = text::first_word(after);
            let mut numbers = Vec::from_iter(text::finite(value));
            while let (word, after) = text::first_word(rest)
                && !after.is_empty()
                && let Ok(number) = text::finite(word)
            {
                numbers.push(number);
                rest = after;
            }
            let pair = |default: f64| DVec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(default)));
            match option {
                "-s" => map.scale = pair(1.0),
                "-o" => map.offset = pair(0.0),
                "-clamp" if value == "on" => map.wrap = Wrap::Clamp,
                _ => {}
            }
        }
        Self { name: rest.trim_matches('"').into(), ..map }
    }
}

impl MapFiles<'_> {
    /// The colour map with the opacity map as its alpha: that map's own alpha if it has any, else its brightness.
    fn image(&self, source: &Source) -> Option<Image> {
        const GREEN: usize = 1;
        const ALPHA: usize = 3;
        let color = self.color.and_then(|name| material::read_texture(source, self.library, name));
        let Some(opacity) = self.opacity.and_then(|name| material::read_texture(source, self.library, name)) else {
            let mut color = color?;
            color.pixels_mut().for_each(|pixel| pixel[ALPHA] = u8::MAX);
            return Some(color);
        };
        let channel = if opacity.pixels().any(|pixel| pixel[ALPHA] < u8::MAX) { ALPHA } else { GREEN };
        let color = color.unwrap_or_else(|| Image::from_pixel(1, 1, [u8::MAX; 4].into()));
        let width = color.width().max(opacity.width());
        let height = color.height().max(opacity.height());
        let [mut color, opacity] =
            [color, opacity].map(|image| imageops::resize(&image, width, height, imageops::Triangle));
        for (pixel, opacity) in color.pixels_mut().zip(opacity.pixels()) {
            pixel[ALPHA] = opacity[channel];
        }
        Some(color)
    }
}
