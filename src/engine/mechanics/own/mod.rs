//! A club's own campaign as data: counters, places, rules, actions and a score, in one small language of formulas.
//!
//! `written` is the rulebook's sections, and `compile` checks them into a `program`. `reckon` works formulas out on a
//! `board`, which is the truth for what happens and a view for all that is shown. `perform` turns effects into changes,
//! which `live` makes and `forecast` only lists. `run` says when. docs/rule-language.md is the manual.

mod actions;
mod board;
mod change;
mod compile;
pub mod forecast;
pub mod formula;
mod founding;
mod functions;
mod games;
mod ledger;
mod live;
mod perform;
mod program;
mod reasons;
mod reckon;
mod run;
mod score;
pub(super) mod tables;
mod written;

pub use self::actions::{Act, costs, spending};
pub use self::board::{Board, OwnView};
pub use self::change::{Change, Counted, Excess, OwnEffect, OwnFact, OwnObjection, OwnQuestion, Piece, Why};
pub use self::compile::compile;
pub use self::founding::Homes;
pub(super) use self::games::brief;
pub use self::games::{places_at, stakes_of};
use self::ledger::Scope;
pub use self::ledger::{Holder, Ledger, Thing, Value};
pub use self::program::{Author, Body, Counter, Leak, OwnAction, Program, Repeat, Rule};
pub use self::reckon::reading;
pub(super) use self::run::run_treasury;
pub use self::run::{DEEPEST_CHAIN, Task};
pub use self::score::leaders;
pub use self::written::{CounterOn, Formula, Per, Trigger, WrittenAction, WrittenCounter, WrittenPlace, WrittenRule};
use super::club::ClubInput;
use super::games::{Award, Game, Recipient};
use super::prelude::*;
use crate::engine::battle::Verdict;
use crate::engine::ids::TeamId;
use crate::engine::turn::{Input, Refusal};

/// It goes with any rulebook, and acts after every other mechanic.
pub struct OwnRules;

impl Mechanic for OwnRules {
    fn plan(&self, stage: Stage, gm: &mut Gm) {
        let program = &gm.rules.own;
        if program.is_idle() {
            return;
        }
        let moments = match stage {
            Stage::Setup => vec![Trigger::Start],
            Stage::Open => {
                gm.state.mechanics.own.spent.clear();
                vec![Trigger::TurnStart]
            }
            Stage::Prepare => {
                if program.listens_for(Trigger::Explore) {
                    let unclaimed = gm.state.world.lands().filter(|(_, land)| land.owner.is_none());
                    gm.state.mechanics.house_tables.unclaimed = unclaimed.map(|(at, _)| at).collect();
                }
                founding::furnish(gm);
                run::close_questions(gm);
                actions::pay_for_orders(gm);
                vec![Trigger::AfterOrders]
            }
            Stage::Contact => {
                note_arrivals(gm);
                vec![Trigger::AfterMoves]
            }
            // Deals begin and run out as the orders open.
            Stage::Orders => {
                note_alliances(gm);
                return run::keep_up(gm);
            }
            Stage::Engage => return games::open(gm),
            Stage::Aftermath => Vec::new(),
            Stage::Settle => {
                note_explorers(gm);
                Vec::new()
            }
            Stage::Upkeep => {
                score::watch(gm);
                vec![Trigger::TurnEnd]
            }
            Stage::Victory if will_end(gm) => return end(gm),
            Stage::Over => {
                end(gm);
                return score::honour(gm);
            }
            _ => return,
        };
        if matches!(stage, Stage::Setup | Stage::Open | Stage::Upkeep) {
            founding::furnish(gm);
        }
        note_alliances(gm);
        gm.then(Task(moments));
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        if let Input::Counter(name, holder, value) = input {
            set_counter(gm, name, *holder, *value)?;
        }
        if gm.rules.own.is_idle() || matches!(input, Input::Close(_) | Input::Stop) {
            return Ok(());
        } else if gm.state.stage == Stage::Orders {
            founding::furnish(gm);
            if let (Input::Club(ClubInput::Admit(_)), Some(realm)) = (input, gm.state.world.realm_ids().last()) {
                run::happen(gm, Trigger::Join, Scope::of(realm));
            }
            note_alliances(gm);
            run::keep_up(gm);
        } else if matches!(input, Input::Games(_)) {
            run::drain_carefully(gm);
        }
        Ok(())
    }

    fn game_settled(&self, gm: &mut Gm, game: &Game) {
        if !gm.rules.own.is_idle() {
            games::record(gm, game);
        }
    }

    fn awarded(&self, gm: &mut Gm, award: &Award) {
        let realms = match award.to {
            Recipient::Realm(realm) => vec![realm],
            Recipient::Team(team) => gm.state.world.members(team),
        };
        for realm in realms {
            run::happen(
                gm,
                Trigger::Award,
                Scope { award: Some((award.points.into(), award.reason.clone())), ..Scope::of(realm) },
            );
        }
    }

    fn conquered(&self, gm: &mut Gm, at: TerritoryId, by: RealmId, from: Option<RealmId>) {
        run::happen(gm, Trigger::Take, Scope { them: from, here: Some(at), ..Scope::of(by) });
    }

    fn hinder(&self, gm: &mut Gm, force: ForceId, to: TerritoryId) -> Option<Hindrance> {
        run::step(gm, force, to)
    }

    fn offer(&self, rules: &Rules, view: &View, force: &Force, offers: &mut Vec<Offer>) {
        actions::limit_offers(rules, view, force, offers);
    }

    fn decrees(&self, rules: &Rules, view: &View) -> Vec<Decree> {
        actions::offered(rules, view).into_iter().map(Decree::Own).collect()
    }

    fn price(&self, rules: &Rules, view: &View, line: Instruction) -> u32 {
        actions::price(rules, view, line)
    }

    fn objection(&self, rules: &Rules, view: &View, sheet: &Sheet) -> Option<Objection> {
        (!rules.own.actions.is_empty()).then(|| actions::objection(rules, view, sheet)).flatten().map(Objection::Own)
    }

    fn ruling(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        let (rule, winner) = battle.effects.iter().find_map(|effect| match effect {
            Effect::Own(OwnEffect::Settled { rule, winner }) => Some((rule.clone(), *winner)),
            _ => None,
        })?;
        for realm in battle.players() {
            gm.tell(
                realm,
                OwnFact::Ruled {
                    rule: rule.clone(),
                    why: Vec::new(),
                    changes: vec![Change::Settle(winner)],
                    failed: false,
                },
            );
        }
        games::settled(battle)
    }

    fn land_score(&self, rules: &Rules, state: &State, realm: RealmId, lands: &[Land]) -> Option<u32> {
        score::of_realm(rules, state, realm, lands)
    }

    fn team_score(&self, rules: &Rules, state: &State, team: TeamId) -> u32 {
        score::of_team(rules, state, team)
    }

    fn tie_breaks(&self, rules: &Rules, state: &State, realms: &[RealmId]) -> Vec<i64> {
        score::ties(rules, state, realms)
    }

    /// Of several claims in one turn, those with the best score stand.
    fn winners(&self, rules: &Rules, state: &State) -> Vec<Vec<RealmId>> {
        let (board, claims) = (Board::truth(rules, state), &state.mechanics.own.claims);
        let camps: BTreeSet<_> =
            claims.iter().filter(|&&realm| !state.world[realm].out).map(|&realm| board.team(realm)).collect();
        let rank = |camp: Thing| (board.score(camp), score::ties(rules, state, &board.members(camp)));
        let best = camps.iter().map(|&camp| rank(camp)).max();
        camps.into_iter().filter(|&camp| Some(rank(camp)) == best).map(|camp| board.members(camp)).collect()
    }
}

impl Hints for OwnRules {
    fn wants(&self, rules: &Rules, view: &View, at: TerritoryId) -> bool {
        !rules.own.counters.is_empty()
            && !view.friendly_land(at)
            && forecast::richness(&Board::seen(rules, view), at) >= 3
    }

    fn duties(&self, rules: &Rules, view: &View) -> Vec<Decree> {
        if rules.has_forces() { actions::wishes(rules, view, None) } else { Vec::new() }
    }

    fn counsel(&self, rules: &Rules, view: &View, sheet: &Sheet) -> Vec<Decree> {
        actions::wishes(rules, view, Some(sheet))
    }

    /// A rule puts the best choice first.
    fn advise(&self, decision: &Decision, _: WinChance) -> Option<Choice> {
        decision
            .choices
            .first()
            .filter(|_| matches!(decision.question, crate::engine::decisions::Question::Own(_)))
            .cloned()
    }
}

/// Everyone is told, but of a hidden counter only that it was changed.
fn set_counter(gm: &mut Gm, name: &str, holder: Holder, value: i64) -> Result<(), Refusal> {
    let board = Board::truth(gm.rules, &gm.state);
    let counter = gm.rules.own.counter(name).filter(|it| !it.is_worked_out && (it.least..=it.most).contains(&value));
    let counter = counter.filter(|it| board.holders(it).contains(&holder)).ok_or(Refusal::NotAChoice)?;
    let (is_public, owners) = (board.is_public(counter), board.members(holder.per.unwrap_or(holder.of)));
    gm.state.mechanics.own.set(counter, holder, value);
    let told = OwnFact::Edited { name: name.into(), holder, now: Some(value) };
    if is_public {
        gm.announce(told);
    } else {
        gm.announce(OwnFact::Edited { name: name.into(), holder: Thing::Campaign.into(), now: None });
        owners.into_iter().for_each(|owner| gm.tell(owner, told.clone()));
    }
    Ok(())
}

/// Each alliance is put to the rules once, with the realm that joined the campaign first as `you`.
fn note_alliances(gm: &mut Gm) {
    if ![Trigger::AllianceMade, Trigger::AllianceEnded].into_iter().any(|it| gm.rules.own.listens_for(it)) {
        return;
    }
    let world = &gm.state.world;
    let pairs = world.realm_ids().flat_map(|realm| world[realm].allies.iter().map(move |&ally| [realm, ally]));
    let now: BTreeSet<_> = pairs.filter(|[one, other]| one < other).collect();
    let before = std::mem::replace(&mut gm.state.mechanics.own.allied, now.clone());
    for pair @ &[you, them] in now.symmetric_difference(&before) {
        let trigger = if now.contains(pair) { Trigger::AllianceMade } else { Trigger::AllianceEnded };
        run::happen(gm, trigger, Scope { them: Some(them), ..Scope::of(you) });
    }
}

fn note_arrivals(gm: &mut Gm) {
    let moved = gm.state.deeds.iter().filter(|(_, deed)| deed.conduct == Conduct::Moved);
    let arrivals: Vec<_> =
        moved.filter_map(|(&force, _)| Some((force, gm.state.world.forces.get(&force)?.afield()?))).collect();
    for (force, at) in arrivals {
        run::happen(gm, Trigger::Enter, Scope { force: Some(force), here: Some(at), ..Scope::of(force.realm) });
    }
}

/// A realm explores the land that it took from nobody, and any that a force of its searched.
fn note_explorers(gm: &mut Gm) {
    let unclaimed = std::mem::take(&mut gm.state.mechanics.house_tables.unclaimed);
    let claimed = unclaimed.into_iter().filter_map(|at| Some((gm.state.world[at].owner?, at)));
    let searched = gm.state.ordered(Verb::Explore).into_iter().map(|(force, at)| (force.realm, at));
    for (realm, at) in claimed.chain(searched).collect::<BTreeSet<_>>() {
        run::happen(gm, Trigger::Explore, Scope { here: Some(at), ..Scope::of(realm) });
    }
}

fn will_end(gm: &Gm) -> bool {
    let (rules, state) = (gm.rules, &gm.state);
    let is_won = rules.is_last_turn(state.turn) || rules.mechanics.any(|it| !it.winners(rules, state).is_empty());
    is_won && !rules.mechanics.any(|mechanic| mechanic.delays_victory(state))
}

/// The rules for the end run before the final count. Nobody can be asked anything by then.
fn end(gm: &mut Gm) {
    if !std::mem::replace(&mut gm.state.mechanics.own.ended, true) {
        run::happen(gm, Trigger::End, Scope::default());
        run::drain_at_the_end(gm);
    }
}

/// Whether a rule has decided the battle, so that nobody plays it.
pub fn is_settled(battle: &Battle) -> bool {
    games::settled(battle).is_some()
}
