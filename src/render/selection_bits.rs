//! The selection as a texture with a bit for each id, which `is_selected` in `inputs.wgsl` reads.

use super::{Gpu, Latest, interface::id_of_object};
use crate::world::Selection;

/// Any device takes a texture this wide and as high, which holds more ids than a world may have objects.
const WORDS_PER_ROW: usize = 2048;

#[derive(Default)]
pub(super) struct SelectionBits {
    revision: Latest<u64>,
    texture: Option<wgpu::TextureView>,
}

impl SelectionBits {
    pub fn of(&mut self, gpu: &Gpu, selection: Option<&Selection>) -> wgpu::TextureView {
        let Some(selection) = selection else { return gpu.fixtures.zero_bits.clone() };
        if self.revision.update(selection.revision()) {
            self.texture = None;
        }
        self.texture.get_or_insert_with(|| upload(gpu, selection)).clone()
    }
}

fn upload(gpu: &Gpu, selection: &Selection) -> wgpu::TextureView {
    let word_of = |id: u32| (id / u32::BITS) as usize;
    let last_id = id_of_object(selection.indices().last().copied());
    let mut words = vec![0; (word_of(last_id) + 1).next_multiple_of(WORDS_PER_ROW)];
    for id in selection.indices().iter().map(|&index| id_of_object(Some(index))) {
        words[word_of(id)] |= 1 << (id % u32::BITS);
    }
    gpu.texture_of(wgpu::TextureFormat::R32Uint, &words, WORDS_PER_ROW as u32)
}
