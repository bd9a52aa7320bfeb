//! LAS 1.0 to 1.4, the format of laser scans, and LAZ, which is the same compressed. COPC is a LAZ.

mod chunks;
mod layout;

use las::{PointData, PointDataBuilder};
use rayon::prelude::*;

use self::layout::Layout;
use super::{attribute::Attribute, draft::Draft, mesh::MeshBuilder};
use crate::{load::error::Parsed, pick::Primitive};

pub(super) const MAGIC: &[u8] = b"LASF";

/// Each takes memory for every point, so a scan's times, angles and extra bytes are left out.
const ATTRIBUTES: [&str; 4] = ["intensity", "classification", "return_number", "number_of_returns"];
/// Records are taken in batches of about this many bytes.
const BATCH_BYTES: usize = 1 << 22;

/// Refuses a file by its header and its length alone.
pub(super) fn check_header(head: &[u8], length: u64) -> Parsed<()> {
    Layout::parse(head, length).map(drop)
}

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let layout = Layout::parse(bytes, bytes.len() as u64)?;
    let mut cloud = Cloud::new();
    let mut add = |records: Vec<u8>| {
        let builder = PointDataBuilder::new().with_format(layout.format).with_transforms(layout.transforms);
        cloud.add(&builder.build_from_bytes(records).map_err(|error| error.to_string())?);
        draft.tick(0, layout.count - cloud.mesh.count(), layout.count);
        Parsed::Ok(())
    };
    if layout.format.is_compressed && layout.count > 0 {
        let (packing, chunks) = chunks::find(bytes, &layout)?;
        for some in chunks.chunks(4 * rayon::current_num_threads()) {
            let unpacked: Vec<_> = some.par_iter().map(|chunk| chunk.unpack(&packing, &layout)).collect();
            unpacked.into_iter().try_for_each(|records| add(records?))?;
        }
    } else {
        let record = layout.record_length();
        let records = &bytes[layout.start..][..layout.count * record];
        records.chunks(BATCH_BYTES.next_multiple_of(record)).try_for_each(|batch| add(batch.into()))?;
    }
    draft.add("", cloud.finish());
    Ok(())
}

struct Cloud {
    mesh: MeshBuilder,
    /// As they are stored, since only the whole file tells their scale.
    colors: Vec<[u16; 3]>,
}

impl Cloud {
    fn new() -> Self {
        let mut mesh = MeshBuilder::of(Primitive::Point);
        mesh.appearance.attributes = ATTRIBUTES.map(Attribute::new).into();
        Self { mesh, colors: Vec::new() }
    }

    fn add(&mut self, points: &PointData) {
        self.mesh.positions.extend(points.x().zip(points.y()).zip(points.z()).map(|((x, y), z)| [x, y, z]));
        self.colors.extend(points.rgb().into_iter().flatten().map(<[u16; 3]>::from));
        let [intensity, class, return_number, returns] = &mut self.mesh.appearance.attributes[..] else { return };
        points.intensity().for_each(|value| intensity.push(value.into()));
        points.classification().for_each(|value| class.push(value.into()));
        points.return_number().for_each(|value| return_number.push(value.into()));
        points.number_of_returns().for_each(|value| returns.push(value.into()));
    }

    /// Colours should fill 16 bits, but many writers store bytes there. All black means none.
    fn finish(mut self) -> MeshBuilder {
        let shift = match self.colors.as_flattened().iter().max() {
            None | Some(0) => return self.mesh,
            Some(..=255) => 0,
            Some(_) => 8,
        };
        let bytes = self.colors.iter().map(|color| color.map(|channel| (channel >> shift) as u8));
        self.mesh.appearance.colors = bytes.map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect();
        self.mesh
    }
}
