use std::io::{Cursor, Write};

use super::*;

const RELATIONSHIPS: &[u8] = br#"<Relationships>
    <Relationship Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel" Target="/3D/Main%20One.model"/>
</Relationships>"#;

const TRIANGLE: &str = r#"<mesh>
    <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
    <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;

pub fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Beside the root model it has a texture, and another model whose object 1 is a triangle of twice the size.
pub fn package(root: &[u8]) -> Vec<u8> {
    let larger = TRIANGLE.replace(r#"x="1""#, r#"x="2""#).replace(r#"y="1""#, r#"y="2""#);
    let other = model(&format!(r#"<object id="1">{larger}</object>"#), r#"<item objectid="7"/>"#);
    archive(&[
        ("_rels/.rels", RELATIONSHIPS),
        ("3D/main one.model", root),
        ("3D/other.model", other.as_bytes()),
        ("3D/paint.png", &half_clear_png()),
    ])
}

fn model(resources: &str, build: &str) -> String {
    let production = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
    format!(
        "<model xmlns:p='{production}' requiredextensions='p'>\n<resources>{resources}</resources><build>{build}</build></model>"
    )
}

pub fn assembly() -> String {
    let resources = format!(
        r##"<basematerials id="5"><base name="red" displaycolor="#FF000080"/></basematerials>
        <object id="1" name="nut &amp; bolt" pid="5" pindex="0">{TRIANGLE}</object>
        <object id="2" name="pair"><components>
            <component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>
            <component objectid="1" p:path="/3D/other.model"/>
        </components></object>
        <object id="3" name="never built">{TRIANGLE}</object>"##
    );
    model(&resources, r#"<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 7"/><item objectid="1"/>"#)
}

#[test]
fn items_and_components_are_placed_and_named_across_entries() {
    let model = parse("kit", package(assembly().as_bytes())).unwrap();
    assert_eq!(names(&model), ["nut & bolt", "pair", "nut & bolt"]);
    assert!(model.parts()[0].parents().eq(["pair"]) && model.warnings().is_empty());
    let turned = [[10.0, 0.0, 7.0], [10.0, 2.0, 7.0], [8.0, 0.0, 7.0]];
    let other = [[0.0, 0.0, 7.0], [4.0, 0.0, 7.0], [0.0, 4.0, 7.0]];
    assert_eq!(triangles(&model), [turned, other, [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]]);
    assert_eq!(model.parts()[0].mesh.appearance.colors, [[255, 0, 0, 255]; 3]);
}

#[test]
fn a_triangle_has_a_colour_at_each_corner_or_a_texture() {
    let groups = r##"<m:colorgroup id="5"><m:color color="#0000FF"/><m:color color="#00FF00"/></m:colorgroup>
        <m:texture2d id="6" path="/3D/paint.png"/>
        <m:texture2dgroup id="7" texid="6"><m:tex2coord u="0.25" v="0.125"/></m:texture2dgroup>"##;
    let painted = |properties: &str| {
        let mesh = TRIANGLE.replace("<triangle ", &format!("<triangle {properties} "));
        let root =
            model(&format!(r#"{groups}<object id="1" pid="5" pindex="1">{mesh}</object>"#), r#"<item objectid="1"/>"#);
        parse("a", package(root.as_bytes())).unwrap().parts()[0].mesh.appearance.clone()
    };
    let (blue, green) = ([0, 0, 255, 255], [0, 255, 0, 255]);
    assert_eq!(painted("").colors, [green; 3]);
    assert_eq!(painted("p1='0'").colors, [blue; 3]);
    assert_eq!(painted("pid='5' p1='0' p2='1' p3='0'").colors, [blue, green, blue]);
    let textured = painted("pid='7' p1='0'");
    assert!(textured.material(0).texture.is_some() && textured.uvs == [[0.25, 0.875]; 3]);
}

#[test]
fn a_fault_is_named() {
    for (from, to, cause) in [
        (r#"v3="2""#, r#"v3="3""#, "3d/main one.model: line 5: vertex 3 is out of range"),
        (r#"x="1""#, r#"x="1,5""#, "decimal comma"),
        (r#"<item objectid="1""#, r#"<item objectid="9""#, "has no object 9"),
        (r#"objectid="1" transform"#, r#"objectid="2" transform"#, "object 2 holds itself"),
        ("other.model", "gone.model", "the archive has no \"3d/gone.model\""),
        ("0 0 7", "0 7", "12 numbers, not 11"),
        ("production/2015", "beamlattice/2017", "requires the extension"),
        ("</build></model>", "", "cut short"),
    ] {
        assert_refused("a.3mf", package(assembly().replace(from, to).as_bytes()), cause);
    }
    assert_refused("a.3mf", &package(assembly().as_bytes())[..300], "not a whole ZIP archive");
}

#[test]
fn components_that_double_at_each_level_are_refused_before_they_are_placed() {
    let level = |id: u32| {
        format!(
            "<object id='{id}'><components>{}</components></object>",
            format!("<component objectid='{}'/>", id - 1).repeat(2)
        )
    };
    let resources = format!("<object id='1'>{TRIANGLE}</object>{}", String::from_iter((2..80).map(level)));
    assert_refused("a", package(model(&resources, "<item objectid='79'/>").as_bytes()), "objects are over the limit");
}
