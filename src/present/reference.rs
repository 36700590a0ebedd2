//! The rules as one campaign has them, for `/rules` and `warcouncil rules`.

use std::collections::BTreeMap;

use super::campaign::games::reference as games_reference;
use super::campaign::teams;
use super::own::manual;
use super::text::{bullets, list, number, stack};
use super::{house, settlement_name};
use crate::engine::club::{FINALE, RAID};
use crate::engine::games::TeamScore;
use crate::engine::points::Figure;
use crate::engine::rulebook::{Fog, Rules, Table};

pub struct Page {
    pub title: String,
    /// Another name that finds it.
    pub alias: Option<String>,
    pub text: String,
}

/// Fills in `{500}` and `{siege.garrison}`, scaled to the campaign, `{#castles.turns}` as it is set, and `{score}`.
/// A sentence about a setting that house rules have removed is left out. Anything else in braces stays as it is.
pub fn expand(rules: &Rules, text: &str) -> String {
    let settings = std::cell::LazyCell::new(|| serde_json::to_value(&rules.book.mechanics).unwrap_or_default());
    let figure = |key: &str| {
        let setting = |key: &str| settings.pointer(&format!("/{}", key.replace('.', "/")));
        if key == "score" {
            return Some(best_score(rules));
        } else if let Some(raw) = key.strip_prefix('#') {
            let word = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            return setting(raw)
                .map(|it| it.as_array().map_or_else(|| word(it), |all| list(all.iter().map(word), "or")));
        }
        let stated = key.parse().ok().or_else(|| setting(key)?.as_u64()?.try_into().ok());
        stated.map(|stated| number(rules.points(Figure(stated))))
    };
    let sentence = |text: &str| {
        let mut pieces = text.split('{');
        let mut expanded = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            match piece.split_once('}') {
                Some((key, rest)) if let Some(figure) = figure(key) => expanded.extend([figure.as_str(), rest]),
                Some((key, _)) if key.contains('.') && !key.contains(' ') => return None,
                _ => expanded.extend(["{", piece]),
            }
        }
        Some(expanded)
    };
    let line = |line: &str| {
        let (bullet, words) = line.strip_prefix("- ").map_or(("", line), |words| ("- ", words));
        let kept: String = words.split_inclusive(". ").filter_map(&sentence).collect();
        (words.is_empty() || !kept.is_empty()).then(|| format!("{bullet}{}", kept.trim_end()))
    };
    text.split('\n').filter_map(line).collect::<Vec<_>>().join("\n")
}

/// What wins at the last turn: "the most territories", or "the highest score (10 for each fortress)".
fn best_score(rules: &Rules) -> String {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (&kind, &worth) in rules.book.score.iter().flat_map(|score| &score.settlements).filter(|(_, it)| **it > 0) {
        kinds.entry(worth).or_default().push(settlement_name(kind));
    }
    let worths = kinds.into_iter().map(|(worth, kinds)| format!("{worth} for each {}", list(kinds, "or")));
    let (mut worths, games): (Vec<_>, _) = (worths.collect(), for_games(rules));
    let name = match rules.book.settlement_score() {
        None if let Some(total) = manual::total(rules) => {
            worths.push(total);
            String::new()
        }
        None if games.is_empty() => return "the most territories".into(),
        None => {
            worths.push("1 for each territory".into());
            String::new()
        }
        Some(_) => format!("{} ", rules.book.score_name()),
    };
    format!("the highest {name}score ({})", [worths, games].concat().join("; "))
}

/// What games on the table add to a score.
fn for_games(rules: &Rules) -> Vec<String> {
    let (club, scores) = (&rules.club, rules.club.scores);
    let parts = [
        (scores.played, "for each game that you play on the table"),
        (scores.won, "more for each that you win"),
        (if club.finale { scores.finale } else { 0 }, "more for winning the finale"),
    ];
    parts.into_iter().filter(|part| club.league && part.0 > 0).map(|(worth, what)| format!("{worth} {what}")).collect()
}

/// What keeps a club's season a contest, as far as this campaign has it.
fn league(rules: &Rules) -> Vec<String> {
    let club = &rules.club;
    let (extra, cap) = (club.underdog, club.lead_cap);
    let lines = [
        (
            club.league,
            format!("The standings go by {}. A battle that dice settle is nobody's game.", best_score(rules)),
        ),
        (extra > 0, format!("The last two in the standings add {extra}% of a new army to their next game.")),
        (
            cap > 0 && !rules.hides_totals(),
            format!("No army takes the table more than {cap}% larger than its opponent."),
        ),
        (club.second_chance, "A realm that falls starts again elsewhere, and is safe for a turn.".into()),
        (club.finale, "The last turn is the finale: one game for everyone.".into()),
    ];
    lines.into_iter().filter(|line| line.0).map(|line| line.1).collect()
}

pub fn rows(rules: &Rules, table: &Table) -> Vec<String> {
    let span = |min, max| if min == max { format!("{min}") } else { format!("{min}-{max}") };
    table.rows.iter().map(|row| format!("{}: {}", span(row.min, row.max), house::row(rules, table.when, row))).collect()
}

fn table(rules: &Rules, name: &str) -> String {
    let table = &rules.book.tables[name];
    format!("**{name}** ({}{})\n{}", table.dice, house::moment(table.when), bullets(rows(rules, table)))
}

/// What the rulebook is, and what this campaign has chosen.
pub fn overview(rules: &Rules) -> String {
    let book = &rules.book;
    let length = rules.last_turn.map(|turns| format!(" The last turn is {turns}.")).unwrap_or_default();
    let is_scored = book.score.is_some() || rules.club.league;
    let score = if is_scored { format!(" At a last turn, {} wins.", best_score(rules)) } else { String::new() };
    let fog = match rules.fog {
        Fog::Open => "Everyone sees the whole map.",
        Fog::Scouted => "Everyone knows who owns what, but you see only the forces near your own land and troops.",
        Fog::Blind => "You see only what is near your own land and troops.",
    };
    let size = match rules.mechanics.unit() {
        Some(unit) => format!("Armies are counted by the {unit}."),
        None if !rules.has_forces() => format!("Games are of {} points.", number(rules.banner_points)),
        None => format!("A new army has {} points.", number(rules.banner_points)),
    };
    let option = |(name, about): (&String, &String)| {
        let about = expand(rules, about);
        format!("Option `{name}` is **{}**. {about}", if rules.mechanics.has(name) { "on" } else { "off" })
    };
    stack([
        format!("## The {} rules", book.name),
        book.about.clone(),
        format!("{size} The fog is `{}`. {fog}{length}{score}", rules.fog.id()),
        bullets(book.options.iter().map(option)),
        format!("-# {}", book.credit),
    ])
}

/// The topics whose mechanics are in play, the orders, and the scenarios.
pub fn pages(rules: &Rules) -> Vec<Page> {
    let book = &rules.book;
    let page = |title: &str, alias: Option<&String>, body: String| Page {
        title: title.into(),
        alias: alias.cloned(),
        text: format!("## {title}\n{body}"),
    };
    let in_play =
        book.topics.iter().filter(|topic| topic.mechanic.as_ref().is_none_or(|name| rules.mechanics.has(name)));
    let topics = in_play.map(|topic| {
        let tables = topic.tables.iter().map(|name| table(rules, name));
        page(&topic.title, topic.mechanic.as_ref(), stack(std::iter::once(expand(rules, &topic.text)).chain(tables)))
    });
    let verbs = rules.verbs();
    let orders = book.orders.iter().filter(|(verb, _)| verbs.contains(verb));
    let decrees = rules.decree_verbs().into_iter().filter_map(|verb| Some((verb, book.decrees.get(verb)?)));
    let orders = orders.map(|(verb, about)| (verb.id(), about)).chain(decrees);
    let orders = bullets(orders.map(|(verb, about)| format!("`{verb}`: {}", expand(rules, about))));
    let is_played = |id: &str| (id != RAID || rules.club.raids) && (id != FINALE || rules.club.finale);
    let scenarios = book
        .scenarios
        .iter()
        .filter(|(id, _)| is_played(id))
        .map(|(id, it)| page(&it.title, Some(id), expand(rules, &it.text)));
    let league =
        Some(league(rules)).filter(|lines| !lines.is_empty()).map(|lines| page("League", None, bullets(lines)));
    let own = manual::pages(rules).into_iter().map(|(title, text)| page(title, None, text));
    let mut pages: Vec<_> = topics.chain(own).chain(league).chain(scenarios).collect();
    if rules.has_orders() {
        let orders = stack([orders].into_iter().chain(manual::actions(rules)));
        pages.insert(pages.len().min(1), page("Orders", None, orders));
    }
    let scaled = rules.club.team_score == TeamScore::Scaled;
    let teams = (!rules.teams.is_empty()).then(|| ("Teams", teams::reference(&rules.teams, scaled)));
    let games = if rules.club.side_games.are_on() { "Side games" } else { "Games and scores" };
    for (title, body) in teams
        .into_iter()
        .chain([(games, games_reference::page(rules)), ("Places", super::maps::gazetteer(rules))])
        .filter(|it| !it.1.is_empty())
    {
        // A rulebook's own page of that name comes first, and this follows it.
        match pages.iter_mut().find(|page| page.title == title) {
            Some(own) => own.text = stack([own.text.clone(), body]),
            None => pages.push(page(title, None, body)),
        }
    }
    pages
}

/// A page for each table, under the name that `/roll` takes.
pub fn tables(rules: &Rules) -> impl Iterator<Item = Page> {
    rules.book.tables.keys().map(|name| Page { title: name.clone(), alias: None, text: table(rules, name) })
}
