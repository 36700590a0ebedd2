//! What happens before the walls each turn. Everyone is asked at once, though one answer may make another moot.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BESIEGE, SALLY, STARVATION, defender_inside, inside, invest, is_unmanned, take, tell_both_sides};
use crate::engine::battle::Stake;
use crate::engine::decisions::{Answer, Choice, Question, Word};
use crate::engine::dice::Subject;
use crate::engine::events::{Fact, Rout};
use crate::engine::gm::Gm;
use crate::engine::ids::{DecisionId, ForceId, TerritoryId};
use crate::engine::map::Terrain;
use crate::engine::mechanics::club::stakes;
use crate::engine::mechanics::contact::field;
use crate::engine::mechanics::sieges::must_assault;
use crate::engine::world::Place;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(in crate::engine) struct Task {
    at: TerritoryId,
    awaits: Awaits,
    besiege: Option<DecisionId>,
    sally: Option<DecisionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
enum Awaits {
    Nothing,
    Defence(ForceId, DecisionId),
    Starvation(ForceId, DecisionId),
    Terms(ForceId, DecisionId),
}

pub(super) fn plan(gm: &mut Gm) {
    super::lift_abandoned(gm);
    for (at, banners) in super::before_walls(gm) {
        let world = &gm.state.world;
        let (friends, enemies): (Vec<_>, Vec<_>) = banners.iter().partition(|id| world.friendly_land(id.realm, at));
        // Two allies of the owner that meet here are each other's enemies, and fight before the walls.
        if !enemies.is_empty() || friends.len() > 1 {
            let task = confront(gm, at, &friends, &enemies);
            gm.then(task);
        }
    }
}

fn confront(gm: &mut Gm, at: TerritoryId, friends: &[ForceId], enemies: &[ForceId]) -> Task {
    let within = defender_inside(&gm.state.world, at);
    let siege = gm.state.mechanics.siege.get(&at).copied();
    let awaits = match (siege, friends) {
        // Where sieges become games, no roll gives away a capital or a last city.
        (Some(_), _) if gm.rules.club.assaults && stakes::vital_to(gm.rules, &gm.state, at).is_some() => {
            Awaits::Nothing
        }
        (Some(siege), _) => starve(gm, at, siege.besieger, siege.hardship),
        (None, &[friend]) if inside(&gm.state.world, at).is_none() => {
            Awaits::Defence(friend, gm.ask_force(friend, at, Question::Defend, [Word::Siege, Word::Field]))
        }
        _ => Awaits::Nothing,
    };
    // A battle in the field leaves no time for one at the walls.
    let undisturbed = enemies.len() == 1 && (friends.is_empty() || matches!(awaits, Awaits::Defence(..)));
    let resisted = !friends.is_empty() || !is_unmanned(gm, at);
    let besiege = (undisturbed && resisted).then(|| {
        let (force, planned) = (enemies[0], gm.state.order(enemies[0]).plan == Some(Word::Assault));
        let forced = !planned && must_assault(gm, force.realm, at);
        let words: &[Word] = if forced { &[Word::Assault] } else { &BESIEGE };
        let choices = words.iter().copied().map(Choice::Word).collect();
        gm.ask(force.realm, Subject::from(force).at(at), Question::Besiege, choices)
    });
    let sally = within.filter(|_| undisturbed).map(|banner| gm.ask_force(banner, at, Question::Sally, SALLY));
    Task { at, awaits, besiege, sally }
}

fn starve(gm: &mut Gm, at: TerritoryId, besieger: ForceId, hardship: i32) -> Awaits {
    let world = &gm.state.world;
    let port = gm.rules.map[at].terrain == Terrain::Coast && world[at].has_city();
    let blockade =
        world.forces.values().any(|force| force.afloat() == Some(at) && world.friends(force.id.realm, besieger.realm));
    match world[at].owner {
        Some(owner) if blockade || !port => Awaits::Starvation(besieger, gm.owe_roll(owner, at, STARVATION, hardship)),
        _ => {
            tell_both_sides(gm, at, besieger.realm, &Fact::FedBySea { at });
            Awaits::Nothing
        }
    }
}

impl Task {
    pub fn run(self, gm: &mut Gm) {
        let at = self.at;
        let mut stake = Stake::Approach;
        match self.awaits {
            Awaits::Nothing => {}
            Awaits::Defence(_, defend) if gm.chose(Some(defend), Word::Field) => stake = Stake::Ground,
            Awaits::Defence(force, _) => {
                gm.station(force, Place::Inside(at));
                gm.tell(force.realm, Fact::Withdrew { force, at });
            }
            Awaits::Starvation(besieger, owed) => {
                let Some(Answer::Rolled(roll)) = gm.answer(owed) else { return };
                gm.tell(besieger.realm, Fact::Rolled { subject: Subject::from(at), roll: roll.clone() });
                if roll.is("betrayal") {
                    defender_inside(&gm.state.world, at)
                        .into_iter()
                        .for_each(|banner| gm.scatter(banner, Rout::Betrayed));
                    take(gm, at, besieger.realm);
                    stake = Stake::Ground;
                } else if roll.is("surrender") {
                    let terms = gm.ask_force(besieger, at, Question::Terms, [Word::Accept, Word::Refuse]);
                    return gm.then(Self { awaits: Awaits::Terms(besieger, terms), ..self });
                } else if roll.is("hardship") {
                    gm.state.mechanics.siege.entry(at).and_modify(|siege| siege.hardship -= 1);
                }
            }
            Awaits::Terms(besieger, terms) if gm.chose(Some(terms), Word::Accept) => {
                take(gm, at, besieger.realm);
                stake = Stake::Ground;
            }
            Awaits::Terms(besieger, _) => tell_both_sides(gm, at, besieger.realm, &Fact::TermsRefused { at }),
        }
        self.press(gm, stake);
    }

    /// Sets whichever battle is still to be fought. If both sides ask for one, it is the assault.
    fn press(&self, gm: &mut Gm, stake: Stake) {
        let at = self.at;
        let banners = gm.state.world.banners_afield(at);
        match banners[..] {
            [_, _, ..] => field::give_battle(gm, at, banners, stake),
            [besieger] if !gm.state.world.friendly_land(besieger.realm, at) => {
                if gm.chose(self.besiege, Word::Assault) {
                    return super::fight_at_the_walls(gm, at, besieger, Stake::Walls);
                }
                invest(gm, at, besieger);
                if gm.chose(self.sally, Word::Sally) {
                    super::fight_at_the_walls(gm, at, besieger, Stake::Sally);
                }
            }
            _ => {}
        }
    }
}
