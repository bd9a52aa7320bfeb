# shellcheck shell=bash
# What the scripts share.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}

# With no such folder, Mesa prints an error while it looks for a Wayland display.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$target}

# A linker, Vulkan with Mesa's drivers, and what winit loads to open a window, beside the packages named.
need() {
    "$root/scripts/packages" gcc libc6-dev libvulkan1 mesa-vulkan-drivers \
        libx11-6 libx11-xcb1 libxcursor1 libxi6 libxrandr2 libxkbcommon-x11-0 libwayland-client0 "$@"
}

# Builds the program, and leaves its path in $RAYPICK.
build() {
    cargo build --release --locked --manifest-path "$root/Cargo.toml" >&2
    export RAYPICK=$target/release/raypick
}

# use_python NAME PACKAGE...: enters a Python environment of that name in the target folder, which has those packages.
use_python() {
    local folder=$target/python-$1
    shift
    "$root/scripts/packages" python3-venv
    [[ -x $folder/bin/pip ]] || python3 -m venv "$folder"
    export PATH=$folder/bin:$PATH
    pip install --quiet --disable-pip-version-check "$@"
}
