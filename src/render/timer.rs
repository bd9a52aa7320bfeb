//! Each pass's time on the GPU, where the adapter has timestamps. Reading them never waits.

use super::{Gpu, readback::Mapping};

const MAX_PASSES: usize = 16;

pub(super) struct Timer {
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    /// The passes of the frame that is being recorded.
    names: Vec<&'static str>,
    pending: Vec<(Vec<&'static str>, Mapping)>,
    /// In milliseconds, from the last frame that had each pass.
    pub times: Vec<(&'static str, f64)>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let queries = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let descriptor =
                wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 * MAX_PASSES as u32 };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            (gpu.device.create_query_set(&descriptor), gpu.buffer(16 * MAX_PASSES, usage))
        });
        Self { queries, names: Vec::new(), pending: Vec::new(), times: Vec::new() }
    }

    pub fn pass(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let (query_set, _) =
            self.queries.as_ref().filter(|_| self.names.len() < MAX_PASSES && self.pending.len() < 4)?;
        let first = 2 * self.names.len() as u32;
        self.names.push(name);
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// Submits a frame, and asks for its times.
    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) {
        let names = std::mem::take(&mut self.names);
        match self.queries.as_ref().filter(|_| !names.is_empty()) {
            Some((set, resolved)) => {
                let copy = gpu.buffer(16 * names.len(), wgpu::BufferUsages::MAP_READ);
                encoder.resolve_query_set(set, 0..2 * names.len() as u32, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, &copy, 0, copy.size());
                self.pending.push((names, Mapping::after(gpu, encoder, copy)));
            }
            None => drop(gpu.queue.submit([encoder.finish()])),
        }
    }

    /// Takes in the times that have arrived.
    pub fn collect(&mut self, gpu: &Gpu) {
        for (names, mapping) in self.pending.extract_if(.., |(_, mapping)| mapping.is_ready()) {
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(&mapping.wait(gpu).unwrap_or_default());
            self.times.retain(|(name, _)| !names.contains(name));
            for (name, &[start, end]) in names.into_iter().zip(ticks.as_chunks().0) {
                let time = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
                match self.times.iter_mut().find(|(own, _)| *own == name) {
                    Some((_, total)) => *total += time,
                    None => self.times.push((name, time)),
                }
            }
        }
        self.times.sort_by_key(|&(name, _)| name);
    }
}
