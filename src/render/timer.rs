//! Each pass's time on the GPU, where the adapter has timestamps. Reading them never waits.

use std::{collections::BTreeMap, time::Duration};

use wgpu::BufferUsages;

use super::{Gpu, readback::Mapping};

/// Further render passes of a frame are not timed.
const MAX_PASSES: usize = 64;
/// While the times of this many frames are on their way, no further frame is timed.
const MAX_PENDING: usize = 4;
/// A render pass has two timestamps: one at its start and one at its end.
const BYTES_PER_PASS: usize = size_of::<[u64; 2]>();

/// Each pass's time by its name, from the last frame that had that pass.
pub(crate) type PassTimes = BTreeMap<&'static str, Duration>;

pub(super) struct Timer {
    /// `None` if the adapter has no timestamps.
    queries: Option<Queries>,
    /// The render passes of the frame that is being recorded.
    names: Vec<&'static str>,
    pending: Vec<TimedFrame>,
    pub times: PassTimes,
}

struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

struct TimedFrame {
    names: Vec<&'static str>,
    timestamps: Mapping,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let queries = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Queries {
            set: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2 * MAX_PASSES as u32,
            }),
            resolved: gpu.buffer(BYTES_PER_PASS * MAX_PASSES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
        });
        Self { queries, names: Vec::new(), pending: Vec::new(), times: PassTimes::new() }
    }

    /// Where the next render pass is to write its timestamps, if it is timed.
    pub fn pass(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let queries = self.queries.as_ref()?;
        if self.names.len() == MAX_PASSES || self.pending.len() == MAX_PENDING {
            return None;
        }
        let first = 2 * self.names.len() as u32;
        self.names.push(name);
        Some(wgpu::RenderPassTimestampWrites {
            query_set: &queries.set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// Submits a frame, and asks for its times.
    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) {
        self.collect(gpu);
        let names = std::mem::take(&mut self.names);
        match &self.queries {
            Some(Queries { set, resolved }) if !names.is_empty() => {
                let copy = gpu.buffer(BYTES_PER_PASS * names.len(), BufferUsages::MAP_READ);
                encoder.resolve_query_set(set, 0..2 * names.len() as u32, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, &copy, 0, copy.size());
                self.pending.push(TimedFrame { names, timestamps: Mapping::after(gpu, encoder, copy) });
            }
            _ => drop(gpu.queue.submit([encoder.finish()])),
        }
    }

    /// Takes in the times that have arrived. Render passes of one name are added up.
    pub fn collect(&mut self, gpu: &Gpu) {
        let nanoseconds_per_tick = f64::from(gpu.queue.get_timestamp_period());
        for frame in self.pending.extract_if(.., |frame| frame.timestamps.is_ready()) {
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&frame.timestamps.wait(gpu).unwrap_or_default());
            self.times.retain(|name, _| !frame.names.contains(name));
            for (name, &[start, end]) in frame.names.into_iter().zip(ticks.as_chunks().0) {
                let nanoseconds = end.saturating_sub(start) as f64 * nanoseconds_per_tick;
                *self.times.entry(name).or_default() += Duration::from_nanos(nanoseconds as u64);
            }
        }
    }
}
