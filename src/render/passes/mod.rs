//! The passes of a frame, in their order: the shadow map, the scene, the post-process, the refinement, the picture, the
//! hover, and what the shaders inspect.
//!
//! Each has a `Key` that lists all that it depends on, and draws again only when that has changed.

mod hover;
mod inputs;
mod inspect;
mod objects;
mod outline;
mod picture;
mod post;
mod refine;
mod scene;
mod shadow;

pub(super) use hover::HoverPass;
pub(super) use inputs::Content;
pub(super) use inspect::InspectPass;
pub(super) use picture::PicturePass;
pub(super) use post::PostPass;
pub(super) use refine::RefinePass;
pub(super) use scene::ScenePass;
pub(super) use shadow::{ShadowPass, shadow_group};
