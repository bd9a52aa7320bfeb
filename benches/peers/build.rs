fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    if let Ok(folder) = std::env::var("EMBREE_DIR") {
        println!("cargo::rustc-link-search={folder}/lib");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}/lib");
    }
}
