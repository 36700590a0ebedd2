//! The campaign as a formula reads it: the truth for what happens, and a view for all that is shown.

use super::ledger::{Bonus, Holder, Tallies, Thing};
use super::program::Counter;
use super::written::{CounterOn, Per};
use crate::engine::games::Scoreboard;
use crate::engine::ids::TeamId;
use crate::engine::mechanics::prelude::*;
use crate::engine::rulebook::Fog;
use crate::engine::victory;
use crate::engine::view::Sight;

/// What a view holds of a club's own rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnView {
    tallies: Tallies,
    homes: Vec<Option<TerritoryId>>,
    /// The next turn's first rules are running.
    is_between_turns: bool,
    /// The realms that have a game without forces to come this turn.
    booked: BTreeSet<RealmId>,
    /// The territories that such games, and those that wait, are for. Under blind fog only those in sight.
    staked: BTreeSet<TerritoryId>,
    /// What waits for the reader's next game.
    pub bonuses: Vec<Bonus>,
}

#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub rules: &'a Rules,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Truth(&'a State),
    /// For one realm's score in the standings: what everyone may know, with the lands as the reader knows them.
    Standing(&'a State, &'a [Land], RealmId),
    Seen(&'a View),
}

/// A foreign force in a view has no number that the reader may know, so it is numbered down from here.
const UNNUMBERED: u16 = u16::MAX;

impl OwnView {
    /// `view` has all else that its reader knows.
    pub(in crate::engine) fn of(rules: &Rules, state: &State, view: &View) -> Self {
        if rules.own.is_idle() {
            return Self::default();
        }
        let (ledger, board) = (&state.mechanics.own, Board::seen(rules, view));
        let known = |counter: &Counter| {
            let mut values = ledger.tallies.get(&counter.name)?.clone();
            if !board.is_public(counter) {
                let seen = values.iter().filter(|(holder, _)| board.shows(counter, **holder));
                values = seen.map(|(&holder, &value)| (holder, value)).collect::<BTreeMap<_, _>>().into();
            }
            // That there are hidden values is a secret too.
            (!values.is_empty()).then(|| (counter.name.clone(), values))
        };
        let seen_capital = |realm| {
            rules
                .map
                .ids()
                .find(|&at| view[at].owner == Some(realm) && view[at].settlement == Some(Settlement::Capital))
        };
        let home = |realm: RealmId| match board.fog() != Fog::Blind || view.realm == Some(realm) {
            true => state.world[realm].capital,
            false => seen_capital(realm),
        };
        let booked = ledger.booked.iter().flat_map(|game| game.stakes.iter().copied());
        let staked = booked.chain(state.waiting_battles().flat_map(super::games::stakes));
        Self {
            staked: staked.filter(|at| board.fog() != Fog::Blind || view.sight[at.index()] == Sight::Now).collect(),
            tallies: rules.own.counters.iter().filter_map(known).collect(),
            homes: state.world.realm_ids().map(home).collect(),
            is_between_turns: state.stage <= Stage::Open,
            booked: ledger.booked.iter().flat_map(|game| game.sides).collect(),
            bonuses: ledger.bonuses.iter().filter(|bonus| Some(bonus.realm) == view.realm).cloned().collect(),
        }
    }
}

impl<'a> Board<'a> {
    pub(super) fn truth(rules: &'a Rules, state: &'a State) -> Self {
        Self { rules, source: Source::Truth(state) }
    }

    pub(super) fn standing(rules: &'a Rules, state: &'a State, lands: &'a [Land], realm: RealmId) -> Self {
        Self { rules, source: Source::Standing(state, lands, realm) }
    }

    pub fn seen(rules: &'a Rules, view: &'a View) -> Self {
        Self { rules, source: Source::Seen(view) }
    }

    fn state(&self) -> Result<&'a State, &'a View> {
        match self.source {
            Source::Truth(state) | Source::Standing(state, ..) => Ok(state),
            Source::Seen(view) => Err(view),
        }
    }

    pub(super) fn is_truth(&self) -> bool {
        matches!(self.source, Source::Truth(_))
    }

    /// The work of finding one realm's score.
    pub(super) fn score_work(&self) -> usize {
        if self.is_truth() { 100 + self.rules.map.territories.len() / 4 } else { 1 }
    }

    fn is_over(&self) -> bool {
        self.state()
            .map_or_else(|view| view.phase == crate::engine::state::Phase::Over, |state| state.stage == Stage::Over)
    }

    fn fog(&self) -> Fog {
        if self.is_over() { Fog::Open } else { self.rules.fog }
    }

    /// The state's own number moves on only as the orders open, which is after a turn's first rules have run.
    pub fn turn(&self) -> u32 {
        match self.state() {
            Ok(state) => state.turn + u32::from(state.stage <= Stage::Open),
            Err(view) => view.turn + u32::from(view.own.is_between_turns),
        }
    }

    fn lands(&self) -> &'a [Land] {
        match self.source {
            Source::Truth(state) => &state.world.lands,
            Source::Standing(_, lands, _) => lands,
            Source::Seen(view) => &view.lands,
        }
    }

    pub fn land(&self, at: TerritoryId) -> Land {
        self.lands().get(at.index()).copied().unwrap_or_default()
    }

    /// The territories of a realm or a team.
    pub(super) fn holdings(&self, of: Thing) -> Vec<TerritoryId> {
        let is_theirs = |owner| if let Thing::Realm(realm) = of { owner == realm } else { self.belongs(owner, of) };
        let held = self.rules.map.ids().zip(self.lands()).filter(|(_, land)| land.owner.is_some_and(is_theirs));
        held.map(|(at, _)| at).filter(|&at| self.rules.map[at].terrain.is_habitable()).collect()
    }

    /// Those that can be owned.
    pub fn territories(&self) -> impl Iterator<Item = TerritoryId> + use<'a> {
        let map = &self.rules.map;
        map.ids().filter(move |&at| map[at].terrain.is_habitable())
    }

    pub fn neighbours(&self, of: TerritoryId) -> impl Iterator<Item = TerritoryId> + use<'a> {
        let map = &self.rules.map;
        map.neighbours(of).filter(move |&at| map[at].terrain.is_land())
    }

    pub fn living(&self) -> Vec<RealmId> {
        match self.state() {
            Ok(state) => state.world.living(),
            Err(view) => view.realm_ids().filter(|realm| !view.realms[realm.index()].out).collect(),
        }
    }

    fn team_id(&self, realm: RealmId) -> Option<TeamId> {
        match self.state() {
            Ok(state) => state.world.realms.get(realm.index())?.team,
            Err(view) => view.realms.get(realm.index())?.team,
        }
    }

    pub fn team(&self, realm: RealmId) -> Thing {
        self.team_id(realm).map_or(Thing::Realm(realm), Thing::Team)
    }

    pub fn teams(&self) -> Vec<Thing> {
        Vec::from_iter(self.living().into_iter().map(|realm| self.team(realm)).collect::<BTreeSet<_>>())
    }

    /// The realm that a thing belongs to. A team's is the first of its realms.
    pub fn owner(&self, thing: Thing) -> Option<RealmId> {
        match thing {
            Thing::Realm(realm) => Some(realm),
            Thing::Territory(at) => self.land(at).owner,
            Thing::Force(force) => Some(force.realm),
            Thing::Team(_) => self.members(thing).first().copied(),
            Thing::Campaign => None,
        }
    }

    /// A team's living realms, or the realm that another thing belongs to.
    pub fn members(&self, thing: Thing) -> Vec<RealmId> {
        match thing {
            Thing::Team(_) => self.living().into_iter().filter(|&realm| self.team(realm) == thing).collect(),
            _ => self.owner(thing).into_iter().collect(),
        }
    }

    /// Whether a realm is the realm, or is in the team.
    pub fn belongs(&self, realm: RealmId, to: Thing) -> bool {
        to == Thing::Realm(realm) || self.team(realm) == to
    }

    pub fn friends(&self, a: RealmId, b: RealmId) -> bool {
        match self.source {
            Source::Truth(state) => state.world.friends(a, b),
            Source::Seen(view) if view.realm == Some(a) => view.is_friend(b),
            Source::Seen(view) if view.realm == Some(b) => view.is_friend(a),
            _ => self.team(a) == self.team(b),
        }
    }

    pub fn home(&self, realm: RealmId) -> Option<TerritoryId> {
        match self.state() {
            Ok(state) => state.world.realms.get(realm.index())?.capital,
            Err(view) => *view.own.homes.get(realm.index())?,
        }
    }

    pub fn is_home(&self, at: TerritoryId) -> bool {
        match self.state() {
            Ok(state) => state.world.realms.iter().any(|realm| !realm.out && realm.capital == Some(at)),
            Err(view) => view.own.homes.iter().zip(&view.realms).any(|(home, realm)| !realm.out && *home == Some(at)),
        }
    }

    pub fn name(&self, thing: Thing) -> &'a str {
        match (thing, self.state()) {
            (Thing::Realm(realm), Ok(state)) => state.world.realms.get(realm.index()).map_or("", |it| &it.name),
            (Thing::Realm(realm), Err(view)) => view.name(realm),
            (Thing::Team(team), _) => self.rules.teams.get(team.index()).map_or("", String::as_str),
            (Thing::Territory(at), _) => self.rules.map.territories.get(at.index()).map_or("", |it| &it.name),
            _ => "",
        }
    }

    pub fn faction(&self, realm: RealmId) -> Option<&'a str> {
        match self.state() {
            Ok(state) => state.world.realms.get(realm.index())?.faction.as_deref(),
            Err(view) => view.realms.get(realm.index())?.faction.as_deref(),
        }
    }

    pub fn results(&self) -> &'a Scoreboard {
        self.state().map_or_else(|view| &view.games, |state| &state.games.board)
    }

    pub fn purse(&self, realm: RealmId) -> Option<u32> {
        match self.source {
            Source::Truth(state) => Some(state.world.realms.get(realm.index())?.purse.balance),
            Source::Seen(view) if view.realm == Some(realm) => Some(view.purse.balance),
            _ => None,
        }
    }

    /// As in the standings.
    pub fn score(&self, of: Thing) -> Option<u32> {
        match (self.source, of) {
            (Source::Truth(state), Thing::Realm(realm)) => {
                Some(victory::score(self.rules, state, realm, &state.world.lands))
            }
            (Source::Truth(state), Thing::Team(team)) => {
                Some(victory::team_score(self.rules, state, team, &state.world.lands))
            }
            (Source::Seen(view), Thing::Realm(realm)) => view.realms.get(realm.index())?.score,
            (Source::Seen(view), Thing::Team(team)) => view.teams.get(team.index())?.score,
            _ => None,
        }
    }

    /// The armies on the map that are known of, each with where it is.
    pub fn forces(&self) -> Vec<(ForceId, TerritoryId)> {
        let placed = |force: &Force| Some((force.id, force.at().filter(|_| force.id.is_banner())?));
        match self.source {
            Source::Standing(..) if self.fog() != Fog::Open => Vec::new(),
            Source::Truth(state) | Source::Standing(state, ..) => {
                state.world.forces.values().filter_map(placed).collect()
            }
            Source::Seen(view) => {
                let seen = view
                    .sightings
                    .iter()
                    .zip((0..=UNNUMBERED).rev())
                    .filter(|(it, _)| it.last_seen.is_none() && it.kind.marches());
                let seen = seen.map(|(it, number)| (ForceId { realm: it.realm, kind: it.kind, number }, it.at));
                view.forces_on_map().filter_map(placed).chain(seen).collect()
            }
        }
    }

    /// A force of which everything is known.
    pub fn force(&self, id: ForceId) -> Option<&'a Force> {
        self.state().map_or_else(|view| view.force(id).map(|own| &own.force), |state| state.world.forces.get(&id))
    }

    fn sighting(&self, id: ForceId) -> Option<&'a crate::engine::view::Sighting> {
        self.state().err()?.sightings.get(usize::from(UNNUMBERED - id.number))
    }

    pub fn whereabouts(&self, id: ForceId) -> Option<TerritoryId> {
        self.force(id).map_or_else(|| self.sighting(id).map(|seen| seen.at), Force::at)
    }

    pub fn force_points(&self, id: ForceId) -> Option<Points> {
        self.force(id).map_or_else(|| self.sighting(id)?.points, |force| Some(force.points))
    }

    pub fn is_fortified(&self, id: ForceId) -> bool {
        self.force(id).map_or_else(|| self.sighting(id).is_some_and(|seen| seen.fortified), |force| force.fortified)
    }

    pub fn has_moved(&self, id: ForceId) -> bool {
        matches!(self.source, Source::Truth(state) if state.conduct(id) == Conduct::Moved)
    }

    /// Whether it has a part in a battle of this turn, or in one that waits.
    pub fn is_busy(&self, thing: Thing) -> bool {
        match (self.source, thing) {
            (Source::Truth(state), _) => {
                let booked = state.mechanics.own.booked.iter().any(|game| match thing {
                    Thing::Realm(realm) => game.sides.contains(&realm),
                    _ => matches!(thing, Thing::Territory(at) if game.stakes.contains(&at)),
                });
                let involves = |battle: &Battle| match thing {
                    Thing::Realm(realm) => battle.side(realm).is_some(),
                    Thing::Territory(at) => super::games::stakes(battle).contains(&at),
                    _ => battle.forces().any(|force| Thing::Force(force) == thing),
                };
                // Last turn's battles are cleared only as the orders open.
                let current = state.fought.iter().chain(&state.battles).filter(|_| state.stage > Stage::Open);
                booked || current.chain(state.waiting_battles()).any(involves)
            }
            (Source::Seen(view), _) => {
                let mut battles = view.battles.iter().filter(|_| !view.own.is_between_turns).chain(&view.waiting);
                match thing {
                    Thing::Realm(realm) => {
                        view.own.booked.contains(&realm) || battles.any(|it| it.sides.contains(&realm))
                    }
                    Thing::Territory(at) => view.own.staked.contains(&at) || battles.any(|it| it.at == Some(at)),
                    _ => battles
                        .filter_map(|it| it.brief.as_ref())
                        .flat_map(|it| &it.forces)
                        .any(|&it| Thing::Force(it) == thing),
                }
            }
            _ => false,
        }
    }

    /// Whether everyone knows every value of a counter.
    pub(super) fn is_public(&self, counter: &Counter) -> bool {
        let in_the_open = match counter.on {
            CounterOn::Campaign => true,
            CounterOn::Force => self.fog() == Fog::Open,
            _ => self.fog() != Fog::Blind,
        };
        self.is_over() || (in_the_open && !counter.secret)
    }

    /// A realm knows its team's counters, and those of a territory in its sight that are no secret.
    pub fn shows(&self, counter: &Counter, holder: Holder) -> bool {
        let is_ours = |reader| {
            let whose = holder.per.unwrap_or(holder.of);
            whose == self.team(reader)
                || (!matches!(whose, Thing::Team(_))
                    && self.owner(whose).is_some_and(|it| self.team(it) == self.team(reader)))
        };
        match (self.source, holder.of) {
            (Source::Truth(_), _) => true,
            (Source::Seen(view), Thing::Force(force))
                if self.sighting(force).is_some() && view.force(force).is_none() =>
            {
                false
            }
            _ if self.is_public(counter) => true,
            (Source::Standing(_, _, realm), of) => !counter.secret && !matches!(of, Thing::Force(_)) && is_ours(realm),
            (Source::Seen(view), Thing::Force(force)) => view.realm == Some(force.realm),
            (Source::Seen(view), Thing::Territory(at)) if holder.per.is_none() || !view.realm.is_some_and(is_ours) => {
                view.sight.get(at.index()) == Some(&Sight::Now) && (!counter.secret || view.realm.is_some_and(is_ours))
            }
            (Source::Seen(view), _) => view.realm.is_some_and(is_ours),
        }
    }

    /// A counter's stored value, unless it is hidden.
    pub fn tally(&self, counter: &Counter, holder: Holder) -> Option<i64> {
        let tallies = self.state().map_or_else(|view| &view.own.tallies, |state| &state.mechanics.own.tallies);
        self.shows(counter, holder).then(|| counter.read(tallies, holder))
    }

    /// Everything that has a value of a counter.
    pub fn holders(&self, counter: &Counter) -> Vec<Holder> {
        let realms = || self.living().into_iter().map(Thing::Realm).collect();
        let things: Vec<Thing> = match counter.on {
            CounterOn::Campaign => vec![Thing::Campaign],
            CounterOn::Realm => realms(),
            CounterOn::Team => self.teams(),
            CounterOn::Territory => self.territories().map(Thing::Territory).collect(),
            CounterOn::Force => self.forces().into_iter().map(|(force, _)| force.into()).collect(),
        };
        let sharers: Vec<_> = match counter.per {
            None => vec![None],
            Some(Per::Realm) => realms().into_iter().map(Some).collect(),
            Some(Per::Team) => self.teams().into_iter().map(Some).collect(),
        };
        things.into_iter().flat_map(|of| sharers.iter().map(move |&per| Holder { of, per })).collect()
    }
}
