//! A sphere as it is placed in the world, where it may be an ellipsoid.

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DVec3};

use crate::pick::ellipsoid::{Ellipsoid, principal_axes, round_radius};

/// The step in the logarithm of the area's integration variable. The trapezoid rule then errs by exp(−2π² / step).
const AREA_STEP: f64 = 0.5;
/// So many steps to either side leave tails of exp(−36).
const AREA_STEPS: i32 = 144;

pub(super) struct Ball {
    pub centre: DVec3,
    /// Its columns are the half axes, which are square to each other.
    pub axes: DMat3,
    /// There is one if it is round.
    pub radius: Option<f64>,
}

impl Ball {
    pub fn new(own_radius: f64, world_from_object: &DAffine3) -> Self {
        let axes = DVec3::AXES.map(|axis| world_from_object.transform_vector3(axis * own_radius));
        let radius = round_radius(axes);
        let [x, y, z] = if radius.is_some() { axes } else { principal_axes(axes) };
        Self { centre: world_from_object.translation, axes: DMat3::from_cols(x, y, z), radius }
    }

    pub fn half_lengths(&self) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.axes.col(axis).length()))
    }

    pub fn volume(&self) -> f64 {
        4.0 / 3.0 * PI * self.half_lengths().element_product()
    }

    /// With half axes a, b and c it is 4π R_G(a²b², b²c², c²a²), where R_G is Carlson's symmetric elliptic integral.
    pub fn area(&self) -> f64 {
        if let Some(radius) = self.radius {
            return 4.0 * PI * radius * radius;
        }
        let [a, b, c] = self.half_lengths().to_array();
        let products = DVec3::new(a * b, b * c, c * a);
        let unit = products.max_element();
        let squares = (products / unit).powf(2.0);
        let integrand = |step: i32| {
            let t = (f64::from(step) * AREA_STEP).exp();
            t * t * (squares / (squares + t)).element_sum() / (squares + t).element_product().sqrt()
        };
        PI * unit * AREA_STEP * (-AREA_STEPS..=AREA_STEPS).map(integrand).sum::<f64>()
    }

    /// A point in the space where this is the unit sphere.
    pub fn to_unit(&self, point: DVec3) -> DVec3 {
        self.axes.transpose_mul_vec3(point - self.centre) / self.half_lengths().powf(2.0)
    }

    /// The way back from [`Self::to_unit`].
    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.centre + self.axes * point
    }

    /// The point of its surface that is nearest to one inside or outside it.
    pub fn foot(&self, point: DVec3) -> DVec3 {
        let offset = point - self.centre;
        match self.radius {
            Some(radius) => self.centre + offset.normalize_or(DVec3::X) * radius,
            None => self.centre + Ellipsoid::new([0, 1, 2].map(|axis| self.axes.col(axis)), offset).closest_point(),
        }
    }

    /// The point of its surface that lies furthest in a direction.
    pub fn furthest(&self, direction: DVec3) -> DVec3 {
        self.to_world(self.axes.transpose_mul_vec3(direction).normalize_or(DVec3::X))
    }
}
