//! What a mechanic works with during a step: dice, questions, reports, and the few verbs that change the world.

use super::battle::{Battle, Side, Stake};
use super::decisions::{Answer, Choice, Decision, Question, Word};
use super::dice::{Dice, Key, Roll, Subject, Throw};
use super::events::{Duel, Event, Fact, Overruled, Rout, Setback};
use super::form::Form;
use super::ids::{BattleId, DecisionId, ForceId, ForceKind, RealmId, TerritoryId};
use super::knowledge;
use super::mechanics::Task;
use super::orders::{Instruction, Order, Verb};
use super::points::{Points, total};
use super::purse::Item;
use super::rulebook::{Fog, Rolled, Rules};
use super::state::{Conduct, State};
use super::world::Place;

pub(super) struct Gm<'a> {
    pub rules: &'a Rules,
    pub state: State,
    pub dice: &'a dyn Dice,
    pub events: Vec<Event>,
    pub rolls: Vec<Roll>,
}

/// Why a territory changes hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handover {
    /// A realm starts with it.
    Founding,
    Conquest,
    Raid,
    /// It is given to a realm that joins late, or comes back.
    Arrival,
    /// It slips from its owner's control.
    Revolt,
    /// A conqueror takes it over with the rest of a fallen realm.
    Inheritance,
    /// Its realm has fallen.
    Fall,
    /// Its owner gives it in a deal.
    Gift,
    Edit,
}

/// The throws of an opposed roll, in the order that its contenders were given.
pub(super) struct Opposed {
    name: &'static str,
    throws: Vec<(RealmId, Vec<i64>)>,
    /// `None` only after a tie in a roll that is made once.
    pub winner: Option<usize>,
}

impl Opposed {
    pub fn seen_by(&self, contender: usize) -> Duel {
        let mut rivals = self.throws.clone();
        let (_, own) = rivals.remove(contender);
        Duel { name: self.name.into(), own, rivals, won: self.winner == Some(contender) }
    }
}

fn unmodified(contenders: &[ForceId]) -> Vec<(ForceId, i64)> {
    contenders.iter().map(|&force| (force, 0)).collect()
}

/// Dice.
impl Gm<'_> {
    pub fn throw(&mut self, purpose: &str, subject: impl Into<Subject>, throw: Throw) -> i64 {
        let subject = subject.into();
        let count = self.state.counters.next_roll(purpose, subject);
        let key = Key { turn: self.state.turn, purpose: purpose.into(), subject, count };
        let faces = self.dice.faces(&key, throw);
        let total = throw.total(&faces);
        self.rolls.push(Roll { key, throw, faces });
        total
    }

    /// Rolls on a table, which the loader has checked is there.
    pub fn roll(&mut self, table: &str, subject: impl Into<Subject>, modifier: i32) -> Rolled {
        let rows = &self.rules.book.tables[table];
        let subject = subject.into();
        let total = rows.roll(|dice| self.throw(table, subject, dice));
        rows.read(table, total, modifier)
    }

    /// Rolls on a table and reports it to the subject's realm.
    pub fn roll_openly(&mut self, table: &str, subject: Subject, modifier: i32) -> Rolled {
        let roll = self.roll(table, subject, modifier);
        if let Some(realm) = subject.realm {
            self.tell(realm, Fact::Rolled { subject, roll: roll.clone() });
        }
        roll
    }

    /// One of the candidates, by a die if there are several.
    pub fn pick<T: Copy>(&mut self, purpose: &str, subject: impl Into<Subject>, among: &[T]) -> Option<T> {
        if among.len() < 2 {
            return among.first().copied();
        }
        let face = self.throw(purpose, subject, Throw::one(among.len() as u64));
        among.get(face as usize - 1).copied()
    }

    /// The candidate with the least key. A die breaks a tie, so that no internal order decides anything.
    pub fn least<T: Copy, K: Ord>(
        &mut self,
        purpose: &str,
        subject: impl Into<Subject>,
        keyed: impl IntoIterator<Item = (T, K)>,
    ) -> Option<T> {
        let keyed: Vec<_> = keyed.into_iter().collect();
        let best = keyed.iter().map(|(_, key)| key).min()?;
        let tied: Vec<T> = keyed.iter().filter(|(_, key)| key == best).map(|(item, _)| *item).collect();
        self.pick(purpose, subject, &tied)
    }

    /// Each contender throws a d6, and those tied for the highest throw again.
    pub fn opposed(&mut self, name: &'static str, contenders: &[ForceId]) -> Opposed {
        self.opposed_with(name, &unmodified(contenders))
    }

    /// The same, with a modifier for each contender.
    pub fn opposed_with(&mut self, name: &'static str, contenders: &[(ForceId, i64)]) -> Opposed {
        self.contest(name, contenders, true)
    }

    /// An opposed roll in which a tie stands.
    pub fn opposed_once(&mut self, name: &'static str, contenders: &[ForceId]) -> Opposed {
        self.contest(name, &unmodified(contenders), false)
    }

    fn contest(&mut self, name: &'static str, contenders: &[(ForceId, i64)], break_ties: bool) -> Opposed {
        let mut throws: Vec<_> = contenders.iter().map(|(force, _)| (force.realm, Vec::new())).collect();
        let mut leaders: Vec<usize> = (0..contenders.len()).collect();
        while leaders.len() > 1 {
            for &leader in &leaders {
                throws[leader].1.push(self.throw(name, contenders[leader].0, Throw::D6));
            }
            let score = |leader: usize| throws[leader].1.last().map(|roll| roll + contenders[leader].1);
            let best = leaders.iter().map(|&leader| score(leader)).max().flatten();
            leaders.retain(|&leader| score(leader) == best);
            if !break_ties {
                break;
            }
        }
        Opposed { name, throws, winner: (leaders.len() == 1).then(|| leaders[0]) }
    }
}

/// Reports, questions and the agenda.
impl Gm<'_> {
    pub fn tell(&mut self, realm: RealmId, fact: impl Into<Fact>) {
        self.events.push(Event { turn: self.state.turn, to: Some(realm), fact: fact.into() });
    }

    pub fn announce(&mut self, fact: impl Into<Fact>) {
        self.events.push(Event { turn: self.state.turn, to: None, fact: fact.into() });
    }

    /// A place as a public announcement may give it.
    pub fn in_public(&self, at: TerritoryId) -> Option<TerritoryId> {
        (self.rules.fog != Fog::Blind).then_some(at)
    }

    /// Who hears how a quick battle went. Under blind fog, whoever commands the neutrals must not learn where it was.
    pub fn witnesses(&self, battle: &Battle) -> Vec<RealmId> {
        let told = |&realm: &RealmId| battle.side(realm).is_some() || self.rules.fog != Fog::Blind;
        battle.players().into_iter().filter(told).collect()
    }

    /// Runs the task once every open question and battle is settled.
    pub fn then(&mut self, task: impl Into<Task>) {
        self.state.agenda.push(task.into());
    }

    /// Puts a question, unless it has one answer or the force's order answered it in advance.
    pub fn ask(
        &mut self,
        realm: RealmId,
        subject: Subject,
        question: impl Into<Question>,
        choices: Vec<Choice>,
    ) -> DecisionId {
        self.ask_with(realm, subject, question, choices, None)
    }

    /// The same, for a question that also takes a typed answer.
    pub fn ask_with(
        &mut self,
        realm: RealmId,
        subject: Subject,
        question: impl Into<Question>,
        choices: Vec<Choice>,
        form: Option<Form>,
    ) -> DecisionId {
        let plan = subject.force.and_then(|force| self.state.order(force).plan).map(Choice::Word);
        let known = match choices.as_slice() {
            [only] if *only != Word::Roll.into() && form.is_none() => Some(only.clone()),
            _ => plan.filter(|plan| choices.contains(plan)),
        };
        let serial = self.state.counters.decisions.entry(realm).or_default();
        *serial += 1;
        let id = DecisionId { realm, serial: *serial };
        let answer = known.map(Answer::Chose);
        let decision = Decision { id, question: question.into(), subject, choices, form, answer };
        let presumed = self.rules.mechanics.find(|it| it.presume(self.rules, &self.state, &decision));
        self.state.decisions.push(decision);
        if let Some(choice) = presumed {
            // It is refused if the order has answered already.
            self.settle_question(id, choice).ok();
        }
        id
    }

    pub fn ask_force(&mut self, force: ForceId, at: TerritoryId, question: Question, words: [Word; 2]) -> DecisionId {
        self.ask(force.realm, Subject::from(force).at(at), question, words.map(Choice::Word).into())
    }

    pub fn owe_roll(&mut self, realm: RealmId, at: TerritoryId, table: &str, modifier: i32) -> DecisionId {
        let question = Question::Roll { table: table.into(), modifier };
        self.ask(realm, Subject::from(realm).at(at), question, vec![Word::Roll.into()])
    }

    pub fn answer(&self, id: DecisionId) -> Option<Answer> {
        self.state.decisions.iter().find(|decision| decision.id == id)?.answer.clone()
    }

    pub fn choice(&self, id: DecisionId) -> Option<Choice> {
        if let Answer::Chose(choice) = self.answer(id)? { Some(choice) } else { None }
    }

    /// Whether the question was put, and answered with this word.
    pub fn chose(&self, id: Option<DecisionId>, word: Word) -> bool {
        id.and_then(|id| self.choice(id)) == Some(word.into())
    }

    /// The banners with this order that kept their ground and can do the work; the others are told why not.
    pub fn at_work(&mut self, verb: Verb, needs_peace: bool) -> Vec<(ForceId, TerritoryId)> {
        let mut working = self.state.ordered(verb);
        working.retain(|&(force, _)| {
            let deed = &self.state.deeds[&force];
            let cause = if needs_peace && deed.fought {
                Setback::Fought
            } else if self.state.world[force].afield() != deed.from {
                Setback::Dislodged
            } else {
                return true;
            };
            self.tell(force.realm, Fact::Failed { force, verb, cause });
            false
        });
        working
    }
}

/// The verbs that change the world.
impl Gm<'_> {
    pub fn strength(&self, force: ForceId) -> Points {
        total(&self.rules.strength(&self.state, force))
    }

    pub fn enlist(&mut self, realm: RealmId, kind: ForceKind, at: TerritoryId, points: Points) -> ForceId {
        let force = self.state.world.enlist(realm, kind, at, points);
        self.state.world[force].raised = self.state.turn;
        force
    }

    /// Gives a force another order before it has moved, and pays back what its own had cost.
    pub fn overrule(&mut self, force: ForceId, order: Order, cause: Overruled) {
        let deed = self.state.deed(force);
        let (paid, own) = (std::mem::take(&mut deed.paid), std::mem::replace(&mut deed.order, order));
        (deed.path, deed.conduct) = (order.path(), Conduct::Stayed);
        self.post(force.realm, paid, Item::Order(Instruction::Order(force, own)));
        self.tell(force.realm, Fact::Overruled { force, cause });
    }

    pub fn destroy(&mut self, force: ForceId, cause: Rout) {
        self.tell(force.realm, Fact::Destroyed { force, cause });
        self.disband(force);
    }

    /// Moves a force, with any banner aboard it.
    pub fn relocate(&mut self, id: ForceId, to: TerritoryId) {
        let force = &mut self.state.world[id];
        force.came_from = force.at().filter(|&from| from != to);
        self.station(id, Place::Field(to));
        if let Some(cargo) = self.cargo(id) {
            self.station(cargo, Place::Aboard { fleet: id, at: to });
        }
    }

    /// Any change of place gives up a force's field works.
    pub fn station(&mut self, id: ForceId, place: Place) {
        let force = &mut self.state.world[id];
        force.place = place;
        force.fortified = false;
    }

    fn cargo(&self, id: ForceId) -> Option<ForceId> {
        if id.is_banner() { None } else { self.state.world.cargo(id) }
    }

    /// Takes a territory, unless it is a friend's already, or closed.
    pub fn capture(&mut self, at: TerritoryId, by: RealmId) {
        if !self.state.world.friendly_land(by, at) && !self.state.is_closed(at, by) {
            self.set_owner(at, Some(by), Handover::Conquest);
        }
    }

    /// The one place where a territory changes hands. The cause decides who hears of it from here.
    pub fn set_owner(&mut self, at: TerritoryId, owner: Option<RealmId>, cause: Handover) {
        let land = &mut self.state.world[at];
        let (from, settlement) = (std::mem::replace(&mut land.owner, owner), land.standing());
        match cause {
            Handover::Conquest | Handover::Raid | Handover::Arrival => {
                owner.into_iter().for_each(|taker| self.tell(taker, Fact::Took { at, from, settlement }));
                if let Some((loser, to)) = from.zip(owner) {
                    self.tell(loser, Fact::Lost { at, to, settlement });
                    knowledge::glimpse(&mut self.state, loser, at);
                }
            }
            Handover::Revolt => from.into_iter().for_each(|loser| knowledge::glimpse(&mut self.state, loser, at)),
            Handover::Founding | Handover::Inheritance | Handover::Fall | Handover::Gift | Handover::Edit => {}
        }
        if let (Some(by), Handover::Conquest | Handover::Raid) = (owner, cause) {
            self.rules.mechanics.each(|mechanic| mechanic.conquered(self, at, by, from));
        }
    }

    pub fn raze(&mut self, at: TerritoryId) {
        let land = &mut self.state.world[at];
        (land.razed, land.road, land.bridge) = (true, false, false);
    }

    /// Takes a force off the map, with any banner aboard it, until it can form again.
    pub fn scatter(&mut self, id: ForceId, cause: Rout) {
        let at_sea = self.state.world[id].carrier().is_some();
        self.state.world[id].came_from = self.state.world[id].at();
        self.station(id, Place::Scattered { at_sea });
        self.tell(id.realm, Fact::Scattered { force: id, cause });
        if let Some(cargo) = self.cargo(id) {
            self.scatter(cargo, Rout::Sunk);
        }
    }

    /// Removes a force for good. A banner aboard it is scattered.
    pub fn disband(&mut self, id: ForceId) {
        if let Some(cargo) = self.cargo(id) {
            self.scatter(cargo, Rout::Stranded);
        }
        self.state.world.forces.remove(&id);
        self.state.deeds.remove(&id);
    }

    /// Sets a battle, to be announced once every side's points are known. The defender comes first.
    pub fn declare(&mut self, at: TerritoryId, stake: Stake, scenario: &str, sides: Vec<Side>) {
        for force in sides.iter().flat_map(Side::forces) {
            self.state.deed(force).fought = true;
        }
        self.state.counters.battles += 1;
        let id = BattleId(self.state.counters.battles);
        let mut battle = Battle {
            id,
            at,
            stake,
            scenario: scenario.into(),
            sides,
            outcome: None,
            commander: None,
            effects: Vec::new(),
        };
        // Nobody is called to a table to play neutrals against the computer.
        if battle.wants_a_commander() && !battle.players().iter().all(|&realm| self.state.is_absent(realm)) {
            let mut uninvolved = self.state.world.living();
            let players = battle.players();
            let is_involved = |realm| players.iter().any(|&player| self.state.world.team_mates(player, realm));
            uninvolved.retain(|&realm| !is_involved(realm) && !self.state.is_absent(realm));
            battle.commander = self.pick("commander", at, &uninvolved);
        }
        self.state.battles.push(battle);
    }
}
