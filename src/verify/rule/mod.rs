//! The rule that gives each pixel its class: no pixel is forgiven without a witness.
//!
//! A rasteriser may sample anywhere in a small square about the pixel's centre. A drawn value is possible if some
//! face in that square is a witness to it, and no sheet surely hides it. `docs/verify.md` states the rule in full.

mod faceted;
mod marks;
mod sheet;
mod smooth;
mod square;

use std::collections::BTreeMap;

use glam::DVec2;
use sheet::Sheet;
use square::Square;

use super::{
    class::Class,
    drawn::{Drawn, Pick, Surface},
    interval::Interval,
};
use crate::pick::{Cap, Hit, Piece, Query, View};

/// The class of the pixel whose centre is at `pixel`.
pub(crate) fn classify(query: &Query, view: &View, pixel: DVec2, drawn: Drawn) -> Class {
    Pixel::new(query, view, pixel).classify(drawn)
}

/// One pixel. It can be asked about many drawn values, and finds each object's sheets only once.
pub(super) struct Pixel<'a> {
    square: Square<'a>,
    hit: Option<Hit>,
    /// Those of each object that has been looked at so far, by its index.
    sheets: BTreeMap<usize, Vec<Sheet>>,
}

impl<'a> Pixel<'a> {
    pub fn new(query: &'a Query, view: &'a View, centre: DVec2) -> Self {
        Self { square: Square::new(query, view, centre), hit: query.pick(view, centre), sheets: BTreeMap::new() }
    }

    pub fn classify(&mut self, drawn: Drawn) -> Class {
        if drawn.is(self.hit.map(Pick::from)) {
            return Class::Agree;
        }
        match drawn {
            Drawn::Masked => Class::Masked,
            Drawn::Background { clear_to } => self.classify_background(clear_to),
            Drawn::Surface(surface) => self.classify_surface(surface),
            Drawn::Either { clear_to, surface } => match self.classify_surface(surface) {
                Class::Mismatch => self.classify_background(clear_to),
                class => class,
            },
        }
    }

    fn classify_background(&mut self, clear_to: f64) -> Class {
        if self.is_surely_hidden(clear_to, None) { Class::Mismatch } else { Class::Edge }
    }

    fn classify_surface(&mut self, surface: Surface) -> Class {
        if self.is_surely_hidden(surface.range.near - surface.depth_test_rounding, Some(surface)) {
            return Class::Mismatch;
        }
        if let Some(hit) = self.hit
            && self.is_on_sheet_of(hit, surface.range)
        {
            if surface.may_be_of(hit.object.index()) {
                return Class::Agree;
            }
            // A tie needs the drawn object to be there too, or any wrong id would pass as one.
            if self.has_sheet(surface, Sheet::is_direct_witness) {
                return Class::Tie;
            }
        }
        if self.has_sheet(surface, Sheet::is_witness) { Class::Edge } else { Class::Mismatch }
    }

    /// Whether the sheet that `hit` lies on is a direct witness to a distance in `range`.
    fn is_on_sheet_of(&mut self, hit: Hit, range: Interval) -> bool {
        let sheets = self.sheets_of(hit.object.index());
        sheets.iter().any(|sheet| sheet.has_face(hit.face) && sheet.is_direct_witness(range))
    }

    /// Whether the drawn object, or any object if the picture has no ids, has a sheet that passes `test`.
    fn has_sheet(&mut self, surface: Surface, test: fn(&Sheet, Interval) -> bool) -> bool {
        let objects = surface.object.map_or_else(|| self.square.objects(), |object| vec![object]);
        objects.into_iter().any(|object| self.sheets_of(object).iter().any(|sheet| test(sheet, surface.range)))
    }

    /// A sheet that cannot miss the pixel covers its centre, so only the objects there are asked.
    fn is_surely_hidden(&mut self, distance: f64, surface: Option<Surface>) -> bool {
        let Some(nearest) = self.hit.filter(|hit| hit.t < distance) else { return false };
        if self.object_surely_hides(nearest.object.index(), distance, surface) {
            return true;
        }
        let all = self.square.query.pick_all(self.square.view, self.square.centre);
        all.into_iter()
            .take_while(|hit| hit.t <= distance)
            .any(|hit| self.object_surely_hides(hit.object.index(), distance, surface))
    }

    /// A sheet does not hide what one of its own faces may have drawn, since that face is then what covers the pixel.
    fn object_surely_hides(&mut self, object: usize, distance: f64, surface: Option<Surface>) -> bool {
        let own_surface = surface.filter(|surface| surface.may_be_of(object));
        let may_have_drawn_it = |sheet: &Sheet| own_surface.is_some_and(|surface| sheet.is_witness(surface.range));
        self.sheets_of(object).iter().any(|sheet| sheet.surely_hides(distance) && !may_have_drawn_it(sheet))
    }

    fn sheets_of(&mut self, index: usize) -> &[Sheet] {
        self.sheets.entry(index).or_insert_with(|| sheets(&self.square, index))
    }
}

/// The sheets of the object with this index. One that the query does not see has none.
fn sheets(square: &Square, index: usize) -> Vec<Sheet> {
    let Some((id, object)) = square.query.accepted(index).filter(|_| !square.query.scene.is_hidden(index)) else {
        return Vec::new();
    };
    if object.shape().as_marks().is_some() {
        return marks::sheets(square, object);
    }
    let uncut = square.query.scene.spares(index).then(|| square.without_section());
    let square = uncut.as_ref().unwrap_or(square);
    let placement = faceted::Placement::new(square, object);
    let mut sheets = Vec::new();
    let mut faces = Vec::new();
    object.pieces_within(
        |bounds| placement.may_reach(bounds),
        |piece| match piece {
            Piece::Face(face) => faces.extend(placement.in_square(&face)),
            Piece::Ball { radius } => sheets.extend(smooth::sphere_sheets(square, object, radius)),
            Piece::Plane => sheets.extend(smooth::plane_sheet(square, object)),
            Piece::Mark(_) => {}
        },
    );
    sheets.extend(faceted::sheets(square, faces));
    sheets.extend(square.query.caps.iter().flat_map(|caps| caps.of(id)).flat_map(|cap| cap_sheets(square, cap)));
    sheets
}

/// A cap lies in the section, which does not cut it.
fn cap_sheets(square: &Square, cap: &Cap) -> Vec<Sheet> {
    let square = square.without_section();
    let placement = faceted::Placement::new(&square, &cap.object);
    let mut faces = Vec::new();
    cap.faces_within(|bounds| placement.may_reach(bounds), |face| faces.extend(placement.in_square(&face)));
    faceted::sheets(&square, faces)
}
