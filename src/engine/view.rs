//! The one door by which secrets leave the engine.
//!
//! A view is built by adding what its realm knows, never by removing from the state. Replies, menus, order checks,
//! pictures and computer rulers get nothing else.

use std::collections::BTreeSet;
use std::ops::Index;

use super::battle::{Battle, Effect, Outcome, Side, Stake};
use super::club::ClubView;
use super::deals::{Bond, Deal};
use super::decisions::Decision;
use super::forecast::Fate;
use super::games::Scoreboard;
use super::goals::Goal;
use super::ids::{BattleId, ForceId, ForceKind, RealmId, TeamId, TerritoryId};
use super::knowledge::{self, Seen, Trace};
use super::mechanics::Feature;
use super::mechanics::own::OwnView;
pub use super::mechanics::vocabulary::Note;
use super::points::{Contribution, Points, Source, total};
use super::purse::Purse;
use super::rulebook::{Fog, Rules};
use super::state::{Phase, Stage, State, Victory};
use super::teams::{self, Colour, TeamStanding};
use super::victory;
use super::world::{Force, Land, Realm, Settlement};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// `None` for what everyone may know.
    pub realm: Option<RealmId>,
    pub turn: u32,
    pub phase: Phase,
    pub victory: Option<Victory>,
    pub realms: Vec<Standing>,
    /// By `TeamId`. Most campaigns have none.
    pub teams: Vec<TeamStanding>,
    /// Each territory as far as it is known.
    pub lands: Vec<Land>,
    pub sight: Vec<Sight>,
    pub capital: Option<TerritoryId>,
    pub allies: BTreeSet<RealmId>,
    /// The deals in force that are its own, or public.
    pub deals: Vec<Deal>,
    /// The realms that its saved orders break with. `View::of`, which has no orders, leaves it empty.
    pub breaking: BTreeSet<RealmId>,
    pub forces: Vec<OwnForce>,
    /// Other realms' forces, sorted by what can be seen of them.
    pub sightings: Vec<Sighting>,
    /// The realm's open questions.
    pub decisions: Vec<Decision>,
    /// This turn's announced battles.
    pub battles: Vec<BattleView>,
    /// The battles that are put off to the next turn.
    pub waiting: Vec<BattleView>,
    pub notes: Vec<Note>,
    /// Empty where the rules have no money.
    pub purse: Purse,
    /// The name of a side that is no realm, which players type as they do a realm's.
    neutrals: &'static str,
    pub club: ClubView,
    pub own: OwnView,
    pub games: Scoreboard,
    /// Where its forces are marching to. They are kept beside its orders, so `View::of` leaves this empty.
    pub goals: Vec<Goal>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub name: String,
    pub out: bool,
    /// How many territories it owns, if that is known.
    pub lands: Option<usize>,
    /// What it would count at a last turn, if that is known.
    pub score: Option<u32>,
    pub team: Option<TeamId>,
    pub faction: Option<String>,
    pub colour: Colour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Now,
    /// Last seen on this turn.
    Remembered(u32),
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnForce {
    pub force: Force,
    pub strength: Vec<Contribution>,
    pub carrying: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub at: TerritoryId,
    pub realm: RealmId,
    pub kind: ForceKind,
    pub fortified: bool,
    pub inside: bool,
    pub aboard: bool,
    /// The turn on which it was last seen, if it is out of sight now.
    pub last_seen: Option<u32>,
    /// Known only without fog.
    pub points: Option<Points>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BattleView {
    pub id: BattleId,
    pub at: Option<TerritoryId>,
    pub scenario: String,
    /// Each by its leader, the defender first. One may be `RealmId::NEUTRAL`.
    pub sides: Vec<RealmId>,
    pub outcome: Option<Outcome>,
    /// Who plays the neutral side.
    pub commander: Option<RealmId>,
    /// Only for those who fight it.
    pub brief: Option<Brief>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Brief {
    pub stake: Stake,
    /// The reader plays a side that is not their own realm's.
    pub guest: bool,
    /// The side that the reader plays, by its leader.
    pub side: RealmId,
    /// The reader's own, the leading one first.
    pub forces: Vec<ForceId>,
    /// The reader's own points in parts. An opponent's parts would betray its settlements and supporters.
    pub own: Vec<Contribution>,
    /// Each side's total, unless it is secret, and its tabletop effects, in the order of the sides.
    pub armies: Vec<(Option<Points>, Vec<Effect>)>,
    pub effects: Vec<Effect>,
    /// What each side's victory would lead to. It is slow to work out, so it is empty until `forecast` is asked.
    pub fates: Vec<(RealmId, Fate)>,
}

impl View {
    pub fn of(rules: &Rules, state: &State, realm: Option<RealmId>) -> Self {
        let mut view = Self::unscored(rules, state, realm);
        view.add_scores(rules, state);
        view
    }

    /// For the engine's own checks. Scores are slow to count, so they are left out unless a club's own rule reads them.
    pub(super) fn for_checks(rules: &Rules, state: &State, realm: Option<RealmId>) -> Self {
        if rules.own.reads_scores { Self::of(rules, state, realm) } else { Self::unscored(rules, state, realm) }
    }

    fn unscored(rules: &Rules, state: &State, realm: Option<RealmId>) -> Self {
        let (world, fog) = (&state.world, fog_now(rules, state));
        let waiting: Vec<_> = state.waiting_battles().map(|battle| BattleView::of(rules, battle, realm, fog)).collect();
        let mut view = Self {
            realm,
            turn: state.turn,
            phase: state.phase(),
            victory: state.victory.clone(),
            realms: Standing::all(rules, state),
            teams: Vec::new(),
            games: state.games.board.clone(),
            lands: vec![Land::default(); world.lands.len()],
            sight: vec![Sight::Never; world.lands.len()],
            capital: realm.and_then(|realm| world[realm].capital),
            allies: realm.map(|realm| world[realm].allies.clone()).unwrap_or_default(),
            deals: world.deals_in_force().filter(|it| it.public || realm.is_some_and(|us| it.involves(us))).collect(),
            breaking: BTreeSet::new(),
            forces: Vec::new(),
            sightings: Vec::new(),
            decisions: state.open_decisions().filter(|decision| Some(decision.id.realm) == realm).cloned().collect(),
            battles: Vec::new(),
            notes: Vec::new(),
            goals: Vec::new(),
            own: OwnView::default(),
            club: ClubView::of(state, &waiting),
            waiting,
            neutrals: if rules.mechanics.provides(Feature::NeutralPowers) { "Neutrals" } else { "Natives" },
            purse: realm.map(|realm| world[realm].purse.clone()).unwrap_or_default(),
        };
        let seen = match realm {
            _ if fog == Fog::Open => Seen::all(state),
            Some(realm) => knowledge::sight(rules, state, realm),
            None => Seen::none(state),
        };
        if let Some(realm) = realm {
            view.add_memories(state, realm, &seen);
            view.add_own(rules, state, realm);
        }
        view.add_sight(rules, state, &seen, fog);
        view.add_owners(rules, state, fog);
        let announced = state
            .fought
            .iter()
            .chain(state.battles.iter().filter(|_| state.stage >= Stage::Engage && !state.is_pairing()));
        view.battles = announced.map(|battle| BattleView::of(rules, battle, realm, fog)).collect();
        for (battle, side) in realm.map(|realm| view.club.guest_seats(realm)).unwrap_or_default() {
            view.seat(rules, state, battle, side);
        }
        view.sightings.sort();
        view.own = OwnView::of(rules, state, &view);
        view
    }

    /// The public's view, with what the table shows to someone who plays one side of one battle.
    pub fn standing_in(rules: &Rules, state: &State, battle: BattleId, side: RealmId) -> Self {
        let mut view = Self::of(rules, state, None);
        view.seat(rules, state, battle, side);
        view
    }

    fn seat(&mut self, rules: &Rules, state: &State, id: BattleId, side: RealmId) {
        let brief = state
            .all_battles()
            .find(|battle| battle.id == id)
            .and_then(|battle| Some((Brief::of(rules, battle, battle.side(side)?, side), battle.side(side)?)));
        if let (Some(seen), Some((brief, side))) =
            (self.battles.iter_mut().chain(&mut self.waiting).find(|seen| seen.id == id), brief)
        {
            let own = vec![Contribution { points: side.total(), source: Source::Banner }];
            seen.brief = Some(Brief { guest: true, forces: Vec::new(), own, ..brief });
        }
    }

    fn add_memories(&mut self, state: &State, realm: RealmId, seen: &Seen) {
        let knowledge = &state.knowledge[realm.index()];
        for (at, &(turn, land)) in &knowledge.lands {
            self.lands[at.index()] = land;
            self.sight[at.index()] = Sight::Remembered(turn);
        }
        let unseen = knowledge.forces.iter().filter(|(_, trace)| !seen.contains(trace.at));
        self.sightings.extend(unseen.map(|(&id, trace)| Sighting::of(id, trace, Some(trace.turn), None)));
    }

    fn add_own(&mut self, rules: &Rules, state: &State, realm: RealmId) {
        for force in state.world.forces_of(realm) {
            let carrying = !force.id.is_banner() && state.world.cargo(force.id).is_some();
            self.forces.push(OwnForce { force: force.clone(), strength: rules.strength(state, force.id), carrying });
        }
        if !state.world[realm].out {
            rules.mechanics.each(|mechanic| mechanic.reveal(rules, state, realm, &mut self.notes));
        }
    }

    fn add_sight(&mut self, rules: &Rules, state: &State, seen: &Seen, fog: Fog) {
        for at in seen.iter() {
            self.lands[at.index()] = state.world[at];
            self.sight[at.index()] = Sight::Now;
        }
        for force in state.world.forces.values().filter(|force| Some(force.id.realm) != self.realm) {
            if let Some(trace) = Trace::of(force, state.turn).filter(|trace| seen.contains(trace.at)) {
                let points = (fog == Fog::Open && (force.id.is_banner() || force.points > 0))
                    .then(|| total(&rules.strength(state, force.id)));
                self.sightings.push(Sighting::of(force.id, &trace, None, points));
            }
        }
    }

    /// Short of blind fog, owners and capitals are public.
    fn add_owners(&mut self, rules: &Rules, state: &State, fog: Fog) {
        for (id, standing) in state.world.realm_ids().zip(&mut self.realms) {
            standing.lands = (fog != Fog::Blind || Some(id) == self.realm).then_some(0);
        }
        for (known, land) in self.lands.iter_mut().zip(&state.world.lands) {
            if let Some(count) = land.owner.and_then(|owner| self.realms[owner.index()].lands.as_mut()) {
                *count += 1;
            }
            if fog == Fog::Blind {
                known.owner = known.owner.filter(|&owner| !state.world[owner].out);
            } else {
                known.owner = land.owner;
                known.explored |= land.owner.is_some();
                let public = |&kind: &Settlement| kind == Settlement::Capital || rules.book.known_settlements;
                known.settlement = land.settlement.filter(public).or(known.settlement);
            }
        }
        for ((team, name), colour) in (0..).map(TeamId).zip(&rules.teams).zip(teams::team_colours(&rules.teams)) {
            let members = state.world.members(team);
            self.teams.push(TeamStanding { name: name.clone(), colour, members, score: None });
        }
    }

    fn add_scores(&mut self, rules: &Rules, state: &State) {
        for (id, standing) in state.world.realm_ids().zip(&mut self.realms) {
            standing.score = standing.lands.map(|_| victory::score(rules, state, id, &self.lands));
        }
        let is_public = fog_now(rules, state) != Fog::Blind;
        for (id, team) in (0..).map(TeamId).zip(&mut self.teams) {
            team.score = is_public.then(|| victory::team_score(rules, state, id, &self.lands));
        }
    }

    pub fn name(&self, realm: RealmId) -> &str {
        self.realms.get(realm.index()).map_or(self.neutrals, |standing| &standing.name)
    }

    pub fn realm_ids(&self) -> impl Iterator<Item = RealmId> + use<> {
        (0..self.realms.len() as u8).map(RealmId)
    }

    /// The view's own realm, a team-mate or an ally.
    pub fn is_friend(&self, realm: RealmId) -> bool {
        self.is_granted(realm, Bond::Peace)
    }

    /// The view's own realm, or one of its team.
    pub fn is_team_mate(&self, realm: RealmId) -> bool {
        self.realm.is_some_and(|own| self.team_mates(own, realm))
    }

    pub fn team_of(&self, realm: RealmId) -> Option<TeamId> {
        self.realms.get(realm.index())?.team
    }

    /// The same realm, or two of one team.
    pub fn team_mates(&self, a: RealmId, b: RealmId) -> bool {
        a == b || self.team_of(a).is_some_and(|team| self.team_of(b) == Some(team))
    }

    /// The colour of a realm's land on the map, which is its team's if it has one.
    pub fn land_colour(&self, realm: RealmId) -> Option<Colour> {
        let team = self.team_of(realm).and_then(|team| self.teams.get(team.index()));
        team.map(|team| team.colour).or(self.realms.get(realm.index()).map(|realm| realm.colour))
    }

    pub fn friendly_land(&self, at: TerritoryId) -> bool {
        self[at].owner.is_some_and(|owner| self.is_friend(owner))
    }

    pub fn own_land(&self, at: TerritoryId) -> bool {
        self.realm.is_some() && self[at].owner == self.realm
    }

    pub fn force(&self, id: ForceId) -> Option<&OwnForce> {
        self.forces.iter().find(|own| own.force.id == id)
    }

    /// The realm's forces that can be given orders.
    pub fn forces_on_map(&self) -> impl Iterator<Item = &Force> {
        self.forces.iter().map(|own| &own.force).filter(|force| force.at().is_some())
    }

    /// The foreign forces that are seen in a territory now.
    pub fn seen_at(&self, at: TerritoryId) -> impl Iterator<Item = &Sighting> {
        let first = self.sightings.partition_point(|sighting| sighting.at < at);
        let there = self.sightings[first..].iter().take_while(move |sighting| sighting.at == at);
        there.filter(|sighting| sighting.last_seen.is_none())
    }

    pub fn open_battles(&self) -> impl Iterator<Item = &BattleView> {
        self.battles.iter().filter(|battle| battle.outcome.is_none())
    }
}

/// The fog lifts when the campaign ends.
fn fog_now(rules: &Rules, state: &State) -> Fog {
    if state.stage == Stage::Over { Fog::Open } else { rules.fog }
}

impl Index<TerritoryId> for View {
    type Output = Land;

    fn index(&self, at: TerritoryId) -> &Land {
        &self.lands[at.index()]
    }
}

impl Standing {
    /// Every realm, with nothing counted yet.
    fn all(rules: &Rules, state: &State) -> Vec<Self> {
        let realms = &state.world.realms;
        let colours = teams::realm_colours(&rules.teams, realms.iter().map(|realm| (realm.colour, realm.team)));
        let standing = |(realm, colour): (&Realm, _)| {
            let (name, faction) = (realm.name.clone(), realm.faction.clone());
            Self { name, out: realm.out, lands: None, score: None, team: realm.team, faction, colour }
        };
        realms.iter().zip(colours).map(standing).collect()
    }
}

impl Sighting {
    fn of(id: ForceId, trace: &Trace, last_seen: Option<u32>, points: Option<Points>) -> Self {
        let Trace { at, fortified, inside, aboard, .. } = *trace;
        Self { at, realm: id.realm, kind: id.kind, fortified, inside, aboard, last_seen, points }
    }

    pub fn is_banner_afield(&self) -> bool {
        self.kind.marches() && !self.inside && !self.aboard
    }
}

impl BattleView {
    fn of(rules: &Rules, battle: &Battle, reader: Option<RealmId>, fog: Fog) -> Self {
        let brief = reader.and_then(|reader| Some(Brief::of(rules, battle, battle.played_by(reader)?, reader)));
        let there = reader.is_some_and(|reader| battle.shows_place_to(reader));
        Self {
            id: battle.id,
            at: ((fog != Fog::Blind && battle.has_place()) || there).then_some(battle.at),
            commander: battle.commander,
            scenario: battle.scenario.clone(),
            sides: battle.sides.iter().map(|side| side.realm).collect(),
            outcome: battle.outcome,
            brief,
        }
    }
}

impl Brief {
    fn of(rules: &Rules, battle: &Battle, side: &Side, reader: RealmId) -> Self {
        let mut own = side.points.clone();
        // An ally of the leader sees its own part, and the rest as one sum.
        if side.realm != reader && side.realm != RealmId::NEUTRAL {
            own.retain(|part| part.source == Source::AlliedSupport(reader));
            let parts =
                [(total(&own), Source::Banner), (side.total() - total(&own), Source::AlliedSupport(side.realm))];
            own = parts.map(|(points, source)| Contribution { points, source }).into();
        }
        let known = |other: &Side| (other == side || !rules.hides_totals()).then(|| other.total());
        Self {
            stake: battle.stake,
            guest: false,
            side: side.realm,
            forces: side.forces().filter(|force| force.realm == reader).collect(),
            own,
            armies: battle.sides.iter().map(|other| (known(other), other.effects.clone())).collect(),
            effects: battle.effects.clone(),
            fates: Vec::new(),
        }
    }
}
