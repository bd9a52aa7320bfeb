fn main() -> std::process::ExitCode {
    raypick::main()
}
