// Instances stay on the GPU while the camera moves, placed about the middle of a cell of objects. A vertex stage must
// first take its instance from there to the view. If one does not, raypick does it on the CPU in every frame.
#include "object.wgsl"

// Its columns are the rows of the transform.
@group(3) @binding(0) var<uniform> view_from_cell: mat3x4f;

fn from_cell_to_view(stored: Instance) -> Instance {
    let rows = mat4x4f(stored.x, stored.y, stored.z, vec4f(0.0, 0.0, 0.0, 1.0)) * view_from_cell;
    var instance = stored;
    instance.x = rows[0];
    instance.y = rows[1];
    instance.z = rows[2];
    return instance;
}
