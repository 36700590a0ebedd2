//! Orders as people type them: `FORCE VERB [TERRITORY] [PLAN]`.

use super::decisions::Word;
use super::ids::{ForceId, ForceKind, RealmId, TerritoryId};
use super::names::{self, Miss, fold};
use super::offers;
use super::orders::{Decree, Instruction, Order, Verb};
use super::rulebook::Rules;
use super::view::View;

const ASSIGN: &str = "assign";
const BREAK: &str = "break";
const GIVE_WAY: &str = "give-way";

/// Why an order cannot be given. It tells nothing that is not in the realm's view.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slip {
    NoVerb(Miss),
    UnknownForce(Miss),
    UnknownTerritory(Miss),
    UnknownRealm(Miss),
    /// The force cannot be given this verb at all, where it is.
    CannotDo(ForceId, Verb),
    /// It can, but only with one of the targets in `could`.
    OutOfReach {
        force: ForceId,
        verb: Verb,
        to: Option<TerritoryId>,
        could: Vec<Option<TerritoryId>>,
    },
    NoTroops(TerritoryId),
    NotAnAlly(RealmId),
}

/// The name that players know a force by, such as "2nd Banner".
pub fn force_name(id: ForceId) -> String {
    let suffix = match (id.number % 100, id.number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{}{suffix} {}", id.number, if id.is_banner() { "Banner" } else { "Fleet" })
}

/// Reads orders for the realm whose view it is.
pub struct Reader<'a> {
    pub rules: &'a Rules,
    pub view: &'a View,
    /// Further names for forces, as a rule case gives them.
    pub aliases: &'a [(String, ForceId)],
}

impl Reader<'_> {
    /// "2nd Banner" is also "2nd", "2", "banner 2", "b2" and, in Redmarch, "redmarch-2".
    pub fn force(&self, typed: &str) -> Result<ForceId, Slip> {
        let ids = || self.view.forces.iter().map(|own| own.force.id);
        let aliases = self.aliases.iter().filter(|(_, id)| ids().any(|own| own == *id)).cloned();
        let proper = names::find(typed, aliases.chain(ids().map(|id| (force_name(id), id))));
        let short = |id: &ForceId| {
            let (number, name) = (id.number, force_name(*id));
            let forms = match id.kind {
                ForceKind::Banner => vec![
                    format!("banner{number}"),
                    format!("b{number}"),
                    number.to_string(),
                    name.replace(" Banner", ""),
                    format!("{}{number}", self.view.name(id.realm)),
                ],
                ForceKind::Fleet => vec![format!("fleet{number}"), format!("f{number}")],
            };
            forms.iter().any(|form| fold(form) == fold(typed))
        };
        proper.or_else(|miss| ids().find(short).ok_or(Slip::UnknownForce(miss)))
    }

    pub fn territory(&self, typed: &str) -> Result<TerritoryId, Slip> {
        let map = &self.rules.map;
        names::find(typed, map.ids().map(|id| (&map[id].name, id))).map_err(Slip::UnknownTerritory)
    }

    pub fn realm(&self, typed: &str) -> Result<RealmId, Slip> {
        names::find(typed, self.view.realm_ids().map(|id| (self.view.name(id), id))).map_err(Slip::UnknownRealm)
    }

    /// The offered order with this verb and target.
    pub fn order(&self, force: ForceId, verb: Verb, to: Option<TerritoryId>) -> Result<Order, Slip> {
        let offered = self.view.force(force).map(|own| offers::offers(self.rules, self.view, &own.force));
        let alike: Vec<Order> = offered.iter().flatten().map(|offer| offer.order).filter(|o| o.verb == verb).collect();
        let here = self.view.force(force).and_then(|own| own.force.at());
        // Naming the hex that the force stands in is the same as naming none.
        let here_or_none = |target: Option<TerritoryId>| target.or(here);
        match alike.iter().find(|order| here_or_none(order.to) == here_or_none(to)) {
            Some(order) => Ok(*order),
            None if alike.is_empty() => Err(Slip::CannotDo(force, verb)),
            None => Err(Slip::OutOfReach { force, verb, to, could: alike.iter().map(|order| order.to).collect() }),
        }
    }

    pub fn decree(&self, decree: Decree) -> Result<Instruction, Slip> {
        match decree {
            _ if offers::decrees(self.rules, self.view).contains(&decree) => Ok(Instruction::Decree(decree)),
            Decree::Assign { from, .. } => Err(Slip::NoTroops(from)),
            Decree::Break(realm) | Decree::GiveWay(realm) => Err(Slip::NotAnAlly(realm)),
        }
    }

    /// One line of orders. Besides a force's order it may be `FORCE assign TERRITORY`, `break REALM` or
    /// `give-way REALM`.
    pub fn line(&self, text: &str) -> Result<Instruction, Slip> {
        let words: Vec<&str> = text.split([' ', '\t', ',', ':']).filter(|word| !fold(word).is_empty()).collect();
        let (before, verb, mut after) = split_at_verb(&words).ok_or_else(|| self.no_verb(text, &words))?;
        if after.len() > 1 && matches!(fold(after[0]).as_str(), "to" | "with") {
            after = &after[1..];
        }
        if verb == BREAK || verb == GIVE_WAY {
            let realm = self.realm(&after.join(" "))?;
            return self.decree(if verb == BREAK { Decree::Break(realm) } else { Decree::GiveWay(realm) });
        }
        let force = self.force(&before.join(" "))?;
        let Some(verb) = Verb::ALL.into_iter().find(|known| known.id() == verb) else {
            return self.decree(Decree::Assign { from: self.territory(&after.join(" "))?, banner: force });
        };
        let plan = after.last().and_then(|last| Word::PLANS.into_iter().find(|plan| plan.id() == fold(last)));
        let target = after[..after.len() - usize::from(plan.is_some())].join(" ");
        let to = (!target.is_empty()).then(|| self.territory(&target)).transpose()?;
        Ok(Instruction::Order(force, Order { plan, ..self.order(force, verb, to)? }))
    }

    fn no_verb(&self, text: &str, words: &[&str]) -> Slip {
        let verbs = self.rules.verbs();
        let guess = |word: &&str| names::find(word, verbs.iter().map(|verb| (verb.id(), ()))).err()?.nearest;
        Slip::NoVerb(Miss { typed: text.trim().into(), nearest: words.iter().skip(1).find_map(guess) })
    }
}

/// A verb may be typed as two words, as in "build road".
fn split_at_verb<'w, 't>(words: &'w [&'t str]) -> Option<(&'w [&'t str], &'static str, &'w [&'t str])> {
    let verbs = Verb::ALL.map(Verb::id).into_iter().chain([ASSIGN, BREAK, GIVE_WAY]);
    (0..words.len()).flat_map(|start| [(start, start + 2), (start, start + 1)]).find_map(|(start, end)| {
        let typed = fold(&words.get(start..end)?.concat());
        let verb = verbs.clone().find(|verb| fold(verb) == typed)?;
        Some((&words[..start], verb, &words[end..]))
    })
}

/// An instruction as `Reader::line` reads it back.
pub fn write(rules: &Rules, view: &View, instruction: Instruction) -> String {
    let place = |at: TerritoryId| rules.map[at].name.as_str();
    match instruction {
        Instruction::Order(force, order) => {
            let words = [Some(order.verb.id()), order.to.map(place), order.plan.map(Word::id)];
            format!("{} {}", force_name(force), words.into_iter().flatten().collect::<Vec<_>>().join(" "))
        }
        Instruction::Decree(Decree::Assign { from, banner }) => {
            format!("{} {ASSIGN} {}", force_name(banner), place(from))
        }
        Instruction::Decree(Decree::Break(realm)) => format!("{BREAK} with {}", view.name(realm)),
        Instruction::Decree(Decree::GiveWay(realm)) => format!("{GIVE_WAY} to {}", view.name(realm)),
    }
}
