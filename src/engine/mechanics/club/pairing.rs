//! The night's pairings: when they are made, what players are asked first, and how the games are announced.

use super::seating::{self, is_booked, is_hopeless, is_playable, is_played, limit, lopsidedness, present};
use super::{ClubFact, ClubInput, finale, league, meetings, waiting};
use crate::engine::battle::Verdict;
use crate::engine::decisions::Question;
use crate::engine::mechanics::prelude::*;
use crate::engine::turn::{Input, Refusal};

/// A battle that a player may pick as their game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Prospect {
    pub at: TerritoryId,
    pub rivals: Vec<RealmId>,
    pub own: Points,
    /// The largest rival's, unless the rules keep that secret.
    pub theirs: Option<Points>,
    pub hopeless: bool,
}

/// Waits for the players' picks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(in crate::engine) struct Task(Vec<DecisionId>);

pub struct Pairing;

impl Mechanic for Pairing {
    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        match *input {
            Input::Club(ClubInput::Absent(ref realms)) if *realms != gm.state.club.absent => {
                gm.state.club.absent.clone_from(realms);
                league::name_underdogs(gm);
            }
            Input::Club(ClubInput::Joining(ref realms)) => gm.state.club.joining.clone_from(realms),
            Input::Club(ClubInput::Forfeit(id, by)) => forfeit(gm, id, by)?,
            _ => {}
        }
        Ok(())
    }

    fn arrange_battles(&self, gm: &mut Gm) -> bool {
        arrange(gm);
        true
    }

    fn decrees(&self, rules: &Rules, _: &View) -> Vec<Decree> {
        Vec::from_iter(rules.club.decree_verbs().filter(|_| !rules.hides_totals()).map(|_| Decree::PlayOut))
    }

    /// With few questions, none holds up the pairings, and no retreat holds up the next turn. A banner helps where it
    /// can, and all else is the default. What a club's own rules ask is always asked.
    fn presume(&self, rules: &Rules, state: &State, decision: &Decision) -> Option<Choice> {
        let is_before_battles =
            (Stage::Intercept..=Stage::Muster).contains(&state.stage) && !matches!(decision.question, Question::Own(_));
        let hurried = rules.club.few_questions && (is_before_battles || decision.question == Question::Retreat);
        let helps = |choice: &&Choice| decision.question == Question::Support && **choice != Word::None.into();
        decision.choices.iter().find(helps).or(decision.choices.first()).filter(|_| hurried).cloned()
    }

    fn fight(&self, gm: &mut Gm, battle: &Battle) -> Option<Verdict> {
        finale::verdict(&gm.state, battle)
    }
}

impl Hints for Pairing {}

fn forfeit(gm: &mut Gm, id: BattleId, by: RealmId) -> Result<(), Refusal> {
    let battle = gm.state.open_battles().find(|battle| battle.id == id).ok_or(Refusal::NotOpen)?;
    let winner = match &battle.sides[..] {
        [loser, winner] | [winner, loser] if loser.realm == by => winner.realm,
        _ => return Err(Refusal::NotASide),
    };
    gm.state.club.board.tables.entry(id).or_default().forfeit = Some(by);
    gm.announce(ClubFact::Forfeited { battle: id, by });
    gm.settle_battle(id, Some(Verdict::Won(winner, Margin::Minor)))
}

/// Asks the players who have a choice of games, and then announces the battles.
fn arrange(gm: &mut Gm) {
    if meetings::is_later(gm) {
        let quick = meetings::hold_over(gm);
        return announce(gm, &quick);
    }
    // Players are paired once a turn, in the first round that has anything for a table. A battle that follows from
    // another is played by those who are already at its table.
    let too_soon = gm.state.another_round && gm.state.battles.iter().all(|battle| gm.rules.fought_at_once(battle));
    if too_soon || std::mem::replace(&mut gm.state.club.paired, gm.state.turn) == gm.state.turn {
        if !too_soon && waiting::is_overdue(gm.rules, &gm.state) {
            waiting::resume(gm);
        }
        let decided = gm.state.battles.iter().filter(|battle| finale::verdict(&gm.state, battle).is_some());
        return announce(gm, &decided.map(|battle| battle.id).collect());
    }
    waiting::resume(gm);
    let club = &gm.rules.club;
    if club.games_each == 0 && club.hopeless == 0 && !club.raids && !club.finale {
        return announce(gm, &BTreeSet::new());
    }
    let mut task = Task::default();
    let asks = !club.few_questions && !finale::is_tonight(gm);
    for realm in present(gm).into_iter().filter(|_| asks) {
        let mut own: Vec<_> = gm.state.battles.iter().filter(|battle| battle.side(realm).is_some()).collect();
        let (booked, limit) =
            (own.iter().filter(|battle| is_booked(gm, battle) && !is_played(gm, battle)).count(), limit(gm));
        own.retain(|battle| !is_booked(gm, battle) && is_playable(gm, battle));
        own.sort_by_key(|battle| (lopsidedness(gm, battle), battle.at));
        let prospects: Vec<_> = own.iter().map(|battle| prospect(gm, battle, realm)).collect();
        let fair = prospects.iter().filter(|prospect| !prospect.hopeless).count();
        if booked < limit && (booked + fair > limit || (fair < prospects.len() && booked + fair < limit)) {
            // A battle on land and one at sea can be in one place, and are picked together.
            let first_there =
                |&(index, it): &(usize, &Prospect)| prospects[..index].iter().all(|other| other.at != it.at);
            let places = prospects.iter().enumerate().filter(first_there);
            let mut choices: Vec<_> = places.map(|(_, prospect)| Choice::Territory(prospect.at)).collect();
            choices.splice(..0, (booked + fair < limit).then_some(Word::None.into()));
            task.0.push(gm.ask(realm, realm.into(), Question::Game(prospects), choices));
        }
    }
    if task.0.is_empty() {
        task.run(gm);
    } else {
        gm.state.club.pairing = true;
        gm.then(task);
    }
}

fn prospect(gm: &Gm, battle: &Battle, realm: RealmId) -> Prospect {
    let (own, rivals): (Vec<_>, Vec<_>) = battle.sides.iter().partition(|side| Some(*side) == battle.side(realm));
    Prospect {
        at: battle.at,
        rivals: rivals.iter().map(|side| side.realm).collect(),
        own: own.iter().map(|side| side.total()).sum(),
        theirs: rivals.iter().map(|side| side.total()).max().filter(|_| !gm.rules.hides_totals()),
        hopeless: is_hopeless(gm, battle),
    }
}

impl Task {
    pub fn run(self, gm: &mut Gm) {
        gm.state.club.pairing = false;
        let picks: Vec<_> = self.0.iter().filter_map(|&id| gm.choice(id)).collect();
        let quick = seating::seat(gm, &picks);
        announce(gm, &quick);
    }
}

fn announce(gm: &mut Gm, quick: &BTreeSet<BattleId>) {
    meetings::rank(gm);
    let rules = gm.rules;
    let played: Vec<_> =
        gm.state.battles.iter().enumerate().filter(|(_, it)| !quick.contains(&it.id)).map(|(at, _)| at).collect();
    for index in played {
        let (id, at) = (gm.state.battles[index].id, gm.state.battles[index].at);
        if is_booked(gm, &gm.state.battles[index]) {
            continue;
        }
        league::handicap(rules, &mut gm.state.club.board, &mut gm.state.battles[index]);
        let twists = if rules.club.short_briefs { &rules.club.twists[..] } else { &[] };
        let mission = gm.pick("mission", at, &Vec::from_iter(&rules.club.missions)).cloned();
        let twist = gm.pick("twist", at, &Vec::from_iter(twists)).cloned();
        if mission.is_some() || twist.is_some() {
            let table = gm.state.club.board.tables.entry(id).or_default();
            (table.mission, table.twist) = (mission, twist);
        }
    }
    gm.proclaim_battles(quick);
}
