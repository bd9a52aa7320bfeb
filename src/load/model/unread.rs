//! Formats that are known and not read, each with a way to convert it.

pub(super) struct Unread {
    name: &'static str,
    /// A file starts with one of these.
    signatures: &'static [&'static str],
    way: &'static str,
}

const THROUGH_BLENDER: &str = "import it into Blender, and export glTF";

pub(super) const USD: Unread = Unread { name: "USD", signatures: &["PXR-USDC", "#usda"], way: THROUGH_BLENDER };
pub(super) const GLTF_1: Unread =
    Unread { name: "glTF 1", signatures: &[], way: "convert it to glTF 2 with `gltf-pipeline -i OLD -o new.glb`" };
const OTHERS: [Unread; 3] = [
    Unread {
        name: "FBX",
        signatures: &["Kaydara FBX Binary", "; FBX"],
        way: "convert it with `assimp export OLD.fbx new.glb`",
    },
    Unread { name: "STEP", signatures: &["ISO-10303-21"], way: "open it in FreeCAD, and export glTF or 3MF" },
    Unread { name: "E57", signatures: &["ASTM-E57"], way: "open it in CloudCompare, and save it as LAZ" },
];

impl Unread {
    /// The format of a file that starts with this text, if it is one of these.
    pub fn of(start: &str) -> Option<&'static Self> {
        let is_its = |format: &&Self| format.signatures.iter().any(|it| start.trim_start().starts_with(it));
        OTHERS.iter().chain([&USD]).find(is_its)
    }

    pub fn refusal(&self) -> String {
        format!("it is {}, which is not supported; {}", self.name, self.way)
    }
}
