//! Drawing up an offer, by typing its terms or by menus.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::campaign::request::{Answer, Refused, Reply, refuse};
use crate::campaign::typed::one_of;
use crate::campaign::{Campaign, Viewer};
use crate::engine::deals::{Bond, Deal, DealInput, Term};
use crate::engine::ids::RealmId;
use crate::engine::mechanics::Feature;
use crate::engine::names::fold;
use crate::engine::notation::{Half, Reader};
use crate::engine::rulebook::Fog;
use crate::engine::turn::Refusal;
use crate::engine::world::Settlement;
use crate::present::campaign::deals::{self as words, DealsRefusal, Wares};
use crate::present::campaign::diplomacy::{DealAction, Mark};
use crate::present::campaign::requests::RequestRefusal;
use crate::present::message::UserId;

const PUBLIC: [(&str, bool); 8] = [
    ("yes", true),
    ("no", false),
    ("public", true),
    ("secret", false),
    ("true", true),
    ("false", false),
    ("on", true),
    ("off", false),
];

/// An offer that a player is drawing up. A realm has one at a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bargain {
    deal: Deal,
    /// Sending it turns down the other's offer.
    counters: bool,
}

impl Viewer<'_> {
    fn read_terms(&self, typed: &str, deal: &mut Deal, half: Half) -> Result<(), Refused> {
        let reader = Reader { rules: self.rules, view: &self.view, aliases: &[] };
        reader.terms(typed, deal, half).map_err(|slip| self.voice().term_slip(&slip))?;
        // Under blind fog a realm may ask for land whose owner it does not know.
        let is_theirs = |at| self.view[at].owner.map_or(self.rules.fog == Fog::Blind, |owner| owner == deal.to);
        match deal.get.iter().find(|term| matches!(**term, Term::Land(at) if !is_theirs(at))) {
            Some(term) => {
                let (place, name) = (self.voice().term(term, deal.to), self.voice().realm(deal.to));
                refuse(DealsRefusal::NotTheirs { place, name })
            }
            None => Ok(()),
        }
    }

    /// What a realm might give another, as far as the reader knows: land on their border comes first.
    fn wares(&self, giver: RealmId, taker: RealmId) -> Vec<Term> {
        let (rules, view) = (self.rules, &self.view);
        let shows = |bond: &Bond| match bond {
            Bond::Peace => true,
            Bond::Passage => rules.has_forces(),
            Bond::Sight => rules.fog != Fog::Open,
        };
        let is_mate = [giver, taker].into_iter().any(|realm| view.realm != Some(realm) && view.is_team_mate(realm));
        let mut wares: Vec<_> = Bond::ALL.into_iter().filter(|bond| shows(bond) && !is_mate).map(Term::Bond).collect();
        if !rules.diplomacy.gifts || rules.is_last_turn(view.turn) {
            return wares;
        }
        let most = if view.realm == Some(giver) { view.purse.balance } else { view.purse.balance.max(5) * 2 };
        let sums = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000].into_iter();
        let sums: Vec<_> = sums.filter(|&sum| sum <= most && rules.currency().is_some()).collect();
        wares.extend(sums[sums.len().saturating_sub(5)..].iter().copied().map(Term::Money));
        for counter in rules.tradable() {
            let most = if view.realm == Some(giver) { view.spare(rules, counter) } else { u32::MAX };
            let amounts = [1, 2, 5].into_iter().filter(|&amount| amount <= most);
            wares.extend(amounts.map(|amount| Term::Goods(counter.name.clone(), amount)));
        }
        let can_go = |&at: &_| view[at].owner == Some(giver) && view[at].settlement != Some(Settlement::Capital);
        let mut lands: Vec<_> = rules.map.ids().filter(can_go).collect();
        lands.sort_by_key(|&at| !rules.map.neighbours(at).any(|near| view[near].owner == Some(taker)));
        wares.extend(lands.into_iter().map(Term::Land));
        wares
    }
}

impl Campaign {
    fn may_deal(&self, from: RealmId, to: RealmId) -> Result<(), Refused> {
        if to.index() >= self.state.world.realms.len() {
            return refuse(RequestRefusal::StaleButton);
        } else if !self.rules.mechanics.provides(Feature::Alliances) {
            return Err(Refusal::NoAlliances.into());
        }
        self.reachable(from, to)
    }

    /// `halves` are what is given and what is got. With neither, the menus open.
    pub(super) fn typed_deal(
        &mut self,
        from: RealmId,
        to: RealmId,
        halves: [Option<&str>; 2],
        until: Option<&str>,
        public: Option<&str>,
    ) -> Answer {
        self.may_deal(from, to)?;
        let by_menus = halves == [None, None];
        let mut bargain = self.bargain(from, to);
        let mut deal = if by_menus { bargain.deal } else { Deal::between(from, to) };
        for (typed, half) in halves.into_iter().zip([Half::Give, Half::Get]) {
            self.viewer(Some(from)).read_terms(typed.unwrap_or_default(), &mut deal, half)?;
        }
        deal.last_turn = until.map_or(Ok(deal.last_turn), |typed| self.last_turn_of_deal(typed))?;
        deal.public = public.map_or(Ok(deal.public), |typed| one_of("answer", typed, &PUBLIC))?;
        if !by_menus {
            return self.negotiate(DealInput::Offer(deal));
        }
        bargain.deal = deal;
        self.show_bargain(bargain)
    }

    /// `5`, `turn 5`, `3 turns` or `this turn`.
    fn last_turn_of_deal(&self, typed: &str) -> Result<Option<u32>, Refused> {
        const FURTHEST: u32 = 10_000;
        let (now, folded) = (self.state.turn, fold(typed));
        let (before, rest) = folded.split_at(folded.find(|it: char| it.is_ascii_digit()).unwrap_or(folded.len()));
        let (figure, after) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
        let is_whole = !typed.contains(['-', '.', ',', '/', ':']) && typed.split_whitespace().all(|it| it != "0");
        let figure = figure.parse::<u32>().ok().filter(|&it| it <= FURTHEST && is_whole);
        Ok(match (before.trim_start_matches("until"), figure, after) {
            ("none" | "never" | "forever", None, "") => None,
            ("thisturn" | "now", None, "") => Some(now),
            ("nextturn", None, "") => Some(now + 1),
            ("" | "t" | "turn" | "endofturn" | "theendofturn", Some(turn), "") => Some(turn),
            ("" | "for" | "in", Some(turns @ 1..), "turn" | "turns") => Some(now + turns - 1),
            _ => return refuse(DealsRefusal::Until(typed.into())),
        })
    }

    fn bargain(&self, from: RealmId, to: RealmId) -> Bargain {
        let kept = self.setup.seat(from).bargain.clone().filter(|it| (it.deal.from, it.deal.to) == (from, to));
        kept.unwrap_or(Bargain { deal: Deal::between(from, to), counters: false })
    }

    fn show_bargain(&mut self, bargain: Bargain) -> Answer {
        let (from, to, viewer) = (bargain.deal.from, bargain.deal.to, self.viewer(Some(bargain.deal.from)));
        let wares = Wares { give: viewer.wares(from, to), get: viewer.wares(to, from) };
        let table = words::table(viewer.screens(), &bargain.deal, &wares);
        self.setup.seats[from.index()].bargain = Some(bargain);
        Ok(table.into())
    }

    pub(in crate::campaign) fn press_on_deal(
        &mut self,
        user: UserId,
        action: DealAction,
        input: Option<&str>,
    ) -> Answer {
        let (us, them, picked) = (self.player(user)?, action.with(), input.unwrap_or_default());
        self.may_deal(us, them)?;
        let mut bargain = self.bargain(us, them);
        let is = |mark| move |deal: &Deal| Mark::of(deal) == mark;
        match action {
            DealAction::Accept(_, mark) => return self.answer_offer(us, them, is(mark), DealInput::Accept),
            DealAction::Decline(_, mark) => return self.answer_offer(us, them, is(mark), DealInput::Decline),
            DealAction::Withdraw(_, mark) => return self.answer_offer(us, us, is(mark), DealInput::Withdraw),
            DealAction::Send(_, mark) if Mark::of(&bargain.deal) != mark => return refuse(DealsRefusal::Changed),
            DealAction::Send(..) => {
                self.setup.seats[us.index()].bargain = None;
                return self
                    .negotiate(if bargain.counters { DealInput::Counter } else { DealInput::Offer }(bargain.deal));
            }
            DealAction::Counter(_, mark) => {
                bargain = Bargain { deal: self.standing_offer(us, is(mark))?.as_offered_by(us), counters: true };
            }
            DealAction::Draft(_) => {}
            DealAction::Give(_) => self.toggle(&mut bargain.deal, Half::Give, picked)?,
            DealAction::Get(_) => self.toggle(&mut bargain.deal, Half::Get, picked)?,
            DealAction::Until(_) => bargain.deal.last_turn = self.last_turn_of_deal(picked)?,
            DealAction::Public(_, public) => bargain.deal.public = public,
            DealAction::Type(_) if input.is_none() => {
                return Ok(Reply::Form(words::form(self.viewer(Some(us)).screens(), &bargain.deal)));
            }
            DealAction::Type(_) => self.retype(&mut bargain.deal, picked)?,
        }
        if !bargain.deal.lasts() {
            bargain.deal.last_turn = None;
        }
        self.show_bargain(bargain)
    }

    /// Adds a term from a menu, or takes it out. Peace goes from both sides, and takes passage with it.
    fn toggle(&self, deal: &mut Deal, half: Half, typed: &str) -> Result<(), Refused> {
        let mut picked = Deal::between(deal.from, deal.to);
        *deal = deal.clone().completed();
        // A term that can no longer be read as it was must still come out.
        let viewer = self.viewer(Some(deal.from));
        match deal.half(half).iter().find(|term| viewer.voice().typed_term(term) == typed).cloned() {
            Some(Term::Bond(Bond::Peace)) => {
                for terms in [&mut deal.give, &mut deal.get] {
                    terms.retain(|term| !matches!(term, Term::Bond(Bond::Peace | Bond::Passage)));
                }
            }
            Some(term) => _ = deal.half(half).remove(&term),
            None => viewer.read_terms(typed, &mut picked, half)?,
        }
        for (terms, more) in [(&mut deal.give, picked.give), (&mut deal.get, picked.get)] {
            terms.retain(|old| !more.iter().any(|new| new.replaces(old)));
            terms.extend(more);
        }
        Ok(())
    }

    /// Reads the form, whose lines begin with `give:` or `get:`.
    fn retype(&self, deal: &mut Deal, typed: &str) -> Result<(), Refused> {
        (deal.give, deal.get) = Default::default();
        let viewer = self.viewer(Some(deal.from));
        for line in typed.lines().filter(|line| !line.trim().is_empty()) {
            match line.split_once(':').map(|(name, terms)| (fold(name), terms)) {
                Some((name, terms)) if name == "give" => viewer.read_terms(terms, deal, Half::Give)?,
                Some((name, terms)) if name == "get" => viewer.read_terms(terms, deal, Half::Get)?,
                _ => return refuse(DealsRefusal::FormLine(line.into())),
            }
        }
        Ok(())
    }

    /// For autocomplete: each term that could come next, after those that have been typed.
    pub(in crate::campaign) fn next_terms(
        &self,
        user: UserId,
        with: Option<&str>,
        half: Half,
        typed: &str,
    ) -> Vec<String> {
        let (viewer, done) = (self.viewer(self.setup.realm_of(user)), typed.rsplit_once(',').unwrap_or_default().0);
        let wares = match (self.realm_of(user), with.map(|typed| self.named_realm(typed))) {
            (Ok(us), Some(Ok(them))) if half == Half::Give => viewer.wares(us, them),
            (Ok(us), Some(Ok(them))) => viewer.wares(them, us),
            _ => Vec::new(),
        };
        let terms = words::USUAL_TERMS
            .map(String::from)
            .into_iter()
            .chain(wares.iter().map(|it| viewer.voice().typed_term(it)));
        let terms = terms.filter(|term| done.split(',').all(|given| fold(given) != fold(term)));
        let whole = |term| if done.trim().is_empty() { term } else { format!("{}, {term}", done.trim()) };
        terms.map(whole).filter(|whole| whole.chars().count() <= 100).collect()
    }
}
