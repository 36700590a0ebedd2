//! Orders in words: as choices, as warnings, and as reasons why one cannot be given.

use super::facts::barrier;
use super::text::{capitalise, escape, list, quote};
use super::{Voice, reference, settlement_name};
use crate::engine::decisions::Word;
use crate::engine::figures::NotWhole;
use crate::engine::ids::{ForceId, TerritoryId};
use crate::engine::map::Trait;
use crate::engine::mechanics::MechanicId;
use crate::engine::mechanics::contact::guarded;
use crate::engine::mechanics::movement::{routes, theatres};
use crate::engine::names::{Miss, identity};
use crate::engine::notation::{self, Slip};
use crate::engine::offers::{self, Warning};
use crate::engine::orders::{Instruction, Order, Verb};
use crate::engine::view::Sight;
use crate::engine::world::{Force, Place};

/// "There is no realm “Blu”. Did you mean Bluewater?", and what there is.
pub fn miss(what: &str, miss: &Miss, known: impl IntoIterator<Item = String>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<_> = known.into_iter().take(MOST_LISTED + 1).collect();
    let hint = match &miss.nearest {
        Some(_) => format!(" Did you mean {}?", list(miss.guesses().map(|name| format!("**{}**", escape(name))), "or")),
        None if known.is_empty() || known.len() > MOST_LISTED => " Pick one from the list as you type.".into(),
        None => format!(" Choose {}.", list(known, "or")),
    };
    format!("There is no {what} {}.{hint}", quote(&miss.typed))
}

pub fn not_whole(typed: &str, why: NotWhole) -> String {
    match why {
        NotWhole::Several => format!("{} is several numbers, and this setting takes one.", quote(typed)),
        NotWhole::Unreadable => format!("{} is not a whole number. Write it in digits.", quote(typed)),
    }
}

impl Voice<'_> {
    pub(super) fn bare_order(&self, order: Order) -> String {
        let to = order.to.map(|to| format!("{} {}", if order.verb.travels() { " to" } else { "" }, self.place(to)));
        format!("{}{}", order.verb.id(), to.unwrap_or_default())
    }

    /// An order as a choice: "Attack Blue's fortress at C4; river, 2 in 3 to cross".
    pub fn order(&self, force: &Force, order: Order) -> String {
        if !self.view.breaking.is_empty() {
            return Voice { view: &self.view.after_breaking(), ..*self }.order(force, order);
        } else if let Some(at) = order.path().into_iter().find(|&at| force.id.is_banner() && self.view.is_kept_out(at))
        {
            let whose = self.view[at].owner.map(|owner| self.whose(owner)).unwrap_or_default();
            return format!("Stop short of {}, {whose} land, unless you break your peace", self.place(at));
        }
        let here = force.at().map(|at| self.place(at)).unwrap_or_default();
        let deed = match (order.verb, order.to) {
            _ if let Some(deed) = self.empire_order(force, order) => deed,
            (Verb::Hold, _) => format!("Hold at {here}"),
            (Verb::Move, Some(to)) if force.id.is_banner() => self.march(to),
            (Verb::Move, Some(to)) => format!("Sail to {}", self.place(to)),
            (Verb::ForceMarch, Some(to)) if order.via[0].is_some_and(|via| guarded(self.rules, self.view, via)) => {
                format!("Forced march that defenders will stop short of {}", self.place(to))
            }
            (Verb::ForceMarch, Some(to)) => format!("Forced march: {}", self.march(to)),
            (Verb::ScoutTerrain, to) => format!("Study the ground at {}", to.map_or(here, |to| self.place(to))),
            (Verb::Take, _) => format!("Take the settlement at {here}"),
            (Verb::Reorganize, _) => format!("Reorganize at {here}"),
            (Verb::Transfer, Some(to)) => format!("Transfer troops to the banner at {}", self.place(to)),
            (Verb::Scout, Some(to)) => format!("Scout {}", self.place(to)),
            (Verb::Raze, Some(to)) => format!("Raze {here}, then march to {}", self.place(to)),
            (Verb::Load, _) if force.id.is_banner() => format!("Board a fleet at {here}"),
            (Verb::Load, _) => format!("Load a banner at {here}"),
            (Verb::Unload, _) => format!("Unload at {here}"),
            (Verb::Attack, to) => format!("Attack fleets at {}", to.map_or(here, |to| self.place(to))),
            (Verb::BuildBridge, _) => format!("Build a bridge at {here}"),
            (Verb::BuildRoad, _) => format!("Build a road at {here}"),
            (verb, _) => format!("{} {here}", capitalise(verb.id())),
        };
        let via = list(order.via.into_iter().flatten().map(|via| self.place(via)), "and");
        let by_road = if self.rules.mechanics.includes(MechanicId::Engineering) && order.verb == Verb::Move {
            " by road"
        } else {
            ","
        };
        let via = if via.is_empty() { via } else { format!("{by_road} through {via}") };
        let plan = match order.plan {
            Some(Word::Siege) => " and besiege",
            Some(Word::Assault) => " and assault",
            Some(Word::Stay) => " and stay inside",
            Some(Word::Sally) => " and sally out",
            Some(Word::Garrison) => ", leaving a garrison",
            Some(Word::Abandon) => ", leaving no garrison",
            _ => "",
        };
        let (crossing, price) =
            (self.crossing(force, order).unwrap_or_default(), self.price(Instruction::Order(force.id, order)));
        format!("{deed}{via}{plan}{crossing}{price}")
    }

    /// What the rulebook says an order does, or what is known of where it goes.
    pub fn order_detail(&self, order: Order) -> String {
        match order.to.filter(|_| order.verb == Verb::Move) {
            Some(to) => self.ground(to),
            None => self
                .rules
                .book
                .orders
                .get(&order.verb)
                .map(|text| reference::expand(self.rules, text))
                .unwrap_or_default(),
        }
    }

    fn ground(&self, at: TerritoryId) -> String {
        let (territory, land) = (&self.rules.map[at], &self.view[at]);
        let unexplored = !land.explored && territory.terrain.is_land() && self.view.sight[at.index()] == Sight::Now;
        let traits = [
            Some(super::text::id(&territory.terrain).replace('-', " ")),
            territory.forest.then(|| "forest".into()),
            unexplored.then(|| "unexplored".into()),
            territory.has(Trait::SupplyCenter).then(|| "supply center".into()),
            (land.defence > 0).then(|| format!("defence {}", land.defence)),
            land.razed.then(|| "razed".into()),
            land.besieged.then(|| "under siege".into()),
        ];
        capitalise(&traits.into_iter().flatten().chain(self.province(at)).collect::<Vec<_>>().join(", "))
    }

    fn march(&self, to: TerritoryId) -> String {
        let (land, place) = (&self.view[to], self.place(to));
        let enemy = self.view.seen_at(to).find(|seen| seen.is_banner_afield() && !self.view.is_friend(seen.realm));
        let site = land.standing().map(settlement_name);
        // Where a club's own rules say what comes of a move, it may take nothing.
        let takes = !self.rules.own.bodies().any(|rule| rule.uses.sets_force_battles);
        match (land.owner, enemy) {
            (Some(owner), _) if !self.view.is_friend(owner) && self.rules.mechanics.walled(land) => {
                format!("Attack {} {} at {place}", self.whose(owner), site.unwrap_or("walls"))
            }
            (_, Some(enemy)) => format!("Attack {} {} at {place}", self.whose(enemy.realm), enemy.kind.id()),
            (owner, _)
                if !self.view.friendly_land(to) && self.rules.mechanics.defenders(self.rules, self.view, to) > 0 =>
            {
                match (owner, site) {
                    (Some(owner), _) => format!("Attack {} {} at {place}", self.whose(owner), site.unwrap_or("land")),
                    (None, Some(site)) => format!("Attack the {site} at {place}"),
                    (None, None) => format!("Attack the natives of {place}"),
                }
            }
            (owner, _) if !self.view.friendly_land(to) && self.rules.mechanics.holds_out(land) => {
                format!("Move to {place}, {} settlement", owner.map_or("a neutral".into(), |owner| self.whose(owner)))
            }
            (None, _) if !takes => format!("Move to {place}"),
            (Some(owner), _) if !self.view.is_friend(owner) && takes => {
                format!("Move to {place} and take {} {}", self.whose(owner), site.unwrap_or("land"))
            }
            (Some(owner), _) => format!("Move to {place}, {} {}", self.whose(owner), site.unwrap_or("land")),
            (None, _) => format!("Move to {place} and claim it"),
        }
    }

    fn crossing(&self, force: &Force, order: Order) -> Option<String> {
        let (mut from, mut came_from) = (force.afield()?, force.came_from);
        let kind = order.path().into_iter().find_map(|to| {
            let kind = routes::foresee(self.rules, self.view, came_from, from, to);
            (came_from, from) = (Some(from), to);
            kind
        })?;
        let (hits, all) = self.rules.book.tables.get(routes::TABLE)?.chance(routes::FOUND);
        Some(format!("; {}, {hits} in {all} to cross", barrier(kind)))
    }

    pub fn instruction(&self, instruction: Instruction) -> String {
        match instruction {
            Instruction::Order(id, order) => {
                let words =
                    self.view.force(id).map_or_else(|| self.bare_order(order), |own| self.order(&own.force, order));
                format!("**{}**: {words}{}", self.force(id), self.bound_for(id, order))
            }
            Instruction::Decree(decree) => self.decree(decree),
        }
    }

    /// " · on the way to Oakhurst (L9)", if the order is a step toward the force's goal.
    pub(super) fn bound_for(&self, force: ForceId, order: Order) -> String {
        let goal = self.view.goals.iter().find(|it| it.force == force && it.step == order && order.to != Some(it.to));
        goal.map(|goal| format!(" · on the way to {}", self.place(goal.to))).unwrap_or_default()
    }

    /// An order that may make no sense from where its force now is.
    pub fn withdrawn(&self, force: ForceId, order: Order) -> String {
        format!("**{}**: {}", self.force(force), self.bare_order(order))
    }

    /// The offered order that is shown in these words, so that a line copied from a sheet or a menu can be given.
    pub fn shown_as(&self, typed: &str) -> Option<Instruction> {
        let orders = self.view.forces_on_map().flat_map(|force| {
            offers::offers(self.rules, self.view, force).into_iter().flat_map(move |offer| {
                let plans = [None].into_iter().chain(offer.plans.iter().copied().map(Some));
                plans.map(move |plan| Instruction::Order(force.id, Order { plan, ..offer.order }))
            })
        });
        let decrees = offers::decrees(self.rules, self.view).into_iter().map(Instruction::Decree);
        let typed = identity(typed);
        // Its chance to cross, or its price, may be left off.
        let fits = |shown: String| {
            let mut ends = shown.match_indices([';', '·']).map(|(at, _)| at).chain([shown.len()]);
            ends.any(|end| identity(&shown[..end]) == typed)
        };
        let mut fitting = orders.chain(decrees).filter(|&line| fits(self.instruction(line)));
        fitting.next().filter(|first| fitting.all(|other| other == *first))
    }

    /// Why a typed line cannot be saved with an earlier one, if only one of the two could be kept.
    pub fn clash(&self, typed: &str, earlier: Instruction, later: Instruction) -> Option<String> {
        match (earlier, later) {
            (Instruction::Decree(decree), _) if earlier == later && decree.parts().amount.is_some() => Some(format!(
                "{} is written twice, and would count once. Keep one, with the whole amount.",
                quote(typed)
            )),
            _ if earlier == later => None,
            (Instruction::Order(force, _), Instruction::Order(same, _)) if force == same => {
                Some(format!("{}: {} has two orders. Keep one.", quote(typed), self.force(force)))
            }
            (Instruction::Decree(first), Instruction::Decree(second)) if first.contradicts(second) => {
                Some(format!("{} would replace an earlier line: {}. Keep one.", quote(typed), self.decree(first)))
            }
            _ => None,
        }
    }

    pub fn warning(&self, warning: Warning) -> String {
        let text = match warning {
            Warning::Blocked { force, by, at } => {
                format!("{} will not move while {} stays at {}.", self.force(force), self.force(by), self.place(at))
            }
            Warning::Rivals { force, other, at } => {
                format!(
                    "{} and {} both head for {}. Only one will go.",
                    self.force(force),
                    self.force(other),
                    self.place(at)
                )
            }
            Warning::AllyThere { force, at } => {
                format!("{} will not move unless your friend's banner leaves {}.", self.force(force), self.place(at))
            }
            Warning::LiftsSiege { force, at } => {
                format!("{} gives up the siege of {}.", self.force(force), self.place(at))
            }
            Warning::Ungarrisoned { force, at } => {
                format!("{} leaves too few troops to keep {}.", self.force(force), self.place(at))
            }
            Warning::Fleeing { force } => {
                format!("{} will run on, whatever its order, unless you rally it.", self.force(force))
            }
            Warning::NoPartner { force } => {
                format!("{} needs its fleet or banner to stay, but that has other orders.", self.force(force))
            }
        };
        format!("⚠️ {text}")
    }

    /// What is wrong with an order, and what would work.
    pub fn slip(&self, slip: &Slip) -> String {
        match slip {
            Slip::NoVerb(typed) if !self.rules.has_forces() => {
                let hint = typed.nearest.as_ref().map(|verb| format!(" Did you mean **{}**?", escape(verb)));
                let orders = match list(self.action_names().map(escape), "and") {
                    none if none.is_empty() => "These rules have none.".into(),
                    all => format!("The orders are {all}, and `/orders show` has menus for them."),
                };
                format!("{} has no order in it.{} {orders}", quote(&typed.typed), hint.unwrap_or_default())
            }
            Slip::NoVerb(typed) => {
                let hint = typed.nearest.as_ref().map(|verb| format!(" Did you mean **{verb}**?")).unwrap_or_default();
                let verbs = self.rules.verbs().into_iter().map(Verb::id).chain(self.rules.decree_verbs());
                let verbs = list(verbs.map(String::from).chain(self.action_names().map(escape)), "and");
                let force = capitalise(self.rules.book.force.id());
                format!(
                    "{} has no order in it.{hint} Write it like `1st {force} hold`. The orders are {verbs}.",
                    quote(&typed.typed)
                )
            }
            Slip::NoAction { name, could } => self.no_action(name, could),
            Slip::TooLong => "That line is too long. Put each order on a line of its own.".into(),
            Slip::Stray(words) => format!(
                "I cannot read {} as part of an order. Write only what is to be done, one order to a line.",
                quote(words)
            ),
            Slip::NoForce(_) if !self.rules.has_forces() => "These rules have no such order.".into(),
            Slip::NoForce(verb) => {
                format!("Put the force first, like `1st {} {}`.", capitalise(self.rules.book.force.id()), verb.id())
            }
            Slip::Ambiguous(readings) => {
                const MOST_SHOWN: usize = 4;
                let typed = |&line| format!("`{}`", notation::write(self.rules, self.view, line).replace('`', "'"));
                format!(
                    "That could mean {}. Write the one you mean.",
                    list(readings.iter().take(MOST_SHOWN).map(typed), "or")
                )
            }
            Slip::NotThere(force, at) => {
                format!("{} is not at {}. `/orders show` has where it is.", self.force(*force), self.place(*at))
            }
            Slip::UnknownForce(_) if !self.rules.has_forces() => {
                "This campaign has no use for that command. `/realm` shows what you can do.".into()
            }
            Slip::UnknownForce(typed) => {
                let own = list(self.view.forces.iter().map(|own| self.force(own.force.id)), "and");
                let nearest = typed.nearest.as_ref().filter(|_| self.view.forces.len() > 1);
                let hint = nearest.map(|name| format!(" Did you mean **{}**?", escape(name))).unwrap_or_default();
                let own = if own.is_empty() { "none".into() } else { own };
                format!("You have no force {}.{hint} You have {own}.", quote(&typed.typed))
            }
            Slip::UnknownTerritory(typed) => format!("{} `/map` shows every name.", miss("place", typed, [])),
            Slip::UnknownRealm(typed) => miss("realm", typed, self.view.realm_ids().map(|realm| self.realm(realm))),
            Slip::CannotDo(force, verb) => self.cannot(*force, *verb),
            Slip::OutOfReach { force, verb, to, could } => {
                let places = list(could.iter().flatten().map(|&to| self.place(to)), "or");
                let (name, wanted) = (self.force(*force), self.bare_order(Order { to: *to, ..Order::new(*verb) }));
                let from = self.view.force(*force).and_then(|own| own.force.at());
                let closed = |to| from.is_some_and(|from| theatres::parts(self.rules, self.view, from, to));
                match *to {
                    Some(to) if closed(to) => format!(
                        "{name} cannot {wanted}: that border is closed until each theatre has its victor. It can reach \
                         {places}."
                    ),
                    None => format!("Say where {name} should {}: {places}.", verb.id()),
                    Some(_) if places.is_empty() => {
                        format!("{name} can {} only where it stands. Name no place.", verb.id())
                    }
                    Some(_) => {
                        let is_march = *verb == Verb::Move && force.is_banner();
                        let further =
                            if is_march { " `/orders goal` sends it further, over several turns." } else { "" };
                        format!("{name} cannot {wanted}{}. It can reach {places}.{further}", self.standpoint(*force))
                    }
                }
            }
            Slip::NotOffered { verb, could } => self.not_offered(verb, could),
            Slip::NoTroops(at) => {
                format!("{} sends you no troops to assign. `/realm` shows those that do.", self.place(*at))
            }
            Slip::NotAnAlly(realm) => format!(
                "{} is not your ally, and you have no deal to break. `/realm` lists your deals.",
                self.realm(*realm)
            ),
        }
    }

    fn standpoint(&self, id: ForceId) -> String {
        let at = self.view.force(id).and_then(|own| own.force.at());
        at.map(|at| format!(" from {}", self.place(at))).unwrap_or_default()
    }

    fn cannot(&self, id: ForceId, verb: Verb) -> String {
        let name = self.force(id);
        let Some(force) = self.view.forces_on_map().find(|force| force.id == id) else {
            return match self.view.force(id).map(|own| own.force.place) {
                Some(Place::Voyage { .. }) => {
                    format!("{name} is on the open sea, and takes no orders until it arrives.")
                }
                _ => format!("{name} was routed, and takes no orders until it regroups."),
            };
        };
        let mut could: Vec<_> = offers::offers(self.rules, self.view, force).iter().map(|o| o.order.verb).collect();
        could.sort();
        could.dedup();
        let why = match force.place {
            _ if !self.rules.verbs().contains(&verb) => "This campaign's rules have no such order.".into(),
            _ if force.frozen => "Its battle has yet to be settled.".into(),
            Place::Inside(_) => "It is besieged.".into(),
            Place::Aboard { .. } => "It is aboard a fleet.".into(),
            _ => format!("The rule is: {}", self.order_detail(Order::new(verb))),
        };
        format!("{name} cannot {} now. {why} It can {}.", verb.id(), list(could.into_iter().map(Verb::id), "or"))
    }
}
