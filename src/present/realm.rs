//! A realm's own affairs, and the standings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::mechanics::condition;
use super::text::{bullets, count, lines, list, number, stack};
use super::{Voice, settlement_name};
use crate::engine::ids::RealmId;
use crate::engine::mechanics::Feature;

use crate::engine::points::total;
use crate::engine::view::{Note, OwnForce, Sighting};
use crate::engine::world::Place;

impl Voice<'_> {
    /// The best score first. `remark` adds to a realm's line.
    pub fn standings(&self, remark: impl Fn(RealmId) -> String) -> String {
        if self.has_scoreboard() {
            return self.scoreboard(remark);
        }
        let mut realms: Vec<_> = self.view.realm_ids().zip(&self.view.realms).collect();
        realms.sort_by_key(|(realm, standing)| {
            let has_won = self.view.victory.iter().any(|victory| victory.winners.contains(realm));
            (standing.out, Reverse((standing.score.unwrap_or(self.view.club.board.score(self.rules, *realm)), has_won)))
        });
        lines(realms.into_iter().map(|(realm, standing)| {
            let score = match standing.score {
                _ if standing.out => ": fallen".into(),
                score if self.rules.club.league => self.league_line(realm, score),
                Some(score) => format!(": {}", count(score as usize, self.rules.score_name())),
                None => String::new(),
            };
            format!("{}{}{score}{}", self.flag(realm), self.faction(realm), remark(realm))
        }))
    }

    /// Who has taken what since the owners were as given.
    pub fn conquests(&self, before: &[Option<RealmId>]) -> Vec<String> {
        let mut taken = BTreeMap::<_, Vec<_>>::new();
        for (at, &was) in self.rules.map.ids().zip(before) {
            if let Some(owner) = self.view[at].owner.filter(|&owner| Some(owner) != was) {
                taken.entry((owner, was)).or_default().push(self.place(at));
            }
        }
        let line = |((owner, was), places): ((_, Option<_>), _)| match was {
            Some(was) => format!("{} took {} from {}.", self.realm(owner), list(places, "and"), self.realm(was)),
            None => format!("{} claimed {}.", self.realm(owner), list(places, "and")),
        };
        taken.into_iter().map(line).collect()
    }

    /// "1st Banner at C4, 4,300 points".
    pub fn muster(&self, own: &OwnForce) -> String {
        let points = Some(total(&own.strength)).filter(|&points| points > 0);
        let ships = self.make_up(&own.force).filter(|_| !own.force.id.is_banner());
        let points = ships.or(points.map(|points| self.size_of(own.force.id.is_banner(), points)));
        let points = points.map(|points| format!(", {points}")).unwrap_or_default();
        format!(
            "**{}** {}{points}{}",
            self.force(own.force.id),
            self.whereabouts(own),
            self.force_counters(own.force.id)
        )
    }

    fn whereabouts(&self, own: &OwnForce) -> String {
        let conditions: String = own.force.conditions.keys().map(|&it| format!(", {}", condition(it).0)).collect();
        let idle = Some(own.force.points - own.force.fielded()).filter(|&idle| idle > 0);
        let idle = idle.map(|idle| format!(" ({} points cannot fight)", number(idle))).unwrap_or_default();
        format!("{}{conditions}{idle}", self.post(own))
    }

    fn post(&self, own: &OwnForce) -> String {
        match own.force.place {
            Place::Field(at) if own.force.frozen => format!("at {}, waiting for its battle", self.place(at)),
            Place::Field(at) if own.force.fortified => format!("at {}, fortified", self.place(at)),
            Place::Field(at) if own.carrying => format!("at {}, with troops aboard", self.place(at)),
            Place::Field(at) => format!("at {}", self.place(at)),
            Place::Inside(at) => format!("besieged in {}", self.place(at)),
            Place::Aboard { at, .. } => format!("aboard a fleet at {}", self.place(at)),
            Place::Voyage { to, due, .. } => format!("at sea, due at {} on turn {due}", self.place(to)),
            Place::Scattered { .. } => "routed, and off the map until it regroups".into(),
        }
    }

    /// Forces, lands, treaties and what has been seen.
    pub fn affairs(&self) -> String {
        let force = |own: &OwnForce| {
            let strength = if own.strength.is_empty() {
                String::new()
            } else {
                format!(": {}", self.make_up(&own.force).unwrap_or_else(|| self.sum(&own.strength)))
            };
            format!(
                "**{}** {}{strength}{}",
                self.force(own.force.id),
                self.whereabouts(own),
                self.force_counters(own.force.id)
            )
        };
        let section = |title: &str, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!("### {title}\n{}", bullets(items)),
        };
        stack([
            self.own_status(),
            section("Forces", self.view.forces.iter().map(force).collect()),
            self.accounts(),
            section("Lands", self.lands().into_iter().chain(self.garrisons()).collect()),
            self.own_territories(),
            self.own_awards(),
            section("Affairs", self.deals().chain(self.view.notes.iter().filter_map(|note| self.note(note))).collect()),
            section("Other forces", self.view.sightings.iter().map(|seen| self.sighting(seen)).collect()),
        ])
    }

    fn lands(&self) -> Vec<String> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for at in self.rules.map.ids().filter(|&at| self.view.own_land(at)) {
            let land = &self.view[at];
            let state = Some(self.province(at).join(", ")).filter(|state| !state.is_empty());
            let place = format!("{}{}", self.place(at), state.map(|state| format!(" ({state})")).unwrap_or_default());
            kinds.entry((land.razed, land.standing().is_none(), land.standing())).or_default().push(place);
        }
        let line = |((razed, _, site), places): ((_, _, Option<_>), Vec<_>)| {
            let kind = if razed {
                "razed"
            } else {
                site.map_or(
                    if self.rules.mechanics.provides(Feature::CountedUnits) { "territories" } else { "open land" },
                    settlement_name,
                )
            };
            format!("{}: {}", super::text::capitalise(kind), places.join(", "))
        };
        kinds.into_iter().map(line).collect()
    }

    fn note(&self, note: &Note) -> Option<String> {
        Some(match *note {
            Note::Economy(ref note) => self.economy_note(note),
            Note::Supply(ref note) => self.supply_note(note)?,
            Note::Empire(ref note) => self.empire_note(note)?,
            Note::Hardship(ref note) => self.hardship_note(note),
            Note::Intrigue(ref note) => self.intrigue_note(note),
            Note::Allowance { banners, next } => {
                format!(
                    "Your land keeps {}. Another needs {}.",
                    count(banners, "banner"),
                    count(next, "more unrazed hex")
                )
            }
            Note::Siege { at, besieger, engines, hardship } => {
                let hunger =
                    if hardship == 0 { String::new() } else { format!(" Starvation rolls are at {hardship:+}.") };
                let besieger = if self.is_reader(besieger) { "you".into() } else { self.realm(besieger) };
                format!(
                    "{} is besieged by {besieger}, with {} points of engines.{hunger}",
                    self.place(at),
                    number(engines)
                )
            }
            Note::Deal(ref note) => self.deal_note(note),
        })
    }

    pub fn sighting(&self, seen: &Sighting) -> String {
        let traits = [
            seen.points.map(|points| self.size_of(seen.kind.marches(), points)),
            seen.fortified.then(|| "fortified".into()),
            seen.inside.then(|| "behind walls".into()),
            seen.aboard.then(|| "aboard a fleet".into()),
            seen.last_seen.map(|turn| format!("last seen on turn {turn}")),
        ];
        let traits: String = traits.into_iter().flatten().map(|text| format!(", {text}")).collect();
        format!("{} {} at {}{traits}", self.whose(seen.realm), super::text::id(&seen.kind), self.place(seen.at))
    }
}
