//! Mistakes that have numbers to find: a scale, the planes, a shift or a zoom of the image.

use glam::{DAffine2, DVec2};

use super::{
    DepthKind, Detail, Finding,
    depths::Reading,
    guess::{Guess, Sample},
};

/// A shift of more pixels than this is no confusion about where a pixel's centre is.
const PIXEL_OFFSET: f64 = 1.25;
/// The square of the widest aspect, and some more.
const MOST_ZOOM: f64 = 6.0;

/// Guesses that keep the rays, and read the values in another way.
pub(super) fn values<'a>(base: &Guess<'a>, sample: &Sample) -> Vec<Guess<'a>> {
    let depths = base.dispute.depths;
    // Each stored value, the pick's distance, and its depth along the view's axis.
    let pair = |index: usize| {
        let value = depths.surface(index)?;
        let (ray, hit, _) = base.look(index);
        hit.map(|hit| (value * base.reading.scale, hit.t, hit.t * ray.direction.dot(base.view.forward())))
    };
    let pairs: Vec<_> = sample.indices().filter_map(pair).collect();
    let rescaled = match base.reading.kind {
        _ if pairs.len() < 16 => return Vec::new(),
        DepthKind::Distance => scale(base, pairs.iter().map(|(value, t, _)| t / value)),
        DepthKind::ViewZ => scale(base, pairs.iter().map(|(value, _, z)| z / value)),
        _ => return Vec::from_iter(planes(base, &pairs)),
    };
    let cut_off = [Some(base), rescaled.as_ref()].into_iter().flatten().flat_map(|guess| clipped(guess, sample));
    Vec::from_iter(cut_off.flatten().chain(rescaled.clone()))
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

pub(super) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The shortest number that is within `slack` of `value`, relatively.
fn simplest(value: f64, slack: f64) -> f64 {
    (1..8).map(|digits| rounded(value, digits)).find(|short| (short / value - 1.0).abs() < slack).unwrap_or(value)
}

fn scale<'a>(base: &Guess<'a>, ratios: impl Iterator<Item = f64>) -> Option<Guess<'a>> {
    let factor = simplest(median(ratios)?, 5e-5);
    let (scale, off) = (rounded(base.reading.scale * factor, 8), simplest(factor.recip(), 5e-5));
    let message = format!(
        "The depths are {off} times the scene's, as in other units: multiply the stored values by {scale} (--depth-scale)."
    );
    let finding = Finding::new("scale", message).with("factor", Detail::Number(factor));
    (factor != 1.0).then(|| Guess { reading: Reading { scale, ..base.reading }, ..base.clone() }.and(finding))
}

/// The renderer had a near or a far plane that the camera does not state, and drew nothing past it.
fn clipped<'a>(base: &Guess<'a>, sample: &Sample) -> [Option<Guess<'a>>; 2] {
    // Where just one whole object is gone, that is the simpler story.
    let object = |index: usize| base.look(index).1.map(|hit| hit.object);
    let (wrong, right) = sample.pixels.split_at(sample.wrong);
    let first = wrong.first().and_then(|&(index, _)| object(index));
    let on_first = |pixels: &[(usize, f64)]| pixels.iter().filter(|&&(index, _)| object(index) == first).count();
    if on_first(wrong) == wrong.len() && on_first(right) * 50 <= right.len() {
        return [None, None];
    }
    let depth = |index: usize| {
        let ray = base.view.ray_through(base.pixel(index));
        base.dispute.depths.seen(&base.reading, &base.view, index, &ray).t * ray.direction.dot(base.view.forward())
    };
    let depths = (0..base.dispute.depths.len()).step_by(61).map(depth).filter(|z| z.is_finite());
    let drawn = depths.fold([f64::INFINITY, 0.0], |[near, far], z| [z.min(near), z.max(far)]);
    [(0, "near", "nearer than", 0.999), (1, "far", "beyond", 1.001)].map(|(end, name, side, margin)| {
        let (mut planes, depth) = (base.view.planes(), rounded(drawn[end], 3));
        planes[end] = drawn[end] * margin;
        let message = format!(
            "Nothing is drawn {side} a depth of about {depth}: give the camera the renderer's {name} plane (--{name})."
        );
        let finding = Finding::new("planes", message).with(name, Detail::Number(depth));
        Some(Guess { view: base.view.with_planes(planes).ok()?, ..base.clone() }.and(finding))
    })
}

/// A buffer's value is a straight line in 1 / z, or in z if the view is orthographic. The planes are where
/// that line is 0 and 1. Medians fit it, so that edges and stray pixels do not bend it.
fn planes<'a>(base: &Guess<'a>, pairs: &[(f64, f64, f64)]) -> Option<Guess<'a>> {
    let straight = |z: f64| if base.view.is_perspective() { z.recip() } else { z };
    let mut points: Vec<_> = pairs.iter().map(|&(value, _, z)| (straight(z), value)).collect();
    points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let slope = median(points.iter().zip(&points[points.len() / 2..]).map(|(a, b)| (b.1 - a.1) / (b.0 - a.0)))?;
    let intercept = median(points.iter().map(|(x, value)| value - slope * x))?;
    let ends = if base.reading.kind == DepthKind::Buffer { [0.0, 1.0] } else { [1.0, 0.0] };
    let [near, far] = ends.map(|value| straight((value - intercept) / slope));
    let is_endless = base.view.is_perspective() && (far < 0.0 || far.recip() < 1e-5 * points[points.len() / 2].0);
    let far = if is_endless { f64::INFINITY } else { far };
    if !(near < far && (near > 0.0 || !base.view.is_perspective())) {
        return None;
    }
    let view = base.view.with_planes([near, far]).ok()?;
    let (near, far, kind) = (simplest(near, 1e-4), simplest(far, 2e-3), base.reading.kind);
    let message = format!(
        "The {kind} depths fit a near plane at {near} and a far one at {far}: give the camera those (--near, --far), or if it has them, check its clip depth range."
    );
    let finding = Finding::new("planes", message).with("near", Detail::Number(near)).with("far", Detail::Number(far));
    Some(Guess { view, ..base.clone() }.and(finding))
}

/// The guess that the image is shifted, or with `zoom` stretched about its principal point.
pub(super) fn lens<'a>(base: &Guess<'a>, zoom: bool, sample: &Sample) -> Option<Guess<'a>> {
    let (view, extent) = (&base.view, base.view.extent());
    let principal = view.pixel_of(view.clip(view.eye() + view.forward()));
    // A zoom is searched as its logarithm times half the size, which is about how far the border moves.
    let factors = |at: DVec2| (at / (extent / 2.0)).exp();
    let guess = |at: DVec2| {
        let stretch = DAffine2::from_scale_angle_translation(factors(at), 0.0, principal * (1.0 - factors(at)));
        Guess { warp: if zoom { stretch } else { DAffine2::from_translation(at) } * base.warp, ..base.clone() }
    };
    let starts: Vec<DVec2> = if zoom {
        let powers = [[0, 0], [1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1], [2, 0], [-2, 0]];
        powers.map(|[x, y]| DVec2::new(x.into(), y.into()) * (extent.x / extent.y).ln() * extent / 2.0).into()
    } else {
        let shares = [[0.0, 0.0], [1.0, 1.0], [0.0, 2.0], [2.0, 0.0], [2.0, 2.0]];
        shares.map(|share| (principal - extent / 2.0) * DVec2::from(share)).into()
    };
    let pixels: Vec<usize> =
        sample.indices().take(sample.wrong.min(128)).chain(sample.indices().skip(sample.wrong).take(112)).collect();
    let loss = |at: DVec2| guess(at).loss(pixels.iter().copied());
    // A shift has many false minima. On flat faces only the outline tells a small one, which a coarse search
    // steps over, so searches also start at zero and at the best points of a grid.
    let (count, cell) = (pixels.len(), extent.max_element() / 48.0);
    let grid = (0..if zoom { 0 } else { 169 }).map(|i| cell * DVec2::new(f64::from(i % 13 - 6), f64::from(i / 13 - 6)));
    let mut grid = Vec::from_iter(grid.map(|at| (loss(at), at)));
    grid.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fine =
        (!zoom).then_some((DVec2::ZERO, 0.5)).into_iter().chain(grid.iter().take(3).map(|&(_, at)| (at, cell / 2.0)));
    let fine = fine.filter_map(|(start, step)| search(vec![start], step, count, loss));
    let coarse = search(starts, 3.0 * cell, count, loss);
    let at = fine.chain(coarse).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))?;
    // Of shifts that fit alike, give or take two pixels on an edge, whole and half pixels are the likely ones.
    let halves = (2.0 * at).round() / 2.0;
    let at = if !zoom && halves != DVec2::ZERO && loss(halves) <= loss(at) + 24.0 { halves } else { at };
    if zoom && factors(at).ln().abs().max_element() > MOST_ZOOM.ln() {
        return None;
    }
    let finding = if zoom { field_of_view(base, factors(at)) } else { shift(at, principal) };
    Some(guess(at).and(finding))
}

/// A compass search from the best of `starts`, down to a 64th of a pixel. It gives up if the loss over its
/// `count` pixels is still that of errors of several percent when its steps are under half a pixel.
fn search(starts: Vec<DVec2>, mut step: f64, count: usize, loss: impl Fn(DVec2) -> f64) -> Option<DVec2> {
    let best_of =
        |points: &mut dyn Iterator<Item = DVec2>| points.map(|at| (loss(at), at)).min_by(|a, b| a.0.total_cmp(&b.0));
    let mut best = best_of(&mut starts.into_iter())?;
    for _ in 0..80 {
        let compass = [0, 1, 2, 3, 5, 6, 7, 8].map(|i| DVec2::new(f64::from(i % 3 - 1), f64::from(i / 3 - 1)));
        match best_of(&mut compass.into_iter().map(|way| best.1 + way * step))? {
            next if next.0 < best.0 - 1e-6 => best = next,
            _ => step /= 2.0,
        }
        if step < 0.4 && best.0 > 7.5 * count as f64 {
            return None;
        } else if step < 1.0 / 64.0 {
            break;
        }
    }
    (best.1.abs().max_element() > 1.0 / 16.0).then_some(best.1)
}

fn shift(by: DVec2, principal: DVec2) -> Finding {
    let short = |value: DVec2| ((value * 20.0).round() / 20.0 + 0.0).to_array();
    let ([x, y], [was_x, was_y], [is_x, is_y]) = (short(by), short(principal), short(principal - by));
    let finding = if by.abs().max_element() <= PIXEL_OFFSET {
        let message = format!(
            "Each depth was taken ({x}, {y}) pixels from its pixel's centre: sample at (x + 0.5, y + 0.5), with no \
             jitter or multisampling."
        );
        Finding::new("pixel-offset", message)
    } else {
        let message = format!(
            "The image's principal point is at ({is_x}, {is_y}), but the camera's is at ({was_x}, {was_y}): give both \
             the same cx and cy, measured from the top left."
        );
        Finding::new("principal-point", message).with("principal_point", Detail::Pair([is_x, is_y]))
    };
    finding.with("offset", Detail::Pair([x, y]))
}

/// `factors` is how much wider and higher the renderer's view is than the camera's.
fn field_of_view(base: &Guess, factors: DVec2) -> Finding {
    let (view, extent) = (&base.view, base.view.extent());
    let aspect = extent.x / extent.y;
    let is = |a: f64, b: f64| (a / b - 1.0).abs() < 5e-3;
    let [top, bottom] = [0.0, 1.0].map(|y| view.ray_through(extent * DVec2::new(0.5, y)).direction);
    let degrees =
        |factor: f64| rounded(2.0 * ((top.angle_between(bottom) / 2.0).tan() * factor).atan().to_degrees(), 4);
    let (stated, drawn) = (degrees(1.0), degrees(factors.y));
    let message = if !is(factors.x, factors.y) {
        let [x, y] = [0, 1].map(|row| view.clip_from_view.row(row)[row].abs());
        let [drawn, stated, own] = [y / x * factors.x / factors.y, y / x, aspect].map(|aspect| rounded(aspect, 4));
        format!(
            "The image was drawn with an aspect of {drawn}, but the camera's is {stated}: build both from its width over its height, {own}."
        )
    } else if !view.is_perspective() {
        format!("The image shows {} times the camera's height: give both the same.", rounded(factors.y, 4))
    } else if is(factors.y, aspect) || is(factors.y, aspect.recip()) {
        format!(
            "A horizontal field of view was taken for a vertical one: the image spans {drawn} degrees vertically, \
             not {stated}. Convert it by the aspect."
        )
    } else {
        format!("The image spans {drawn} degrees vertically, not {stated}: give both the same field of view.")
    };
    Finding::new("field-of-view", message)
        .with("zoom", Detail::Pair(factors.to_array().map(|factor| rounded(factor, 4))))
}
