//! An order that was offered and saved is carried out as it reads, or its realm's report says why not.

use std::collections::{BTreeMap, BTreeSet};

use warcouncil::internals::engine::deals::DealFact;
use warcouncil::internals::engine::decisions::Decision;
use warcouncil::internals::engine::events::{Event, Fact, Overruled};
use warcouncil::internals::engine::ids::{ForceId, RealmId, TerritoryId};
use warcouncil::internals::engine::mechanics::economy::{EconomyFact, EconomyNote, Partner};
use warcouncil::internals::engine::mechanics::intrigue::{IntrigueFact, prisoner_name};
use warcouncil::internals::engine::mechanics::sea::passenger;
use warcouncil::internals::engine::mechanics::troops::TroopFact;
use warcouncil::internals::engine::mechanics::vocabulary::{Edict, EmpireFact, EmpireNote, HardshipFact, SupplyFact};
use warcouncil::internals::engine::offers;
use warcouncil::internals::engine::orders::{Decree, Instruction, Order, Sheet, Verb};
use warcouncil::internals::engine::rulebook::Rules;
use warcouncil::internals::engine::state::Phase;
use warcouncil::internals::engine::turn::Input;
use warcouncil::internals::engine::view::{Note, View};
use warcouncil::internals::present::Voice;
use warcouncil::internals::simulate::game::Game;

use super::series::{Whim, games, scribble};

/// One realm's turn: what it knew and ordered, and all that it was then told and asked.
struct Turn<'a> {
    rules: &'a Rules,
    before: View,
    sheet: &'a Sheet,
    told: Vec<&'a Fact>,
    asked: Vec<&'a Decision>,
    after: View,
}

macro_rules! told {
    ($turn:expr, $fact:pat $(if $guard:expr)?) => {
        $turn.told.iter().any(|&fact| matches!(*fact, $fact $(if $guard)?))
    };
}

impl Turn<'_> {
    fn accounts_for(&self, line: Instruction) -> bool {
        match line {
            Instruction::Order(force, order) => {
                let force = self.successor(force);
                self.obeyed(force, order) || self.is_excused(force, order)
            }
            Instruction::Decree(decree) => self.enacted(decree) || told!(self, Fact::Struck(it) if it == decree),
        }
    }

    /// A force that is wholly made into another hands its order on.
    fn successor(&self, id: ForceId) -> ForceId {
        let points = self.before.force(id).map(|own| own.force.points);
        let heir = self.told.iter().find_map(|&fact| match *fact {
            Fact::Supply(SupplyFact::Split { force, new, points: taken }) if force == id && Some(taken) >= points => {
                Some(new)
            }
            _ => None,
        });
        heir.unwrap_or(id)
    }

    /// The fleet that takes an army with it this turn.
    fn ship(&self, army: ForceId) -> Option<ForceId> {
        let boarded = self.told.iter().find_map(|&fact| match *fact {
            Fact::Empire(EmpireFact::Embarked { force, fleet }) if force == army => Some(fleet),
            _ => None,
        });
        boarded.or_else(|| self.before.force(army)?.force.carrier())
    }

    fn reached(&self, id: ForceId, goal: TerritoryId) -> bool {
        told!(self, Fact::Moved { force, to, .. } | Fact::Empire(EmpireFact::Quartered { force, at: to })
            if force == id && to == goal)
    }

    fn did(&self, id: ForceId, work: Verb) -> bool {
        told!(self, Fact::Did { force, verb, .. } if force == id && verb == work)
    }

    fn rolled(&self, id: ForceId, table: &str) -> bool {
        told!(self, Fact::Rolled { subject, ref roll } if subject.force == Some(id) && roll.table == table)
    }

    fn was_asked(&self, id: ForceId, question: &str) -> bool {
        self.asked.iter().any(|asked| asked.subject.force == Some(id) && asked.question.id() == question)
    }

    fn obeyed(&self, id: ForceId, order: Order) -> bool {
        let own = self.before.force(id).map(|own| &own.force);
        let here = own.and_then(|force| force.at());
        let took = |goal| told!(self, Fact::Took { at, .. } if Some(at) == goal);
        let arrived = order.to.is_none_or(|goal| self.reached(id, goal));
        match order.verb {
            Verb::Hold => {
                let voice = Voice::new(self.rules, &self.before);
                let is_to_stay = own.is_some_and(|force| voice.order(force, order).starts_with("Hold at"))
                    && passenger(self.rules, &self.before, self.sheet, id).is_none();
                let left = told!(self, Fact::Moved { force, .. } | Fact::Empire(EmpireFact::Quartered { force, .. })
                    if force == id);
                !(is_to_stay && left)
            }
            Verb::Move | Verb::ForceMarch => arrived,
            Verb::Raze => self.did(id, Verb::Raze) && arrived,
            Verb::Attack => arrived && told!(self, Fact::SeaBattle { .. } | Fact::Contested { .. }),
            Verb::Fortify | Verb::BuildBridge | Verb::BuildRoad | Verb::ScoutTerrain => self.did(id, order.verb),
            Verb::Scout => took(order.to),
            Verb::Recover | Verb::Explore => self.rolled(id, order.verb.id()),
            Verb::Load => {
                self.ship(id).is_some()
                    || told!(self, Fact::Did { force, verb: Verb::Load, at } if force == id || Some(at) == here)
            }
            // A fleet may be unloading an ally's banner, whose own realm is told of the landing.
            Verb::Unload => self.did(id, Verb::Unload) || !id.is_banner(),
            Verb::Take => {
                took(here) || told!(self, Fact::Hardship(HardshipFact::Taking { at, .. }) if Some(at) == here)
            }
            Verb::Reorganize => told!(self, Fact::Troops(TroopFact::Reorganized { force }) if force == id),
            Verb::Transfer => self.was_asked(id, "transfer"),
            Verb::Annex => took(here),
            Verb::Join => told!(self, Fact::Empire(EmpireFact::Merged { force, into }) if force == id || into == id),
            Verb::Split => told!(self, Fact::Empire(EmpireFact::Split { from, .. }) if from == id),
            Verb::Sail => match order.to.filter(|&goal| self.rules.map[goal].terrain.is_sea()) {
                Some(sea) => self.ship(id).is_some_and(|fleet| self.reached(fleet, sea)),
                None => told!(self, Fact::Did { force, verb: Verb::Unload, at } if force == id && Some(at) == order.to),
            },
            Verb::Voyage => {
                told!(self, Fact::Empire(EmpireFact::PutToSea { force, to, .. }) if force == id && Some(to) == order.to)
            }
        }
    }

    /// Whether the report says what stopped the force, or the fleet that carries it.
    fn is_excused(&self, id: ForceId, order: Order) -> bool {
        let ship = self.ship(id).filter(|_| matches!(order.verb, Verb::Sail | Verb::Unload));
        let ours = |force| force == id || Some(force) == ship;
        self.told.iter().any(|&fact| match *fact {
            Fact::Void { force, .. } | Fact::Overruled { force, .. } => ours(force),
            Fact::Failed { force, .. } => ours(force) && order.verb != Verb::Hold,
            _ if order.verb == Verb::Hold => false,
            Fact::Stayed { force, .. }
            | Fact::Scattered { force, .. }
            | Fact::Destroyed { force, .. }
            | Fact::Retreated { force, .. }
            | Fact::Hardship(HardshipFact::TurnedBack { force, .. }) => ours(force),
            Fact::Empire(EmpireFact::MarchRoll { force, ref roll }) => {
                ours(force) && (roll.is("bad-weather") || roll.is("stopped"))
            }
            Fact::Rolled { subject, ref roll } => subject.force == Some(id) && roll.is("delayed"),
            _ => false,
        })
    }

    fn enacted(&self, decree: Decree) -> bool {
        let named = |prisoner, name: &str| prisoner_name(&self.before, prisoner).starts_with(name);
        match decree {
            Decree::Assign { from, banner } => {
                told!(self, Fact::Joined { force, ref troops } if force == banner && troops.source.home() == Some(from))
                    // Its own realm burnt the place first.
                    || told!(self, Fact::Did { verb: Verb::Raze, at, .. } if at == from)
            }
            Decree::Break(ally) => told!(self, Fact::Deal(DealFact::Broken { with, .. }) if with == ally),
            // It acts only if both head for one hex, which the cases test.
            Decree::GiveWay(_) => true,
            // What a club's own action does is whatever its formula says, which the cases test.
            Decree::Own(_) => true,
            Decree::Recruit { force: id, points: bought } => {
                told!(self, Fact::Economy(EconomyFact::Recruited { force, points }) if (force, points) == (id, bought))
            }
            Decree::Found { .. } => {
                told!(self, Fact::Formed { anew: false, .. } | Fact::Economy(EconomyFact::NotFounded { .. }))
            }
            Decree::BuildCastle(site) => {
                let is_begun =
                    |note: &Note| matches!(*note, Note::Economy(EconomyNote::Works { at, .. }) if at == site);
                self.after.notes.iter().any(is_begun)
                    || told!(self, Fact::Economy(EconomyFact::WorksLost { at }) if at == site)
            }
            Decree::BuildRoad(site) => told!(self, Fact::Hardship(HardshipFact::RoadBuilt { at }) if at == site),
            Decree::Strengthen(site) => {
                told!(self, Fact::Hardship(HardshipFact::Strengthened { at, .. }) if at == site)
            }
            Decree::Form { force: id, points: asked } => {
                told!(self, Fact::Supply(SupplyFact::Split { force, points, .. }) if (force, points) == (id, asked))
            }
            Decree::Detach(id) => self.was_asked(id, "detach"),
            Decree::Combine { force: id, into: host } => {
                told!(self, Fact::Supply(SupplyFact::Combined { force, into }) if (force, into) == (id, host))
            }
            Decree::Regroup(id) => told!(self, Fact::Hardship(HardshipFact::Regrouped { force }) if force == id),
            Decree::Rally(id) => !told!(self, Fact::Overruled { force, cause: Overruled::Fleeing } if force == id),
            // It asks for a table, if there should be a hopeless battle.
            Decree::PlayOut => true,
            Decree::Spy(rival) => told!(self, Fact::Intrigue(IntrigueFact::Spied { target, .. }) if target == rival),
            Decree::Ransom { prisoner, .. } => {
                told!(self, Fact::Intrigue(IntrigueFact::Ransomed { ref name, .. }) if named(prisoner, name))
            }
            Decree::Sell(prisoner) => {
                told!(self, Fact::Intrigue(IntrigueFact::Sold { ref name, .. }) if named(prisoner, name))
            }
            Decree::Execute(prisoner) => {
                told!(self, Fact::Intrigue(IntrigueFact::Execution { ref name, .. }) if named(prisoner, name))
            }
            Decree::Empire(edict) => {
                self.told.iter().any(|&fact| match fact {
                    Fact::Empire(fact) => answers(fact, edict),
                    _ => false,
                }) || self.stands(edict)
            }
        }
    }

    /// A limit for quick battles is a standing order, which the realm's notes show.
    fn stands(&self, edict: Edict) -> bool {
        matches!(edict, Edict::Press { percent } if self.after.notes.contains(&EmpireNote::Press(percent).into()))
    }
}

/// Whether a line of a report says that an edict was carried out in full, or why it was not.
fn answers(fact: &EmpireFact, edict: Edict) -> bool {
    let sum = |units: &[(String, u32)]| units.iter().map(|(_, count)| count).sum::<u32>();
    match (edict, fact) {
        (Edict::Buy { force: id, count, .. }, EmpireFact::Bought { force, units }) => {
            (id, count) == (*force, sum(units))
        }
        (Edict::Raise { count }, EmpireFact::Raised { force, units, .. }) => force.is_banner() && count == sum(units),
        (
            Edict::Launch { count, .. },
            EmpireFact::Bought { force, units } | EmpireFact::Raised { force, units, .. },
        ) => !force.is_banner() && count == sum(units),
        (Edict::Garrison { at: place, count }, &EmpireFact::Garrisoned { at, added, .. }) => {
            (place, count) == (at, added)
        }
        (Edict::Shift { .. }, &EmpireFact::Shifted { from, to, count }) => edict == Edict::Shift { from, to, count },
        (Edict::Shift { count, .. }, &EmpireFact::NotShifted { from, to }) => edict == Edict::Shift { from, to, count },
        (Edict::Transfer { troop, .. }, &EmpireFact::Transferred { from, to, ref units }) => {
            edict == Edict::Transfer { from, to, troop, count: sum(units) }
        }
        (Edict::Muster, EmpireFact::Raised { .. }) | (Edict::Surrender(_), EmpireFact::Conquered { .. }) => true,
        (Edict::Trade(place), &(EmpireFact::TradeBegan(Partner::Neutral(at)) | EmpireFact::TradeRefused { at }))
        | (Edict::EndTrade(place), &EmpireFact::TradeEnded(Partner::Neutral(at))) => place == at,
        (
            Edict::TradeWith(realm),
            &(EmpireFact::TradeBegan(Partner::Realm(with))
            | EmpireFact::TradeSought { with }
            | EmpireFact::NoRoomToTrade { with }),
        )
        | (Edict::Embargo(realm), &EmpireFact::TradeEnded(Partner::Realm(with))) => realm == with,
        _ => false,
    }
}

/// The rulers' sheets, with odd orders written over them. Every force has a line, so that holding is tested too.
fn sheets(game: &mut Game, whim: &mut Whim) -> BTreeMap<RealmId, Sheet> {
    let Some(Input::Close(mut sheets)) = game.awaited().pop() else { panic!("orders are open") };
    for (&realm, sheet) in &mut sheets {
        (0..2).for_each(|_| scribble(game, realm, sheet, whim));
        let view = game.view(realm);
        assert_eq!(offers::objection(&game.rules, &view, sheet), None);
        for force in view.forces_on_map() {
            sheet.orders.entry(force.id).or_default();
        }
    }
    sheets
}

/// Plays one turn, and gives all that was told and asked in it.
fn run(game: &mut Game, close: &Input) -> (Vec<Event>, Vec<Decision>) {
    let (mut events, mut asked) = (game.apply(close).unwrap().0, Vec::new());
    while !matches!(game.state.phase(), Phase::Orders | Phase::Over) {
        asked.extend(game.state.open_decisions().cloned());
        game.awaited().iter().for_each(|input| events.extend(game.apply(input).unwrap().0));
    }
    (events, asked)
}

#[test]
fn a_saved_order_is_carried_out_as_it_reads_or_the_report_says_why_not() {
    let (whim, mut tried, mut faults) = (&mut Whim::new("obedience"), BTreeSet::new(), Vec::new());
    for mut game in games("obedience", 3, 14).filter(|game| game.rules.has_forces()) {
        while game.state.phase() == Phase::Decisions {
            game.apply(&Input::Expire).unwrap();
        }
        while game.state.phase() == Phase::Orders {
            let sheets = sheets(&mut game, whim);
            let views: Vec<_> = sheets.keys().map(|&realm| game.view(realm)).collect();
            let (events, asked) = run(&mut game, &Input::Close(sheets.clone()));
            // What is left to do lapses with the realm, or with the campaign.
            let goes_on = |realm: RealmId| !game.state.world[realm].out && game.state.victory.is_none();
            for ((&realm, sheet), before) in sheets.iter().zip(views).filter(|((realm, _), _)| goes_on(**realm)) {
                let told = events.iter().filter(|event| event.to == Some(realm)).map(|event| &event.fact).collect();
                let asked = asked.iter().filter(|asked| asked.id.realm == realm).collect();
                let turn = Turn { rules: &game.rules, before, sheet, told, asked, after: game.view(realm) };
                tried.extend(sheet.lines().map(|line| match line {
                    Instruction::Order(_, order) => order.verb.id(),
                    Instruction::Decree(decree) => decree.parts().verb,
                }));
                for line in sheet.lines().filter(|&line| !turn.accounts_for(line)) {
                    let (saved, voice) = (Voice::new(turn.rules, &turn.before), Voice::new(turn.rules, &turn.after));
                    let report: Vec<_> = turn.told.iter().filter_map(|fact| voice.fact(fact)).collect();
                    let (book, number) = (&game.rules.book.name, turn.before.turn);
                    faults.push(format!(
                        "{book}, turn {number}: {}\n    {}",
                        saved.instruction(line),
                        report.join(" ")
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{} orders went unaccounted for:\n{}", faults.len(), faults.join("\n"));
    assert!(tried.len() >= 35 || std::env::var_os("GAME_RULEBOOKS").is_some(), "only {tried:?} were tried");
}
