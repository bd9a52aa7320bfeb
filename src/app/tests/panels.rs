//! What the panels show, how they are laid out, and what is remembered of that.

use glam::DVec3;
use serde_json::json;

use super::*;
