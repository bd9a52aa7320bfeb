//! Finds the parts of the window that differ from the frame before, so that only those are painted again.
//!
//! egui lays out everything in every frame. Each tile of the window gets a hash of the triangles that touch it.

use egui::{ClippedPrimitive, Rect, TextureId, epaint::Primitive, util::hash};
use glam::{UVec2, Vec2};

use crate::render::Area;

/// The side of a tile, in pixels.
const TILE: u32 = 32;
/// Each area is a pass over all the triangles, so more than this many are painted as one.
const MOST_AREAS: usize = 8;

/// A part of a texture that has been drawn again.
pub(super) struct Redrawn {
    pub texture: TextureId,
    /// In the texture's own coordinates, from 0 to 1.
    pub part: Rect,
}

#[derive(Default)]
pub(super) struct Damage {
    size: [u32; 2],
    /// Row by row. A tile that must be painted whatever its triangles has none.
    tiles: Vec<Option<u64>>,
}

impl Damage {
    /// Has the next frame painted whole.
    pub fn forget(&mut self) {
        self.tiles.fill(None);
    }

    /// The areas to paint, of which no two touch. `scale` is the number of pixels in a point.
    pub fn find(&mut self, shapes: &[ClippedPrimitive], redrawn: &[Redrawn], size: [u32; 2], scale: f32) -> Vec<Area> {
        let grid = Grid { size: size.into(), scale };
        if self.size != size {
            self.size = size;
            self.tiles = vec![None; grid.tiles().element_product() as usize];
        }
        let mut hashes = vec![hash(scale.to_bits()); self.tiles.len()];
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            for Redrawn { part, .. } in redrawn.iter().filter(|redrawn| redrawn.texture == mesh.texture_id) {
                let image = mesh.calc_bounds();
                let part =
                    Rect::from_min_max(image.lerp_inside(part.min.to_vec2()), image.lerp_inside(part.max.to_vec2()));
                grid.tiles_under(part).for_each(|tile| self.tiles[tile] = None);
            }
            for indices in mesh.indices.as_chunks::<3>().0 {
                let corners = indices.map(|index| mesh.vertices[index as usize]);
                let seen = Rect::from_points(&corners.map(|corner| corner.pos)).intersect(*clip_rect);
                let triangle = hash((bytemuck::bytes_of(&corners), bytemuck::bytes_of(&seen), mesh.texture_id));
                grid.tiles_under(seen).for_each(|tile| hashes[tile] = hash((hashes[tile], triangle)));
            }
        }
        let changed = (0..hashes.len()).filter(|&tile| self.tiles[tile] != Some(hashes[tile]));
        let areas = merged(changed.map(|tile| grid.area_of(tile)));
        self.tiles = hashes.into_iter().map(Some).collect();
        areas
    }
}

/// The window, cut into tiles.
#[derive(Clone, Copy)]
struct Grid {
    size: UVec2,
    scale: f32,
}

impl Grid {
    fn tiles(self) -> UVec2 {
        (self.size + TILE - 1) / TILE
    }

    fn tiles_under(self, rect: Rect) -> impl Iterator<Item = usize> {
        let in_tiles = |point: egui::Pos2| Vec2::new(point.x, point.y) * self.scale / TILE as f32;
        let first = in_tiles(rect.min).floor().as_uvec2();
        let end = in_tiles(rect.max).ceil().as_uvec2().min(self.tiles());
        let columns = self.tiles().x;
        (first.y..end.y).flat_map(move |row| (first.x..end.x).map(move |column| (row * columns + column) as usize))
    }

    fn area_of(self, tile: usize) -> Area {
        let min = UVec2::new(tile as u32 % self.tiles().x, tile as u32 / self.tiles().x) * TILE;
        Area { min, max: (min + TILE).min(self.size) }
    }
}

fn merged(tiles: impl Iterator<Item = Area>) -> Vec<Area> {
    let mut areas: Vec<Area> = Vec::new();
    for mut grown in tiles {
        while let Some(touching) = areas.iter().position(|area| area.touches(grown)) {
            grown = grown.union(areas.swap_remove(touching));
        }
        areas.push(grown);
    }
    if areas.len() > MOST_AREAS { Vec::from_iter(areas.into_iter().reduce(Area::union)) } else { areas }
}
