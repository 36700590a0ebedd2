//! A club's own rules in words: what they did, what they ask, and what they put into a brief.

pub mod aloud;
pub mod manual;
pub mod orders;
mod status;

use super::text::{bullets, capitalise, count, escape, list, number, stack};
use super::{Voice, reference, settlement_name};
use crate::engine::battle::{Effect, Stake, Verdict};
use crate::engine::decisions::{Choice, Word};
use crate::engine::ids::{RealmId, TerritoryId};
use crate::engine::mechanics::own::forecast::{self, Foreseen};
use crate::engine::mechanics::own::{
    self, Change, Counted, DEEPEST_CHAIN, Excess, Holder, OwnEffect, OwnFact, OwnQuestion, Piece, Thing, Value, Why,
};
use crate::engine::view::{BattleView, Brief};

/// The name of a counter, a place or an action, as players read it.
pub fn label(name: &str) -> String {
    escape(&name.replace(['-', '_'], " "))
}

pub fn title(name: &str) -> String {
    capitalise(&label(name))
}

/// "+50", "−1,000".
fn signed_number(figure: i64) -> String {
    format!("{}{}", if figure < 0 { '−' } else { '+' }, number(figure.unsigned_abs()))
}

fn figure(figure: i64) -> String {
    signed_number(figure).trim_start_matches('+').into()
}

/// "2 actions", "1 action". A club names a counter in the plural, if at all.
pub(super) fn amount(how_many: i64, unit: &str) -> String {
    let stem = |ending: &str| unit.strip_suffix(ending);
    let one = match stem("es").filter(|stem| ["ch", "sh", "x", "ss"].iter().any(|end| stem.ends_with(end))) {
        Some(stem) => stem.into(),
        None if let Some(stem) = stem("ies") => format!("{stem}y"),
        None => stem("s").filter(|stem| !stem.ends_with(['s', 'u', 'i'])).unwrap_or(unit).into(),
    };
    format!("{} {}", figure(how_many), if how_many.abs() == 1 { &one } else { unit })
}

fn signed_amount(by: i64, unit: &str) -> String {
    format!("{}{}", if by < 0 { "" } else { "+" }, amount(by, unit))
}

/// " for 2 factories (rolled 7)".
pub(super) fn reasons(why: &[Why]) -> String {
    let counted = |why: &Why| match why {
        Why::Count(what, how_many) => Some(count(
            *how_many as usize,
            &match what {
                Counted::Territories => "territory".into(),
                Counted::Forces => "force".into(),
                Counted::Place(name) => label(name),
                Counted::Settlement(kind) => settlement_name(*kind).into(),
            },
        )),
        Why::Dice { .. } => None,
    };
    let rolled =
        |why: &Why| if let Why::Dice { dice, total } = why { Some(format!("{total} on {dice}")) } else { None };
    let (counted, rolled) = (list(why.iter().filter_map(counted), "and"), list(why.iter().filter_map(rolled), "and"));
    let counted = if counted.is_empty() { counted } else { format!(", for {counted}") };
    if rolled.is_empty() { counted } else { format!("{counted} (rolled {rolled})") }
}

fn sentence(text: String) -> String {
    if text.trim_end_matches('”').ends_with(['.', '!', '?']) { text } else { format!("{text}.") }
}

impl Voice<'_> {
    pub(super) fn thing(&self, thing: Thing) -> String {
        match thing {
            Thing::Realm(realm) => self.realm(realm),
            Thing::Team(team) => self.rules.teams.get(team.index()).map(|name| escape(name)).unwrap_or_default(),
            Thing::Territory(at) => self.place(at),
            Thing::Force(force) if self.is_reader(force.realm) => self.force(force),
            Thing::Force(force) => format!("{} {}", self.whose(force.realm), force.kind.id()),
            Thing::Campaign => "the campaign".into(),
        }
    }

    fn value(&self, value: &Value) -> String {
        match value {
            Value::Nothing => "nobody".into(),
            Value::Number(it) => figure(*it),
            Value::Text(text) => escape(text),
            Value::Thing(thing) => self.thing(*thing),
            Value::List(items) if items.is_empty() => "none".into(),
            Value::List(items) => list(items.iter().map(|it| self.value(it)), "and"),
        }
    }

    fn pieces(&self, text: &[Piece]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Value(value) => self.value(value),
            Piece::Row(table, total) => self.own_row(table, *total),
            Piece::Hidden => "?".into(),
        };
        text.iter().map(piece).collect()
    }

    fn own_row(&self, table: &str, total: i64) -> String {
        self.rules
            .book
            .tables
            .get(table)
            .map_or_else(|| figure(total), |it| reference::expand(self.rules, &it.row(total).text))
    }

    /// " at Oakhurst", " for Bluewater", or nothing for the reader's own.
    fn holder(&self, holder: Holder) -> String {
        let of = |thing| match thing {
            Thing::Campaign => String::new(),
            Thing::Realm(realm) if self.is_reader(realm) => String::new(),
            Thing::Territory(at) => format!(" at {}", self.place(at)),
            _ => format!(" for {}", self.thing(thing)),
        };
        format!("{}{}", holder.per.map(of).unwrap_or_default(), of(holder.of))
    }

    /// `is_done` is false for what would happen.
    fn change(&self, change: &Change, is_done: bool) -> String {
        let tense = |done: &'static str, would: &'static str| if is_done { done } else { would };
        let who = |realm, verb: &str| {
            if self.is_reader(realm) { format!("you {verb}") } else { format!("{} {verb}s", self.realm(realm)) }
        };
        let site = |at, name: String, built| match built {
            true => format!("{} {} {}", self.place(at), tense("now has", "gains"), aloud::with_article(&name)),
            false => format!("{} {} its {name}", self.place(at), tense("lost", "loses")),
        };
        match *change {
            Change::Counter { ref name, holder, by, now } => {
                match self.rules.own.counter(name).and_then(|it| it.table.as_ref()) {
                    Some(table) => format!("{}{}: {}", label(name), self.holder(holder), self.own_row(table, now)),
                    None if is_done && now != by => {
                        format!("{}{} (now {})", signed_amount(by, &label(name)), self.holder(holder), figure(now))
                    }
                    None => format!("{}{}", signed_amount(by, &label(name)), self.holder(holder)),
                }
            }
            Change::Gold { realm, by, now } => {
                let unit = super::mechanics::money_name(self.rules.currency(), by.unsigned_abs() as u32);
                let now = if is_done && now != by { format!(" (now {})", figure(now)) } else { String::new() };
                format!("{} {unit}{}{now}", signed_number(by), self.holder(realm.into()))
            }
            Change::Points { realm, by } => format!("{} points in {} next game", signed_number(by), self.whose(realm)),
            Change::Troops { force, by } => format!("{} points for {}", signed_number(by), self.thing(force.into())),
            Change::Owner { at, to: Some(realm) } => format!("{} {}", who(realm, "take"), self.place(at)),
            Change::Owner { at, to: None } => format!("nobody holds {}{}", self.place(at), tense(" now", "")),
            Change::Place { at, ref name, built } => site(at, label(name), built),
            Change::Settlement { at, kind, built } => site(at, settlement_name(kind).into(), built),
            Change::Raise { realm, at, .. } => format!("{} a force at {}", who(realm, "raise"), self.place(at)),
            Change::Move { force, to } => {
                format!("{} {} to {}", self.thing(force.into()), tense("went", "goes"), self.place(to))
            }
            Change::Retreat(force) => format!("{} retreats", self.thing(force.into())),
            Change::Destroy(force) => {
                format!("**{} {}**", self.thing(force.into()), tense("is no more", "is destroyed"))
            }
            Change::EndAlliance(realms) => format!("the alliance of {} ends", self.realms(realms)),
            Change::Stop => "the force stays where it is".into(),
            Change::Settle(Some(winner)) => format!("the battle goes to {} without a game", self.realm(winner)),
            Change::Settle(None) => "the battle is drawn without a game".into(),
            Change::Win(realm) => format!("**{} the campaign**", who(realm, "win")),
            Change::Eliminate(realm) => format!("**{} falls**", self.realm(realm)),
            Change::Say { ref text, .. } => self.pieces(text),
            Change::Note { ref text, .. } => format!("“{}” for the next brief", self.pieces(text)),
            Change::Game { against, .. } => {
                format!("a game against {}", self.realm(against.unwrap_or(RealmId::NEUTRAL)))
            }
            Change::Roll(ref table) => format!("a roll on `{table}`"),
        }
    }

    fn changes(&self, changes: &[Change], is_done: bool) -> String {
        let all: Vec<_> = changes.iter().map(|change| self.change(change, is_done)).collect();
        let mut text = String::new();
        for (index, part) in all.iter().enumerate() {
            let parting = if index == 0 {
                ""
            } else if text.ends_with(['.', '!', '?']) {
                " "
            } else {
                "; "
            };
            text.extend([parting, part]);
        }
        text
    }

    pub(super) fn own_fact(&self, fact: &OwnFact) -> String {
        match fact {
            OwnFact::Ruled { rule, why, changes, failed } => {
                let outcome = match changes[..] {
                    [] if *failed => "the roll went against you".into(),
                    [] => "the roll went your way".into(),
                    _ => self.changes(changes, true),
                };
                let (outcome, reasons) = (outcome.as_str(), reasons(why));
                let outcome = if reasons.is_empty() { outcome } else { outcome.trim_end_matches('.') };
                sentence(format!("**{}:** {outcome}{reasons}", title(rule)))
            }
            OwnFact::PickGone { rule } => {
                format!("{}: others came first, and your pick was no longer open.", title(rule))
            }
            OwnFact::RanAway { rule, cause } => {
                let why = match cause {
                    Excess::Work => "it took too much working out. Have it go through shorter lists".into(),
                    Excess::Chain => format!(
                        "rules set each other off more than {DEEPEST_CHAIN} times in a row. Give it an `if` that ends that"
                    ),
                    Excess::Questions => "it asked one realm too many questions. Have it ask less often".into(),
                };
                format!(
                    "⚠️ Organiser: **{}** was stopped for this turn, as {why}, and upload the rules again with `/gm rules`.",
                    title(rule)
                )
            }
            OwnFact::Honoured { award, realms, figure: best } => {
                format!("🏅 **{}:** {}, with {}.", title(award), self.realms(realms.iter().copied()), figure(*best))
            }
            OwnFact::Edited { name, holder, now } => {
                match (self.rules.own.counter(name).is_some_and(|it| it.is_place), now) {
                    (true, Some(0)) => format!("The organiser removed the {}{}.", label(name), self.holder(*holder)),
                    (true, Some(_)) => {
                        format!("The organiser put {}{}.", aloud::with_article(&label(name)), self.holder(*holder))
                    }
                    (_, Some(now)) => {
                        format!("The organiser set {}{} to {}.", label(name), self.holder(*holder), figure(*now))
                    }
                    (_, None) => format!("The organiser changed someone's {}.", label(name)),
                }
            }
        }
    }

    /// A line of a brief, or nothing.
    pub(super) fn own_effect(&self, effect: &OwnEffect) -> String {
        match effect {
            OwnEffect::Stakes(all) if all.len() > 1 => {
                format!("At stake: {}.", list(all.iter().map(|&at| self.place(at)), "and"))
            }
            OwnEffect::Stakes(_) | OwnEffect::Settled { .. } => String::new(),
            OwnEffect::Place(name) => {
                let about = self.rules.own.counter(name).and_then(|place| place.about.as_ref());
                about.map(|about| format!("📍 **{}.** {about}", title(name))).unwrap_or_default()
            }
            OwnEffect::Points { rule, by, why } => {
                format!("{}: {} points{}.", title(rule), signed_number(*by), reasons(why))
            }
            OwnEffect::Note(text) => format!("📜 {}", self.pieces(text)),
        }
    }

    fn foreseen(&self, all: &[Foreseen]) -> Vec<String> {
        let is_shown = |change: &&Change| match change {
            Change::Counter { name, .. } => self.rules.own.counter(name).is_some_and(|it| it.shown),
            _ => !matches!(change, Change::Say { .. }),
        };
        let line = |it: &Foreseen| {
            let changes: Vec<_> = it.changes.iter().filter(is_shown).cloned().collect();
            match (it.is_unsure, &it.rule.body.about) {
                (true, Some(about)) => {
                    format!("**{}** applies. {}", title(&it.rule.body.name), about.trim_end_matches('.'))
                }
                (true, None) => format!("**{}** applies", title(&it.rule.body.name)),
                (false, _) => self.changes(&changes, false),
            }
        };
        all.iter().map(line).filter(|line| !line.is_empty()).collect()
    }

    /// What a club's rules would make of a result, for the reader's side. It is empty if they would do nothing.
    fn own_stakes(&self, battle: &BattleView, verdict: Verdict) -> String {
        let Some(brief) = battle.brief.as_ref().filter(|brief| !brief.guest) else { return String::new() };
        let won = verdict.winner().map(|winner| winner == brief.side);
        let mut all = forecast::of_result(self.rules, self.view, battle, brief.side, won);
        // Of what the rules do for the other side, only what it would take matters here, or might after a defeat.
        let rival = battle.sides.iter().copied().find(|&side| side != brief.side);
        for mut theirs in rival
            .map(|it| forecast::of_result(self.rules, self.view, battle, it, won.map(|won| !won)))
            .unwrap_or_default()
        {
            theirs.changes.retain(|change| matches!(change, Change::Owner { .. } | Change::Win(_)));
            theirs.changes.retain(|change| all.iter().all(|ours| !ours.changes.contains(change)));
            let is_new = all.iter().all(|ours| ours.rule.body.name != theirs.rule.body.name);
            let is_told = theirs.rule.body.about.is_some() && won == Some(false) && is_new;
            all.extend((!theirs.is_unsure || is_told).then_some(theirs));
        }
        self.foreseen(&all).join("; ")
    }

    /// The same as a whole clause, for a battle that such rules set.
    pub fn own_consequence(&self, battle: &BattleView, verdict: Verdict) -> String {
        let stakes = battle.brief.iter().flat_map(|brief| own::stakes_of(brief.stake, battle.at, &brief.effects));
        let held = list(stakes.filter(|&at| self.view.own_land(at)).map(|at| self.place(at)), "and");
        sentence(match self.own_stakes(battle, verdict) {
            nothing if nothing.is_empty() && !held.is_empty() => format!("you keep {held}"),
            nothing if nothing.is_empty() => "nothing changes on the map".into(),
            stakes => stakes,
        })
    }

    /// The same as a further sentence, for a battle that a mechanic set.
    pub(super) fn own_extras(&self, battle: &BattleView, verdict: Verdict) -> String {
        let is_ours = battle.brief.as_ref().is_none_or(|brief| matches!(brief.stake, Stake::Game | Stake::Duel));
        match if is_ours { String::new() } else { self.own_stakes(battle, verdict) } {
            none if none.is_empty() => none,
            stakes => format!(" {}", sentence(capitalise(&stakes))),
        }
    }

    /// What a club's rules put into a battle, for a short brief.
    pub(super) fn own_lines(&self, battle: &BattleView, brief: &Brief) -> String {
        let own = |effects: &[Effect]| {
            let lines =
                effects.iter().filter_map(|it| if let Effect::Own(it) = it { Some(self.own_effect(it)) } else { None });
            lines.collect::<Vec<_>>()
        };
        let of_side = |(&side, (_, effects)): (&RealmId, &(_, Vec<Effect>))| {
            let name = if side == brief.side { "Your side".into() } else { self.realm(side) };
            Some(own(effects)).filter(|lines| !lines.is_empty()).map(|lines| format!("{name}: {}", lines.join(" ")))
        };
        stack([stack(own(&brief.effects)), bullets(battle.sides.iter().zip(&brief.armies).filter_map(of_side))])
    }

    /// What a club's rules lay on a challenge, for its card. `sides` has the challenger first.
    pub fn own_terms(&self, sides: [Option<RealmId>; 2], place: Option<TerritoryId>) -> Vec<String> {
        let places = place.into_iter().flat_map(|at| own::places_at(self.rules, self.view, at));
        let mut lines: Vec<_> = places.map(|it| self.own_effect(&OwnEffect::Place(it.name.clone()))).collect();
        for side in [None, Some(0), Some(1)] {
            for it in
                forecast::of_challenge(self.rules, self.view, sides, side, place).into_iter().filter(|it| !it.is_unsure)
            {
                lines.extend(it.changes.iter().filter_map(|change| match change {
                    Change::Note { to, text } => Some(format!(
                        "📜 {}{}",
                        to.map(|to| format!("{}: ", self.realm(to))).unwrap_or_default(),
                        self.pieces(text)
                    )),
                    Change::Points { realm, by } => {
                        let rule = title(&it.rule.body.name);
                        Some(format!(
                            "{rule}: {} points for {}{}.",
                            signed_number(*by),
                            self.realm(*realm),
                            reasons(&it.why)
                        ))
                    }
                    _ => None,
                }));
            }
        }
        lines.retain(|line| !line.is_empty());
        lines
    }

    pub(super) fn own_question(&self, question: &OwnQuestion) -> String {
        let rule = self.rules.own.rule(&question.rule);
        let text = question.text.as_ref().map(|text| self.pieces(text)).or_else(|| rule?.body.about.clone());
        let text = text.or_else(|| {
            Some(format!("Pick one. Then {}.", aloud::Aloud { rules: self.rules }.statements(&rule?.body.effects)))
        });
        let again = if question.again { "Your first pick has gone to someone who came before you. " } else { "" };
        format!("**{}.** {again}{}", title(&question.rule), text.unwrap_or_default())
    }

    pub(super) fn own_choice(&self, choice: &Choice) -> Option<(String, String)> {
        Some(match choice {
            Choice::Named(text) => (escape(text), String::new()),
            Choice::Territory(at) => (self.place(*at), self.about_territory(*at)),
            Choice::Word(Word::None) => ("None".into(), String::new()),
            _ => return None,
        })
    }
}
