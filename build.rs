//! `sqlx::migrate!` embeds the migrations, but cannot tell cargo when one is added.

fn main() {
    println!("cargo:rerun-if-changed=migrations");
}
