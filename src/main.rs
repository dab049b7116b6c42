//! The `tabletop` program.

fn main() -> std::process::ExitCode {
    tabletop::builtin::cli().run()
}
