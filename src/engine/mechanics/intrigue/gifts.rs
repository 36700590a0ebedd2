//! What changes hands in a deal. No gift dodges a defeat, or decides who wins.

use crate::engine::deals::{Deal, DealFact, DealRefusal, Term, Terms};
use crate::engine::knowledge;
use crate::engine::mechanics::prelude::*;
use crate::engine::purse::Item;
use crate::engine::rulebook::Fog;

/// The turn in which a deal that was agreed now would begin.
pub(super) fn next_orders(state: &State) -> u32 {
    state.turn + u32::from(state.stage != Stage::Orders)
}

/// Whether one side can do its part. It looks only at what that side knows: its own purse and land, and what is next
/// to its land.
pub(super) fn check(rules: &Rules, state: &State, deal: &Deal, side: RealmId) -> Result<(), DealRefusal> {
    let (world, other) = (&state.world, deal.other(side));
    if !deal.terms().any(Term::is_gift) {
        return Ok(());
    }
    require(rules.diplomacy.gifts, DealRefusal::NoGifts)?;
    require(!rules.is_last_turn(next_orders(state)), DealRefusal::LastTurn)?;
    for term in deal.terms() {
        match *term {
            Term::Money(_) => require(rules.currency().is_some(), DealRefusal::NoMoney)?,
            Term::Goods(ref name, _) => require(rules.goods(name).is_some(), DealRefusal::NotTradable)?,
            // A realm that is about to fall neither saves itself with a new stronghold, nor gives its land away.
            Term::Land(_) => require(!is_in_peril(rules, state, side), DealRefusal::InPeril)?,
            _ => {}
        }
    }
    let given = deal.given_by(side);
    for counter in rules.tradable() {
        let amount =
            |terms: &Terms| terms.iter().map(|term| term.amount_of(&counter.name)).fold(0, u32::saturating_add);
        let (held, gives) = (state.mechanics.own.get(counter, side.into()), amount(given));
        require(gives <= counter.spare(held), DealRefusal::CannotSpare(counter.spare(held)))?;
        let room = u32::try_from(counter.most.saturating_sub(held).max(0)).unwrap_or(u32::MAX);
        require(amount(deal.given_by(other)) <= room, DealRefusal::NoRoom(room))?;
    }
    let is_stronghold = |&(at, land): &(TerritoryId, &Land)| rules.mechanics.is_prize(rules, at, land);
    let mut strongholds = world.lands_of(side).filter(is_stronghold).peekable();
    let keeps_one = strongholds.peek().is_none() || strongholds.any(|(at, _)| !given.contains(&Term::Land(at)));
    for term in given {
        match *term {
            Term::Money(amount) => {
                let balance = world[side].purse.balance;
                require(amount <= balance, DealRefusal::CannotPay(balance))?;
            }
            Term::Land(at) => {
                require(
                    world.lands.get(at.index()).is_some_and(|it| it.owner == Some(side)),
                    DealRefusal::NotYours(at),
                )?;
                let is_capital = world[side].capital == Some(at) || world[at].settlement == Some(Settlement::Capital);
                require(!is_capital, DealRefusal::Capital(at))?;
                require(!is_threatened(rules, state, at, |realm| realm == other), DealRefusal::Contested(at))?;
                let mut armies = world.banners_afield(at).into_iter();
                require(armies.all(|army| army.realm == other), DealRefusal::Occupied(at))?;
            }
            Term::Goods(..) | Term::Bond(_) | Term::Words(_) => {}
        }
    }
    let keeps_land = world.lands_of(side).any(|(at, _)| !given.contains(&Term::Land(at)));
    require(
        !given.iter().any(|it| matches!(it, Term::Land(_))) || (keeps_one && keeps_land),
        DealRefusal::LastStronghold,
    )
}

fn require(holds: bool, refusal: DealRefusal) -> Result<(), DealRefusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

/// Whether a territory is fought over, or an enemy of its owner could march in. One that is `excused` is no enemy.
fn is_threatened(rules: &Rules, state: &State, at: TerritoryId, excused: impl Fn(RealmId) -> bool) -> bool {
    let world = &state.world;
    let is_enemy = |army: ForceId| !excused(army.realm) && !world.friendly_land(army.realm, at);
    let mut near = rules.map.land_neighbours(at).chain([at]).flat_map(|near| world.banners_afield(near));
    world[at].besieged || state.is_at_stake(at) || near.any(is_enemy)
}

/// Whether a realm's capital is being fought over, or every stronghold that it has is threatened.
fn is_in_peril(rules: &Rules, state: &State, realm: RealmId) -> bool {
    let world = &state.world;
    let capital = world[realm].capital.filter(|&at| world[at].owner == Some(realm));
    let mut strongholds =
        world.lands_of(realm).filter(|&(at, land)| rules.mechanics.is_prize(rules, at, land)).peekable();
    capital.is_some_and(|at| world[at].besieged || state.is_frozen(at))
        || (strongholds.peek().is_some() && strongholds.all(|(at, _)| is_threatened(rules, state, at, |_| false)))
}

/// Carries out both halves, or neither. Says which.
pub(super) fn exchange(gm: &mut Gm, deal: &Deal) -> bool {
    let (rules, sides) = (gm.rules, [deal.from, deal.to]);
    if sides.into_iter().any(|side| check(rules, &gm.state, deal, side).is_err()) {
        return false;
    } else if !deal.terms().any(Term::is_gift) {
        return true;
    }
    let (before, told) = (gm.state.clone(), gm.events.len());
    for giver in sides {
        deal.given_by(giver).iter().for_each(|term| hand_over(gm, term, giver, deal.other(giver)));
    }
    let winners = |state: &State| rules.mechanics.gather(|it| it.winners(rules, state));
    let already = winners(&before);
    let decides = winners(&gm.state).iter().any(|claim| !already.contains(claim));
    if decides {
        gm.state = before;
        gm.events.truncate(told);
    }
    !decides
}

fn hand_over(gm: &mut Gm, term: &Term, from: RealmId, to: RealmId) {
    match *term {
        Term::Money(amount) => {
            gm.post(from, -i64::from(amount), Item::Deal(to));
            gm.post(to, amount, Item::Deal(from));
        }
        Term::Goods(ref name, amount) => {
            let (Some(counter), ledger) = (gm.rules.goods(name), &mut gm.state.mechanics.own) else { return };
            for (realm, change) in [(from, -i64::from(amount)), (to, amount.into())] {
                let held = ledger.get(counter, realm.into());
                ledger.set(counter, realm.into(), held.saturating_add(change));
            }
        }
        Term::Land(at) => {
            gm.set_owner(at, Some(to), Handover::Gift);
            knowledge::glimpse(&mut gm.state, from, at);
            if gm.rules.fog != Fog::Blind {
                gm.announce(DealFact::Ceded { at, from, to });
            }
        }
        Term::Bond(_) | Term::Words(_) => {}
    }
}
