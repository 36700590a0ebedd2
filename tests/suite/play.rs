//! Every flow, as a transcript through the real bot.

use warcouncil::internals::practice;

pub async fn play(text: &str) -> String {
    let mut shown = Vec::new();
    let outcome = practice::play(text, None, &mut shown).await;
    let shown = String::from_utf8(shown).unwrap();
    let lines: Vec<_> = shown.lines().collect();
    outcome.unwrap_or_else(|failure| panic!("{}\n{failure}", lines[lines.len().saturating_sub(60)..].join("\n")));
    shown
}
