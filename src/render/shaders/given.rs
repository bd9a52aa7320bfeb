//! Checks that an entry point gives every input that the code under it asks for. `fragment_state.wgsl` holds them, and
//! one that is never written would read as zero, in silence.

use naga::valid::{FunctionInfo, GlobalUse};

use super::{
    error::ShaderError,
    parsed::{Parsed, is_input},
    source::Sources,
};

/// All that an entry point notes has a name that starts so.
const PREFIX: &str = "raypick_";
/// The files whose entry points call `shade`, and that whose entry points call `ring`.
const CALLERS: [&[&str]; 2] = [&["mesh.wgsl", "sphere.wgsl", "floor.wgsl", "points_and_lines.wgsl"], &["outline.wgsl"]];

pub(super) fn check(sources: &Sources, parsed: &Parsed, entry: &FunctionInfo) -> Result<(), ShaderError> {
    let module = &parsed.module;
    for (variable, global) in module.global_variables.iter() {
        let is_noted = global.binding.is_none() && global.name.as_ref().is_some_and(|name| name.starts_with(PREFIX));
        if !is_noted || entry[variable] != GlobalUse::READ {
            continue;
        }
        let readers = module.functions.iter().filter(|&(function, _)| !parsed.info[function][variable].is_empty());
        let names = readers.filter_map(|(_, function)| function.name.as_deref()).filter(|name| is_input(sources, name));
        let name = names.into_iter().find(|name| !parsed.source.calls_of(name).is_empty()).unwrap_or_default();
        return Err(parsed.source.error(parsed.source.calls_of(name), &why_not_given(sources, parsed.roots[0], name)));
    }
    Ok(())
}

fn why_not_given(sources: &Sources, file: &str, function: &str) -> String {
    let callers = CALLERS.into_iter().find(|files| files.contains(&file)).unwrap_or_default();
    let older = Vec::from_iter(callers.iter().copied().filter(|name| sources.is_older(name, PREFIX)));
    if older.contains(&file) {
        sources.advice_for_older(&older, &format!("`{function}()`"))
    } else {
        format!("`{function}()` has no value where {file} reaches this call; inputs.wgsl says where it has")
    }
}
