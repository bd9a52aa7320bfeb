//! Triangulates a polygon in time n log n, by sweeping a line upwards over it.
//!
//! The line crosses the inside of the polygon in stretches, each known by the edge on its left. Below a stretch, all
//! has been cut into triangles but for a [`Funnel`]. Each corner that the line meets begins a stretch, ends one,
//! splits one, joins two, or moves one's side. The outline may touch itself, as where a hole is joined to it by a
//! slit. Every decision is an exact test of orientation.

use std::{
    cmp::Ordering::{self, Equal, Greater, Less},
    collections::BTreeMap,
};

use glam::DVec2;

type Triangle = [usize; 3];

/// Counter-clockwise triangles that cover a counter-clockwise outline, or `None` if it is found to cross itself.
pub(super) fn triangulate(points: &[DVec2]) -> Option<Vec<Triangle>> {
    let ring = without_spikes(points);
    let corner = |place: usize| Corner {
        previous: points[ring[(place + ring.len() - 1) % ring.len()]],
        index: ring[place],
        point: points[ring[place]],
        next: points[ring[(place + 1) % ring.len()]],
    };
    let mut corners = Vec::from_iter((0..ring.len()).map(corner));
    corners.sort_by(|a, b| sweep_order(a.point, b.point));

    let mut sweep = Sweep { stretches: BTreeMap::new(), cutter: Cutter { points, triangles: Vec::new() } };
    for coincident in corners.chunk_by(|a, b| a.point == b.point) {
        sweep.pass(coincident)?;
    }
    // Where edges cross, some triangle is turned over.
    let triangles = sweep.cutter.triangles;
    let is_turned_over = |&[a, b, c]: &Triangle| turn(points[a], points[b], points[c]) == Less;
    (sweep.stretches.is_empty() && !triangles.iter().any(is_turned_over)).then_some(triangles)
}

/// `Greater` if going from `a` through `b` to `c` turns left, `Less` if right, and `Equal` if they are in a line.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> Ordering {
    let [a, b, c] = [a, b, c].map(|point| robust::Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c).partial_cmp(&0.0).unwrap_or(Equal)
}

/// The order in which the line meets points. It is tilted a little, so that no edge is level with it.
fn sweep_order(a: DVec2, b: DVec2) -> Ordering {
    [a.y, a.x].partial_cmp(&[b.y, b.x]).unwrap_or(Equal)
}

/// The places of the corners, without those that repeat a neighbour or where the outline doubles straight back.
fn without_spikes(points: &[DVec2]) -> Vec<usize> {
    let is_spike = |places: [usize; 3]| {
        let [a, b, c] = places.map(|place| points[place]);
        a == b || b == c || turn(a, b, c) == Equal && sweep_order(a, b) != sweep_order(b, c)
    };
    let mut ring: Vec<usize> = Vec::with_capacity(points.len());
    for place in 0..points.len() {
        while let [.., a, b] = ring[..]
            && is_spike([a, b, place])
        {
            ring.pop();
        }
        ring.push(place);
    }
    // The same again across the seam, where the last corner meets the first.
    let mut ring = ring.as_slice();
    loop {
        ring = match *ring {
            [first, .., before_last, last] if is_spike([before_last, last, first]) => &ring[..ring.len() - 1],
            [first, second, .., last] if is_spike([last, first, second]) => &ring[1..],
            _ => return ring.to_vec(),
        };
    }
}

/// A corner of the outline. The inside is on the left of the way from `previous` to `next`.
#[derive(Clone, Copy)]
struct Corner {
    index: usize,
    previous: DVec2,
    point: DVec2,
    next: DVec2,
}

impl Corner {
    /// The left edge of a stretch that ends here, if there is one. The outline runs down along left edges.
    fn ending_edge(&self) -> Option<Edge> {
        (sweep_order(self.next, self.point) == Less).then_some(Edge { from: self.next, to: self.point })
    }

    fn beginning_edge(&self) -> Option<Edge> {
        (sweep_order(self.point, self.previous) == Less).then_some(Edge { from: self.point, to: self.previous })
    }

    fn is_convex(&self) -> bool {
        turn(self.previous, self.point, self.next) == Greater
    }
}

/// An edge, from the end that the line meets first. Edges that the line crosses are ordered from left to right.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    from: DVec2,
    to: DVec2,
}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if sweep_order(self.from, other.from) == Greater {
            return other.cmp(self).reverse();
        }
        // The other edge begins beside this one. If it begins on this one, the way that it leaves decides.
        turn(self.from, self.to, other.from).then_with(|| turn(self.from, self.to, other.to))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Edge {}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

/// The corners below the line that still wait for triangles: a chain that bends away from the inside.
struct Funnel {
    /// From the lowest to the highest. All but the first lie on `side`.
    corners: Vec<usize>,
    side: Side,
}

impl Funnel {
    fn at(corner: usize) -> Self {
        Self { corners: vec![corner], side: Side::Left }
    }

    fn top(&self) -> usize {
        self.corners[self.corners.len() - 1]
    }
}

/// A piece of the line that is inside the polygon.
struct Stretch {
    funnel: Funnel,
    /// Just after two stretches have joined, the funnel of the right one. The next corner closes one of the two.
    joined: Option<Funnel>,
}

struct Sweep<'a> {
    stretches: BTreeMap<Edge, Stretch>,
    cutter: Cutter<'a>,
}

impl Sweep<'_> {
    /// Moves the line past corners that are all at one point. The edges that end there are taken out before those
    /// that begin there are put in, since the two kinds have no order between them.
    fn pass(&mut self, corners: &[Corner]) -> Option<()> {
        let mut ended = Vec::new();
        for corner in corners {
            ended.push(match corner.ending_edge() {
                Some(edge) => Some(self.stretches.remove(&edge)?),
                None => None,
            });
        }
        let mut begun = Vec::new();
        for (corner, ended) in corners.iter().zip(ended) {
            let funnel = self.visit(corner, ended)?;
            begun.extend(corner.beginning_edge().zip(funnel));
        }
        for (edge, funnel) in begun {
            if self.stretches.insert(edge, Stretch { funnel, joined: None }).is_some() {
                return None;
            }
        }
        Some(())
    }

    /// Adds a corner to the stretches that it touches. `ended` is the one whose left edge ends at it.
    ///
    /// Gives the funnel for the left edge that begins at the corner, if one does, or `None` if the outline crosses.
    fn visit(&mut self, corner: &Corner, ended: Option<Stretch>) -> Option<Option<Funnel>> {
        let index = corner.index;
        let begins_edge = corner.beginning_edge().is_some();
        match (ended, begins_edge) {
            // The lowest corner of a new stretch.
            (None, true) if corner.is_convex() => Some(Some(Funnel::at(index))),
            // The highest corner of a stretch.
            (Some(mut stretch), false) if corner.is_convex() => {
                for funnel in [stretch.joined.take(), Some(stretch.funnel)].iter().flatten() {
                    self.cutter.close(funnel, index);
                }
                Some(None)
            }
            // A corner on a stretch's left side.
            (Some(mut stretch), true) => {
                self.cutter.extend_stretch(&mut stretch, index, Side::Left);
                Some(Some(stretch.funnel))
            }
            // A corner on a stretch's right side.
            (None, false) => {
                let stretch = stretch_left_of(&mut self.stretches, corner)?;
                self.cutter.extend_stretch(stretch, index, Side::Right);
                Some(None)
            }
            // The top of a gap between two stretches, which join.
            (Some(mut right), false) => {
                let left = stretch_left_of(&mut self.stretches, corner)?;
                self.cutter.extend_stretch(left, index, Side::Right);
                self.cutter.extend_stretch(&mut right, index, Side::Left);
                left.joined = Some(right.funnel);
                Some(None)
            }
            // The bottom of a gap, which splits a stretch.
            (None, true) => {
                let stretch = stretch_left_of(&mut self.stretches, corner)?;
                Some(Some(self.cutter.split(stretch, index)))
            }
        }
    }
}

/// The stretch whose left edge is the nearest to the left of a corner.
fn stretch_left_of<'a>(stretches: &'a mut BTreeMap<Edge, Stretch>, corner: &Corner) -> Option<&'a mut Stretch> {
    let probe = Edge { from: corner.point, to: corner.next };
    stretches.range_mut(..probe).next_back().map(|(_, stretch)| stretch)
}

/// Cuts triangles off funnels.
struct Cutter<'a> {
    points: &'a [DVec2],
    triangles: Vec<Triangle>,
}

impl Cutter<'_> {
    fn extend_stretch(&mut self, stretch: &mut Stretch, corner: usize, side: Side) {
        if let Some(mut closed) = stretch.joined.take() {
            if side == Side::Left {
                std::mem::swap(&mut closed, &mut stretch.funnel);
            }
            self.close(&closed, corner);
        }
        self.extend(&mut stretch.funnel, corner, side);
    }

    /// Leaves `stretch` with what is left of `corner`, and returns the funnel of what is right of it.
    fn split(&mut self, stretch: &mut Stretch, corner: usize) -> Funnel {
        let mut right = stretch.joined.take().unwrap_or_else(|| {
            // The corner is joined to the funnel's top. The funnel goes on along the side that it is open to.
            let mut other = Funnel::at(stretch.funnel.top());
            if stretch.funnel.side == Side::Left {
                std::mem::swap(&mut other, &mut stretch.funnel);
            }
            other
        });
        self.extend(&mut stretch.funnel, corner, Side::Right);
        self.extend(&mut right, corner, Side::Left);
        right
    }

    /// Adds a corner to a funnel, and cuts off every triangle that the corner can see.
    fn extend(&mut self, funnel: &mut Funnel, corner: usize, side: Side) {
        if side != funnel.side {
            self.close(funnel, corner);
            *funnel = Funnel { corners: vec![funnel.top()], side };
        }
        while let [.., lower, upper] = funnel.corners[..] {
            let triangle @ [a, b, c] = wound(side, [lower, upper], corner);
            if turn(self.points[a], self.points[b], self.points[c]) != Greater {
                break;
            }
            self.triangles.push(triangle);
            funnel.corners.pop();
        }
        funnel.corners.push(corner);
    }

    /// Fills a funnel with a fan from a corner that sees all of it.
    fn close(&mut self, funnel: &Funnel, corner: usize) {
        self.triangles.extend(funnel.corners.array_windows().map(|&pair| wound(funnel.side, pair, corner)));
    }
}

/// The triangle between a link of a funnel and a corner on its inner side, counter-clockwise.
fn wound(side: Side, [lower, upper]: [usize; 2], corner: usize) -> Triangle {
    match side {
        Side::Left => [upper, lower, corner],
        Side::Right => [lower, upper, corner],
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use fastrand::Rng;

    use super::*;

    fn is_inside(outline: &[DVec2], point: DVec2) -> bool {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let spanning = edges.filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
        spanning.filter(|(a, b)| point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)).count() % 2 == 1
    }

    /// Holds the triangles to the even-odd rule: a point inside the outline is in one, and any other in none.
    #[track_caller]
    fn assert_covered(outline: &[DVec2], rng: &mut Rng) {
        let triangles = triangulate(outline).unwrap_or_else(|| panic!("{outline:?} was taken to cross itself"));
        assert!(triangles.len() <= outline.len() - 2);
        let reach = outline.iter().fold(0.0, |reach: f64, point| reach.max(point.abs().max_element()));
        let mut inside = 0;
        for _ in 0..500 {
            let point = (DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0) * reach;
            let covering = triangles.iter().filter(|triangle| is_inside(&triangle.map(|place| outline[place]), point));
            assert_eq!(covering.count(), usize::from(is_inside(outline, point)), "{point} in {outline:?}");
            inside += usize::from(is_inside(outline, point));
        }
        assert!(inside > 0);
    }

    fn quarter_turns(outline: &[[i32; 2]]) -> [Vec<DVec2>; 4] {
        [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
            .map(|turn| outline.iter().map(|&point| turn.rotate(point.map(f64::from).into())).collect())
    }

    #[test]
    fn random_stars_are_covered_exactly() {
        let rng = &mut Rng::with_seed(1);
        for _ in 0..100 {
            let count = rng.u32(4..60);
            let corner = |i| DVec2::from_angle(TAU * f64::from(i) / f64::from(count)) * (0.2 + rng.f64());
            assert_covered(&Vec::from_iter((0..count).map(corner)), rng);
        }
    }

    /// The outline of a random maze of cells, with level edges, corners in a line and corners that touch.
    #[test]
    fn outlines_of_random_cells_are_covered_exactly() {
        let rng = &mut Rng::with_seed(2);
        for _ in 0..200 {
            let mut outline = vec![[0, 0], [1, 0], [1, 1], [0, 1]];
            let mut cells = vec![[0, 0]];
            for _ in 0..rng.usize(5..120) {
                // Pushes one edge out over a free cell. Cells that come to lie side by side have a slit between.
                let place = rng.usize(..outline.len());
                let [a, b] = [place, (place + 1) % outline.len()].map(|place| outline[place]);
                let [c, d] = [a, b].map(|[x, y]| [x + b[1] - a[1], y + a[0] - b[0]]);
                let cell = [0, 1].map(|axis| a[axis].min(d[axis]));
                if !cells.contains(&cell) {
                    cells.push(cell);
                    outline.splice(place + 1..place + 1, [c, d]);
                }
            }
            quarter_turns(&outline).iter().for_each(|outline| assert_covered(outline, rng));
        }
    }

    #[test]
    fn spikes_repeated_corners_and_a_corner_on_an_edge_are_no_crossing() {
        let spiked = [[9, 9], [4, 4], [0, 4], [0, 4], [2, 2], [0, 0], [4, 0], [7, 0], [4, 0], [4, 4], [9, 9]];
        let pinched = [[0, 0], [8, 0], [8, 4], [4, 0], [0, 4]];
        for outline in [&spiked[..], &pinched] {
            quarter_turns(outline).iter().for_each(|outline| assert_covered(outline, &mut Rng::with_seed(3)));
        }
    }

    #[test]
    fn an_outline_that_crosses_itself_is_given_up() {
        for outline in quarter_turns(&[[0, 0], [9, 0], [3, 5], [5, 5]]) {
            assert_eq!(triangulate(&outline), None);
        }
        let rng = &mut Rng::with_seed(4);
        for _ in 0..2000 {
            let scribble = Vec::from_iter((0..200).map(|_| DVec2::new(rng.u8(..9).into(), rng.u8(..9).into())));
            assert_eq!(triangulate(&scribble), None);
        }
    }
}
