//! The values that the shaders give to `inspect`: how they are shown, and the numbers under the cursor.

use glam::DVec2;

use crate::render::{Canvas, Gpu, Inspected, Inspection, Latest};

pub(super) struct Inspecting {
    pub shows_colors: bool,
    /// The values that are shown as black and as white.
    pub range: [f32; 2],
    /// How many times the picture has changed, and the pixel that was last asked for then.
    changes: u64,
    asked: Latest<(u64, DVec2)>,
    reading: Option<(DVec2, Inspected)>,
    answered: Option<(DVec2, Vec<f32>)>,
}

impl Default for Inspecting {
    fn default() -> Self {
        Self {
            shows_colors: true,
            range: [0.0, 1.0],
            changes: 0,
            asked: Latest::default(),
            reading: None,
            answered: None,
        }
    }
}

impl Inspecting {
    pub fn inspection(&self) -> Inspection {
        let [low, high] = self.range;
        if self.shows_colors { Inspection::Colors { low, high } } else { Inspection::Numbers }
    }

    pub fn is_waiting(&self) -> bool {
        self.reading.is_some()
    }

    /// The numbers at a pixel, once they have arrived.
    pub fn numbers_at(&self, pixel: DVec2) -> Option<&[f32]> {
        self.answered.as_ref().filter(|(answered, _)| *answered == pixel).map(|(_, numbers)| &numbers[..])
    }

    pub fn collect(&mut self, gpu: &Gpu) {
        if let Some((pixel, values)) = self.reading.take_if(|(_, values)| values.is_ready()) {
            self.answered = values.wait(gpu).ok().map(|numbers| (pixel, numbers));
        }
    }

    /// Starts to read the cursor's pixel from the frame just drawn, if that or the picture is new.
    pub fn request(&mut self, gpu: &Gpu, canvas: &Canvas, cursor: Option<DVec2>, has_changed: bool) {
        self.changes += u64::from(has_changed);
        if let Some(pixel) = cursor
            && self.reading.is_none()
            && self.asked.update((self.changes, pixel))
        {
            self.reading = canvas.read_inspected(gpu, Some(pixel)).map(|values| (pixel, values));
            self.answered.take_if(|_| self.reading.is_none());
        }
    }

    /// Sets the range to that of all finite values in the picture.
    pub fn fit_range(&mut self, gpu: &Gpu, canvas: &Canvas) {
        let numbers = canvas.read_inspected(gpu, None).and_then(|values| values.wait(gpu).ok()).unwrap_or_default();
        let finite = numbers.into_iter().filter(|number| number.is_finite());
        let [low, high] = finite.fold([f32::MAX, f32::MIN], |[low, high], number| [low.min(number), high.max(number)]);
        if low < high {
            self.range = [low, high];
        }
    }
}
