fn main() -> std::process::ExitCode {
    warcouncil::main()
}
