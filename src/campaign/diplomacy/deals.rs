//! Making, answering and breaking deals, and what they do to saved orders.

use std::collections::{BTreeMap, BTreeSet};

use crate::campaign::Campaign;
use crate::campaign::request::{Answer, Refused, refuse, say};
use crate::engine::deals::{Deal, DealFact, DealInput, DealRefusal, Negotiation};
use crate::engine::events::{Event, Fact};
use crate::engine::ids::{ForceId, RealmId};
use crate::engine::offers;
use crate::engine::orders::Decree;
use crate::engine::state::Phase;
use crate::engine::turn::{self, Input, Refusal};
use crate::present::campaign::deals::{self as words, DealsNotice, DealsRefusal};
use crate::present::campaign::teams::TeamRefusal;
use crate::present::message::Message;
use crate::present::screens::Draft;
use crate::present::text::stack;

/// How each saved order reads, and any rule that the sheet breaks.
type Reading = (BTreeMap<ForceId, String>, Option<String>);

impl Campaign {
    /// Offers an alliance or accepts one. Said of a partner, it takes back an order to break with it.
    pub fn ally(&mut self, from: RealmId, to: RealmId) -> Answer {
        self.rival(from, to)?;
        let (name, mut draft) = (self.realm_name(to), self.draft(from));
        if self.orders_open().is_ok() && draft.sheet.decrees.remove(&Decree::Break(to)) {
            self.save_draft(from, draft);
            self.withdraw_impossible_orders();
            return say(DealsNotice::BreakCancelled(name));
        } else if self.state.world.allied(from, to) {
            return refuse(DealsRefusal::AlreadyAllied(name));
        }
        self.negotiate(DealInput::Offer(Deal::alliance(from, to)))
    }

    fn rival(&self, from: RealmId, to: RealmId) -> Result<(), Refused> {
        self.reachable(from, to)?;
        if self.state.world.team_mates(from, to) {
            refuse(TeamRefusal::IsATeamMate(self.realm_name(to)))
        } else {
            Ok(())
        }
    }

    /// Answers the offer that a realm has made, if it is still the one that was `shown`.
    pub(in crate::campaign) fn answer_offer(
        &mut self,
        realm: RealmId,
        from: RealmId,
        shown: impl Fn(&Deal) -> bool,
        answer: fn(Deal) -> DealInput,
    ) -> Answer {
        self.negotiate(answer(self.standing_offer(realm, |deal| deal.from == from && shown(deal))?))
    }

    pub(super) fn standing_offer(&self, realm: RealmId, which: impl Fn(&Deal) -> bool) -> Result<Deal, Refused> {
        let viewer = self.viewer(Some(realm));
        let found = viewer.view.proposals().find(|it| it.progress != Negotiation::Agreed && which(&it.deal));
        found.map(|it| it.deal.clone()).ok_or_else(|| viewer.voice().deal_refusal(DealRefusal::NoSuchOffer).into())
    }

    /// Breaking a deal is an order, so the other side learns of it only as the turn runs. With no deal in force, it
    /// calls off every offer between the two.
    pub fn break_with(&mut self, from: RealmId, to: RealmId) -> Answer {
        self.rival(from, to)?;
        let (view, name) = (self.viewer(Some(from)).view, self.realm_name(to));
        if view.partners().contains(&to) || view.is_friend(to) {
            self.orders_open()?;
            let decree = self.viewer(Some(from)).read(|reader| reader.decree(Decree::Break(to)))?;
            return self.save_orders(from, &[decree]);
        }
        let offer = view.proposals().find(|it| it.deal.involves(to)).ok_or(DealsRefusal::NothingToEnd(name.clone()))?;
        let notice = if offer.deal.from == to { DealsNotice::Declined(name) } else { DealsNotice::Withdrew(name) };
        self.apply([Input::Decline { from, to }])?;
        say(notice)
    }

    /// The realms that a realm's saved orders break with, so that its other orders can read as they will be carried out.
    pub(in crate::campaign) fn breaking(&self, realm: RealmId) -> BTreeSet<RealmId> {
        let saved = self.drafts.get(&realm).filter(|_| self.phase() == Phase::Orders);
        saved.map(|draft| draft.sheet.breaks()).unwrap_or_default()
    }

    /// Takes one step in a deal, and says what came of it.
    pub(super) fn negotiate(&mut self, input: DealInput) -> Answer {
        let ((us, them), step) = (input.parties(), Input::Deal(input.clone()));
        if let Err(Refusal::Deal(refusal)) = turn::advance(&self.rules, self.state.clone(), &step, &self.setup.seals) {
            return refuse(self.viewer(Some(us)).voice().deal_refusal(refusal));
        }
        let before = [us, them].map(|realm| self.reading(realm));
        let events = self.apply([step])?;
        for ((realm, other), before) in [(us, them), (them, us)].into_iter().zip(before) {
            self.tell_of_changed_orders(realm, other, before);
        }
        let (viewer, name) = (self.viewer(Some(us)), self.realm_name(them));
        let mut news = events.iter().filter(|event| event.to == Some(us)).filter_map(deal_fact);
        let waiting = viewer.view.proposals().find(|it| it.deal.to == them && it.progress != Negotiation::Agreed);
        match (input, news.next_back(), waiting) {
            (DealInput::Decline(_), ..) => say(DealsNotice::Declined(name)),
            (DealInput::Withdraw(_), ..) => say(DealsNotice::Withdrew(name)),
            (_, Some(DealFact::Declined(_)), _) => say(DealsNotice::TheyDeclined(name)),
            (_, None, Some(proposal)) => Ok(words::offered(viewer.screens(), proposal).into()),
            (_, fact, _) => say(stack(fact.and_then(|fact| viewer.voice().deal_fact(fact)))),
        }
    }

    fn reading(&self, realm: RealmId) -> Reading {
        if self.phase() != Phase::Orders {
            return Reading::default();
        }
        let (viewer, sheet) = (self.viewer(Some(realm)), self.draft(realm).sheet);
        let read = |(&id, &order)| Some((id, viewer.voice().order(&viewer.view.force(id)?.force, order)));
        let objection = offers::objection(&self.rules, &viewer.view, &sheet).map(|it| viewer.voice().objection(it));
        (sheet.orders.iter().filter_map(read).collect(), objection)
    }

    fn tell_of_changed_orders(&mut self, realm: RealmId, with: RealmId, (was, objected): Reading) {
        let ((now, objection), viewer) = (self.reading(realm), self.viewer(Some(realm)));
        let changed = |(force, now): (ForceId, String)| {
            was.get(&force).filter(|was| **was != now).map(|was| [viewer.voice().force(force), was.clone(), now])
        };
        let changes: Vec<_> = now.into_iter().filter_map(changed).collect();
        let objection = objection.filter(|_| objected.is_none());
        if !changes.is_empty() || objection.is_some() {
            self.tell(realm, words::orders_changed(viewer.screens(), with, changes, objection));
            let saved = self.drafts.get(&realm).cloned().unwrap_or_default();
            self.save_draft(realm, Draft { ready: false, ..saved });
        }
    }

    /// A computer ruler's answer to the first offer that waits for one. A caretaker makes no deals.
    pub(in crate::campaign) fn rulers_answer(&self, realm: RealmId) -> Option<Input> {
        let ruler = self.setup.seat(realm).computer.and_then(|_| self.ruler(realm))?;
        let view = self.viewer(Some(realm)).view;
        let (deal, _) = view.offers_to_us().next()?;
        let yes = Input::Deal(DealInput::Accept(deal.clone()));
        let accepts = ruler.accepts(&self.rules, &view, deal) && self.try_step(&yes).is_ok();
        Some(if accepts { yes } else { Input::Deal(DealInput::Decline(deal.clone())) })
    }

    /// Each offer that waits for a realm's answer or, given a step's events, each that came with them.
    pub(in crate::campaign) fn offers_to(&self, realm: RealmId, events: Option<&[Event]>) -> Vec<Message> {
        let came =
            |event: &Event| event.to == Some(realm) && matches!(event.fact, Fact::Deal(DealFact::Offered { .. }));
        if events.is_some_and(|events| !events.iter().any(came)) {
            return Vec::new();
        }
        let viewer = self.viewer(Some(realm));
        let names = |fact: &DealFact, offer: &Deal| matches!(fact, DealFact::Offered { deal, .. } if deal == offer);
        let is_new = |deal: &Deal| events.is_none_or(|all| all.iter().filter_map(deal_fact).any(|it| names(it, deal)));
        let offers = viewer.view.offers_to_us().filter(|(deal, _)| is_new(deal));
        offers.map(|(deal, last_turn)| words::offer(viewer.screens(), deal, last_turn)).collect()
    }

    /// Land that was ceded has had its own news, and is not to be reported as a conquest.
    pub(in crate::campaign) fn note_cessions(&mut self, events: &[Event]) {
        for fact in events.iter().filter_map(deal_fact) {
            if let DealFact::Ceded { at, from, to } = *fact {
                let known = self.progress.known_owners.get_mut(at.index());
                known.filter(|known| **known == Some(from)).into_iter().for_each(|known| *known = Some(to));
            }
        }
    }
}

fn deal_fact(event: &Event) -> Option<&DealFact> {
    if let Fact::Deal(fact) = &event.fact { Some(fact) } else { None }
}
