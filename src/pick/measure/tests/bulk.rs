use glam::DMat3;

use super::*;

/// Of radius 1 and height 3.
fn prism(sides: usize) -> Triangles {
    lathe(sides, &[[0.0, 0.0], [1.0, 0.0], [1.0, 3.0], [0.0, 3.0]])
}

fn is_closed(triangles: &[[DVec3; 3]]) -> bool {
    soup(triangles).as_mesh().unwrap().is_closed()
}

#[test]
fn a_prism_has_its_area_and_volume_at_any_size_and_place() {
    for sides in [3, 8, 256] {
        let count = sides as f64;
        let base = count * (TAU / count).sin() / 2.0;
        let area = 2.0 * base + 3.0 * count * 2.0 * (PI / count).sin();
        for (placement, scale) in placements() {
            for part in placed_and_baked(&prism(sides), placement) {
                assert_close(part.bulk().area, area * scale.powi(2), 1e-6);
                assert_close(part.bulk().volume.unwrap(), 3.0 * base * scale.powi(3), 1e-6);
            }
        }
    }
}

#[test]
fn a_sheared_and_mirrored_box_measures_the_same_as_a_solid_and_as_a_mesh() {
    let shear = DAffine3::from_mat3(DMat3::from_cols(DVec3::X * -2.0, DVec3::Y, DVec3::new(0.0, 3.0, 4.0)));
    let corner = 0.5_f64.sqrt();
    let diamond = lathe(4, &[[0.0, 0.0], [corner, 0.0], [corner, 1.0], [0.0, 1.0]]);
    let mesh = soup(&moved(&diamond, DAffine3::from_rotation_z(PI / 4.0)));
    for shape in [Shape::cuboid([1.0; 3]).unwrap(), mesh] {
        let bulk = object(shape, shear).bulk();
        assert_close(bulk.area, 2.0 * (2.0 + 4.0 + 10.0), 1e-6);
        assert_close(bulk.volume.unwrap(), 8.0, 1e-6);
    }
}

#[test]
fn spheres_and_spheroids_agree_with_their_formulas() {
    for polar in [1.0_f64, 0.999, 0.5, 1e-3] {
        let eccentricity = (1.0 - polar * polar).sqrt();
        let ratio = if polar == 1.0 { 1.0 } else { eccentricity.atanh() / eccentricity };
        let squash = DAffine3::from_scale(DVec3::new(1.0, polar, 1.0)) * DAffine3::from_rotation_x(0.4);
        for (placement, scale) in placements() {
            let bulk = object(Shape::sphere(2.0).unwrap(), placement * squash).bulk();
            assert_close(bulk.area, TAU * (1.0 + polar * polar * ratio) * (2.0 * scale).powi(2), 1e-11);
            assert_close(bulk.volume.unwrap(), 4.0 / 3.0 * PI * polar * (2.0 * scale).powi(3), 1e-11);
        }
    }
}

#[test]
fn only_a_closed_surface_has_a_volume() {
    let whole = prism(8);
    let wall = whole.len() / 2;
    let mut holed = whole.clone();
    holed.remove(wall);
    let mut flipped = whole.clone();
    flipped[wall].reverse();
    let with_sliver = [&whole[..], &[[DVec3::X, DVec3::X * 2.0, DVec3::X * 3.0]]].concat();
    assert!(is_closed(&whole) && is_closed(&with_sliver));
    assert!(!is_closed(&holed) && !is_closed(&flipped) && !is_closed(&[]));

    assert_eq!(object(soup(&holed), DAffine3::IDENTITY).bulk().volume, None);
    let plane = object(Shape::plane(), DAffine3::IDENTITY).bulk();
    assert_eq!((plane.area, plane.volume), (0.0, None));
}

#[test]
fn a_mesh_whose_vertices_part_is_no_longer_closed() {
    let triangles = prism(8);
    let mut part = object(soup(&triangles), DAffine3::IDENTITY);
    assert!(part.bulk().volume.is_some());
    let vertices = triangles.as_flattened();
    part.set_vertices(vertices.len(), &|vertex| vertices[vertex] + (vertex / 3) as f64).unwrap();
    assert_eq!(part.bulk().volume, None);
}
