//! The header of a LAS file.

use las::{Transform, Vector, point::Format, raw};

use crate::load::{error::Parsed, source::Limit};

/// What the header says of the points' records.
pub(super) struct Layout {
    pub format: Format,
    pub transforms: Vector<Transform>,
    pub count: usize,
    /// Where the header ends, how many further records follow it, and where the points start.
    pub header_length: usize,
    pub further_records: u32,
    pub start: usize,
}

impl Layout {
    pub fn parse(head: &[u8], length: u64) -> Parsed<Self> {
        let header = raw::Header::read_from(head).map_err(|_| "the file ends within its header")?;
        let number = header.point_data_record_format;
        let mut format = Format::new(number).map_err(|_| format!("its point format {number} is not one of 0 to 10"))?;
        format.extra_bytes = header.point_data_record_length.checked_sub(format.len()).ok_or_else(|| {
            format!("its records of {} bytes are too short for their point format", header.point_data_record_length)
        })?;
        // Since version 1.4 the count has a longer field, and the old one may be zero.
        let long_count = header.large_file.map(|large| large.number_of_point_records).filter(|&count| count > 0);
        let count = long_count.unwrap_or(header.number_of_point_records.into());
        Limit::MARKS.check(count)?;
        let stored = if format.is_compressed { 0 } else { count * u64::from(format.len()) };
        if u64::from(header.offset_to_point_data) + stored > length {
            return Err(format!("the header claims {count} points, more than {length} bytes hold"));
        }
        let transforms = Vector {
            x: Transform { scale: header.x_scale_factor, offset: header.x_offset },
            y: Transform { scale: header.y_scale_factor, offset: header.y_offset },
            z: Transform { scale: header.z_scale_factor, offset: header.z_offset },
        };
        Ok(Self {
            format,
            transforms,
            count: count as usize,
            header_length: header.header_size.into(),
            further_records: header.number_of_variable_length_records,
            start: header.offset_to_point_data as usize,
        })
    }

    pub fn record_length(&self) -> usize {
        self.format.len().into()
    }
}
