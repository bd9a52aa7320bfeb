use super::{three_mf::package, *};
use crate::load::model::unit::Unit;

const TRIANGLE: &str = r#"<mesh>
    <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
    <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;

fn lines(properties: &[(String, String)]) -> Vec<String> {
    properties.iter().map(|(name, value)| format!("{name}={value}")).collect()
}

fn of_part(model: &Model, part: usize) -> Vec<String> {
    let part = &model.parts()[part];
    lines(part.tree.properties(part.node))
}

/// Two nodes share a mesh, and the first has `extras`.
fn gltf_with(extras: &str) -> Model {
    let json = format!(
        r#"{{"asset": {{"version": "2.0", "generator": "lathe", "copyright": null, "extras": {{"job": 7}}}},
        "nodes": [{{"mesh": 0, "extras": {extras}}}, {{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}], "extras": {{"steel": true}}}}],
        "accessors": [{{"componentType": 5126, "count": 3, "type": "VEC3", "bufferView": 0}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "buffers": [{{"byteLength": 36, "uri": "data:application/octet-stream;base64,{}"}}]}}"#,
        "A".repeat(48)
    );
    parse("kit.gltf", json).unwrap()
}

#[test]
fn a_gltf_is_in_metres_and_its_extras_are_flattened() {
    let model = gltf_with(r#"{"part": {"number": "A-1", "size": [1, 2.5]}, "holes": [{"d": 3}], "none": null}"#);
    assert_eq!(model.unit, Some(Unit::Metre));
    assert_eq!(lines(&model.properties), ["generator=lathe", "job=7"]);
    assert_eq!(of_part(&model, 0), ["part.number=A-1", "part.size=1, 2.5", "holes.0.d=3", "steel=true"]);
    assert_eq!(of_part(&model, 1), ["steel=true"]);
    assert_eq!(of_part(&gltf_with(r#""spare""#), 0), ["extras=spare", "steel=true"]);
}

#[test]
fn malformed_extras_are_left_out_and_large_ones_are_cut_short() {
    for extras in ["1e999", r#""\ud800""#, &("[".repeat(500) + &"]".repeat(500))] {
        assert_eq!(of_part(&gltf_with(extras), 0), ["steel=true"]);
    }
    let long = format!(r#"["{}"]"#, "é".repeat(1_500));
    let properties = of_part(&gltf_with(&format!("[{}]", vec![long; 300].join(","))), 0);
    assert_eq!(properties.len(), 256);
    assert_eq!(properties[0], format!("extras.0={}…", "é".repeat(1_000)));
}

#[test]
fn a_3mf_has_its_unit_and_its_metadata() {
    let with = |attributes: &str| {
        let xml = format!(
            r#"<model {attributes}><metadata name="Title">Nuts &amp; b&#111;lts<![CDATA[ <3]]></metadata><metadata/>
            <resources><object id="1" partnumber="N-8">
                <metadatagroup><metadata name="x:Finish">zinc</metadata></metadatagroup>{TRIANGLE}
            </object><object id="2">{TRIANGLE}</object></resources>
            <build><item objectid="1"><metadatagroup><metadata name="Tray">4</metadata></metadatagroup></item>
            <item objectid="2"/></build></model>"#
        );
        parse("kit.3mf", package(xml.as_bytes())).unwrap()
    };
    let model = with(r#"unit="inch""#);
    assert_eq!((model.unit, area(&model)), (Some(Unit::Inch), 1.0));
    assert_eq!(lines(&model.properties), ["Title=Nuts & bolts <3"]);
    assert_eq!(of_part(&model, 0), ["partnumber=N-8", "x:Finish=zinc"]);
    assert!(of_part(&model, 1).is_empty());
    assert_eq!(with("").unit, Some(Unit::Millimetre));

    let unknown = with(r#"unit="cubit""#);
    assert!(unknown.unit.is_none() && unknown.warnings()[0].contains("cubit"));
}

#[test]
fn other_formats_have_no_unit() {
    let model = parse("sign.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    assert!(model.unit.is_none() && model.properties.is_empty());
}

#[test]
fn a_unit_is_saved_as_its_symbol_in_ascii() {
    for unit in Unit::ALL {
        assert_eq!(serde_json::to_value(unit).unwrap(), unit.symbol().replace('µ', "u"));
    }
    assert_eq!(Unit::Foot.micrometres() / Unit::Inch.micrometres(), 12.0);
}
