use fastrand::Rng;

use super::{oracle::*, *};

#[test]
fn picks_follow_every_edit() {
    let rng = &mut Rng::with_seed(6);
    let (mut scene, mut shown) = random_scene(rng, 150);
    let (mut hidden, mut hits) = (Bodies::new(), 0);
    for _ in 0..4_000 {
        let chosen = rng.usize(..shown.len());
        match rng.u8(0..6) {
            0 => {
                let body = Body::random(rng, 15.0);
                shown.push((scene.insert(body.shape.clone(), &body.matrix.to_cols_array()).unwrap(), body));
            }
            1 if shown.len() > 50 => scene.remove(shown.swap_remove(chosen).0).unwrap(),
            2 if shown.len() > 50 => {
                scene.set_hidden(shown[chosen].0, true).unwrap();
                hidden.push(shown.swap_remove(chosen));
            }
            3 if let Some(entry) = hidden.pop() => {
                scene.set_hidden(entry.0, false).unwrap();
                shown.push(entry);
            }
            _ => {
                let (id, body) = &mut shown[chosen];
                body.matrix = transform(rng, 15.0);
                scene.set_transform(*id, &body.matrix.to_cols_array()).unwrap();
                assert_eq!(scene.transform(*id), Ok(body.matrix.to_cols_array()));
            }
        }
        let ray = random_ray(rng);
        let expected = all_hits(&shown, &ray, 0.0);
        hits += expected.len();
        assert_same(scene.cast_all(&ray), expected);
        assert_eq!(scene.len(), shown.len() + hidden.len());
    }
    assert!(hits > 1_000, "only {hits} hits");
}

#[test]
fn a_scene_can_be_emptied_and_filled_again() {
    let (mut scene, bodies) = random_scene(&mut Rng::with_seed(7), 100);
    bodies.iter().for_each(|(id, _)| scene.remove(*id).unwrap());
    let down = ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]);
    assert!(scene.is_empty() && !scene.hits_any(&down));
    scene.insert(ball(), &IDENTITY).unwrap();
    assert_eq!(scene.cast(&down).map(|hit| hit.t()), Some(4.0));
}

#[test]
fn an_id_never_names_another_object() {
    let (mut scene, [removed]) = scene_of([(ball(), IDENTITY)]);
    let (_, [foreign]) = scene_of([(ball(), IDENTITY)]);
    scene.remove(removed).unwrap();
    assert_eq!(scene.insert(cube(), &IDENTITY).unwrap().index(), removed.index());
    assert!(scene.id_at(0).is_some_and(|id| id != removed) && scene.id_at(1).is_none());
    for id in [removed, foreign] {
        assert_eq!(scene.set_transform(id, &IDENTITY), Err(Error::UnknownObject));
        assert_eq!(scene.set_hidden(id, true), Err(Error::UnknownObject));
        assert_eq!(scene.remove(id), Err(Error::UnknownObject));
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut scene, [id]) = scene_of([(ball(), IDENTITY)]);
    assert!(scene.set_transform(id, &[0.0; 16]).is_err());
    assert!(scene.insert_all([(cube(), at(0.0, 2.0, 0.0)), (cube(), [f64::NAN; 16])]).is_err());
    assert_eq!(scene.len(), 1);
    assert_eq!(scene.cast(&ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0])).map(|hit| hit.t()), Some(4.0));
}
