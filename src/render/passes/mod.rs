//! The passes of a frame, in their order: the shadow map, the scene, its refinement, the picture and the hover.
//!
//! Each has a `Key` that lists all that it depends on, and draws again only when that has changed.

mod hover;
mod inputs;
mod outline;
mod picture;
mod refine;
mod scene;
mod shadow;

pub(super) use hover::HoverPass;
pub(super) use inputs::Content;
pub(super) use picture::PicturePass;
pub(super) use refine::RefinePass;
pub(super) use scene::ScenePass;
pub(super) use shadow::ShadowPass;
