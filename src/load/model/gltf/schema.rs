//! The parts of glTF 2.0's JSON that bear on geometry, motion, cameras, materials and properties.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer, de::DeserializeOwned};

/// A primitive's modes.
pub(super) const POINTS: u32 = 0;
pub(super) const LINES: u32 = 1;
pub(super) const LINE_LOOP: u32 = 2;
pub(super) const LINE_STRIP: u32 = 3;
pub(super) const TRIANGLES: u32 = 4;
pub(super) const TRIANGLE_STRIP: u32 = 5;
pub(super) const TRIANGLE_FAN: u32 = 6;

/// Declares structs whose keys are camelCase and all optional.
macro_rules! schema {
    ($($(#[$outer:meta])* $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$outer])*
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$attribute])* pub $field: $type),* }
    )*};
}

pub(super) type Attributes = HashMap<String, usize>;

/// JSON that is kept as text, so that a fault in it can be passed over.
pub(super) type Unparsed = Option<Box<serde_json::value::RawValue>>;

/// A value that bears only on the look. If it is malformed it counts as absent, and the file still opens.
pub(super) struct Lenient<T>(pub Option<T>);

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(serde_json::from_value(serde_json::Value::deserialize(deserializer)?).ok()))
    }
}

schema! {
    Document {
        asset: Option<Asset>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Lenient<Vec<Lenient<Camera>>>,
        // It is read apart, since a fault in it is only a warning.
        animations: serde_json::Value,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        extensions: DocumentExtensions,
        extras: Unparsed,
    }
    DocumentExtensions { #[serde(rename = "CESIUM_RTC")] relative_to_center: RelativeToCenter }
    RelativeToCenter { center: [f64; 3] }
    Versioned { asset: Option<Asset> }
    Asset {
        version: serde_json::Value,
        min_version: serde_json::Value,
        generator: Unparsed,
        copyright: Unparsed,
        extras: Unparsed,
    }
    Scene { nodes: Vec<usize> }
    Node {
        name: String,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Lenient<usize>,
        weights: Option<Vec<f64>>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
        extras: Unparsed,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
    }
    Instancing { attributes: Attributes }
    Camera { name: String, perspective: Option<Perspective>, orthographic: Option<Orthographic> }
    Perspective { yfov: f64 }
    Orthographic { ymag: f64 }
    Visibility { visible: Option<bool> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String }
    AnimationSampler { input: usize, output: usize, interpolation: Option<String> }
    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f64>, extras: Unparsed }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: usize, attributes: Attributes }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] shape: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    BufferView { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression")] meshopt: Option<Meshopt>,
        #[serde(rename = "KHR_meshopt_compression")] khronos_meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    Buffer { uri: Option<String>, byte_length: usize }
    Material {
        name: String,
        pbr_metallic_roughness: BaseColor,
        double_sided: bool,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        normal_texture: Lenient<TextureInfo>,
        occlusion_texture: Lenient<TextureInfo>,
        emissive_texture: Lenient<TextureInfo>,
        emissive_factor: Lenient<[f32; 3]>,
        extensions: MaterialExtensions,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular_glossiness: Option<BaseColor>,
        #[serde(rename = "KHR_materials_unlit")] unlit: Lenient<serde_json::Value>,
        #[serde(rename = "KHR_materials_emissive_strength")] emission: Lenient<Emission>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Lenient<Transmission>,
    }
    Emission { emissive_strength: Option<f32> }
    Transmission { transmission_factor: f32, transmission_texture: Option<TextureInfo> }
    BaseColor {
        #[serde(alias = "diffuseFactor")] base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<TextureInfo>,
        metallic_factor: Lenient<f32>,
        roughness_factor: Lenient<f32>,
        metallic_roughness_texture: Lenient<TextureInfo>,
        glossiness_factor: Lenient<f32>,
    }
    TextureInfo { index: usize, tex_coord: usize, scale: Lenient<f32>, strength: Lenient<f32>, extensions: TextureInfoExtensions }
    TextureInfoExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f64; 2], rotation: f64, scale: Option<[f64; 2]>, tex_coord: Option<usize> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: TextureSource,
        #[serde(rename = "KHR_texture_basisu")] basis: TextureSource,
    }
    TextureSource { source: Option<usize> }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    #[derive(Clone, PartialEq, Eq, Hash)]
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

/// The item that an index refers to.
pub(super) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("{what} {index} is out of range; the file has {}", items.len()))
}
