//! Deals between two realms: what each gives, and the three relations that follow from those in force.
//!
//! Peace, passage and sight are each asked by themselves. An alliance is all three both ways, and so is a team.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::events::Fact;
use super::ids::{RealmId, TerritoryId};
use super::mechanics::own::{self, Counter};
use super::rulebook::Rules;
use super::view::{Note, View};
use super::world::World;

/// Something that one realm grants another for as long as a deal lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Bond {
    /// Neither fights the other or takes its land. It always holds both ways.
    Peace,
    /// The other's armies may enter its land. It brings peace with it.
    Passage,
    /// The other sees all that it sees.
    Sight,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    Money(u32),
    /// So much of a counter that the rulebook calls `tradable`, by its name.
    Goods(String, u32),
    Land(TerritoryId),
    Bond(Bond),
    /// A promise that binds nobody.
    Words(String),
}

pub type Terms = BTreeSet<Term>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Deal {
    /// The realm that offered it.
    pub from: RealmId,
    pub to: RealmId,
    /// What `from` gives, and what it gets.
    pub give: Terms,
    pub get: Terms,
    pub last_turn: Option<u32>,
    pub public: bool,
}

/// A deal that is not yet in force.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub deal: Deal,
    pub progress: Negotiation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Negotiation {
    /// Until this turn opens, only its sender knows of it.
    InPost(u32),
    /// It can be accepted until this turn ends.
    Open(u32),
    /// It begins when a turn opens, and any battle or siege between the two is over.
    Agreed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DealInput {
    /// It takes the place of the sender's last offer to that realm.
    Offer(Deal),
    /// The same, and it turns down that realm's offer.
    Counter(Deal),
    /// It names the whole offer, so that it cannot accept one that has since been changed.
    Accept(Deal),
    Decline(Deal),
    Withdraw(Deal),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DealFact {
    Offered {
        deal: Deal,
        last_turn: u32,
    },
    Declined(Deal),
    Withdrawn {
        deal: Deal,
        by: RealmId,
    },
    Lapsed(Deal),
    /// Both have said yes, and it waits for a new turn, or for the end of a siege.
    Agreed {
        deal: Deal,
        siege: bool,
    },
    Made(Deal),
    /// One half could not be carried out, so neither was.
    FellThrough(Deal),
    /// Its last turn is over.
    Expired(Deal),
    /// The public hears only of the deals that were public.
    Broken {
        by: RealmId,
        with: RealmId,
        deals: Vec<Deal>,
    },
    /// Public wherever owners are.
    Ceded {
        at: TerritoryId,
        from: RealmId,
        to: RealmId,
    },
}

nest!(Fact { Deal(DealFact) });

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DealNote {
    Proposal(Proposal),
    /// This realm is known to have broken a deal.
    Faithless(RealmId),
}

nest!(Note { Deal(DealNote) });

/// Each names only what the realm that is refused may know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DealRefusal {
    NoTerms,
    TooManyTerms(usize),
    WordsTooLong(usize),
    /// The campaign's `press` allows no such words.
    NoWords,
    NothingLasts,
    TurnPassed,
    TeamMates,
    InForce,
    TooManyDeals(usize),
    NoSuchOffer,
    NoGifts,
    LastTurn,
    NoMoney,
    CannotPay(u32),
    NotTradable,
    /// With how much of the counter the realm could give, or take.
    CannotSpare(u32),
    NoRoom(u32),
    NotYours(TerritoryId),
    Capital(TerritoryId),
    Contested(TerritoryId),
    Occupied(TerritoryId),
    LastStronghold,
    InPeril,
}

/// What an organiser allows between realms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Diplomacy {
    pub press: Press,
    /// Whether money and land may change hands in a deal.
    pub gifts: bool,
}

/// Which letters may be sent. Each allows all that those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Press {
    None,
    Public,
    Signed,
    Unsigned,
    Forged,
}

impl Default for Diplomacy {
    fn default() -> Self {
        Self { press: Press::Signed, gifts: true }
    }
}

impl Bond {
    pub const ALL: [Self; 3] = [Self::Peace, Self::Passage, Self::Sight];
}

impl Term {
    /// Whether it changes hands at once, and for good.
    pub fn is_gift(&self) -> bool {
        !matches!(self, Self::Bond(_) | Self::Words(_))
    }

    pub fn amount_of(&self, counter: &str) -> u32 {
        match self {
            Self::Goods(name, amount) if name == counter => *amount,
            _ => 0,
        }
    }

    /// Whether one side's terms can hold only one of the two.
    pub fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Money(_), Self::Money(_)) | (Self::Words(_), Self::Words(_)) => true,
            (Self::Goods(name, _), Self::Goods(other, _)) => name == other,
            _ => self == other,
        }
    }
}

impl Deal {
    /// With no terms yet.
    pub fn between(from: RealmId, to: RealmId) -> Self {
        Self { from, to, give: Terms::new(), get: Terms::new(), last_turn: None, public: false }
    }

    /// Secret, and with no last turn.
    pub fn alliance(from: RealmId, to: RealmId) -> Self {
        let bonds = Terms::from(Bond::ALL.map(Term::Bond));
        Self { give: bonds.clone(), get: bonds, ..Self::between(from, to) }
    }

    /// Whether it has an alliance's terms, and perhaps more.
    pub fn allies(&self) -> bool {
        Bond::ALL.into_iter().all(|bond| self.grants(self.from, self.to, bond) && self.grants(self.to, self.from, bond))
    }

    pub fn is_plain_alliance(&self) -> bool {
        *self == Self::alliance(self.from, self.to)
    }

    /// With peace on both sides, if either side has peace or passage.
    pub fn completed(mut self) -> Self {
        if self.terms().any(|term| matches!(term, Term::Bond(Bond::Peace | Bond::Passage))) {
            self.give.insert(Term::Bond(Bond::Peace));
            self.get.insert(Term::Bond(Bond::Peace));
        }
        self
    }

    /// The same deal, as this side would offer it.
    pub fn as_offered_by(&self, side: RealmId) -> Self {
        let (give, get) = (self.given_by(side).clone(), self.given_by(self.other(side)).clone());
        Self { from: side, to: self.other(side), give, get, ..*self }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.give.iter().chain(&self.get)
    }

    pub fn given_by(&self, side: RealmId) -> &Terms {
        if side == self.from { &self.give } else { &self.get }
    }

    pub fn other(&self, side: RealmId) -> RealmId {
        if side == self.from { self.to } else { self.from }
    }

    pub fn involves(&self, realm: RealmId) -> bool {
        self.from == realm || self.to == realm
    }

    pub fn joins(&self, a: RealmId, b: RealmId) -> bool {
        (self.from, self.to) == (a, b) || (self.from, self.to) == (b, a)
    }

    pub fn grants(&self, giver: RealmId, taker: RealmId, bond: Bond) -> bool {
        self.joins(giver, taker) && self.given_by(giver).contains(&Term::Bond(bond))
    }

    pub fn makes_peace(&self) -> bool {
        self.grants(self.from, self.to, Bond::Peace)
    }

    /// Whether anything is left of it once its gifts have changed hands.
    pub fn lasts(&self) -> bool {
        self.terms().any(|term| !term.is_gift())
    }
}

impl DealInput {
    /// The realm that acts, and the other.
    pub fn parties(&self) -> (RealmId, RealmId) {
        match self {
            Self::Offer(deal) | Self::Counter(deal) | Self::Withdraw(deal) => (deal.from, deal.to),
            Self::Accept(deal) | Self::Decline(deal) => (deal.to, deal.from),
        }
    }
}

impl Rules {
    pub fn tradable(&self) -> impl Iterator<Item = &Counter> {
        self.own.counters.iter().filter(|counter| counter.tradable)
    }

    pub fn goods(&self, name: &str) -> Option<&Counter> {
        self.tradable().find(|counter| counter.name == name)
    }
}

impl Counter {
    /// How much a realm that holds so much can give away. It never goes into debt for a deal.
    pub fn spare(&self, held: i64) -> u32 {
        held.saturating_sub(self.least.max(0)).try_into().unwrap_or(0)
    }
}

impl World {
    /// On one side: the same realm, team-mates or allies. They support each other, and may win together.
    pub fn allied(&self, a: RealmId, b: RealmId) -> bool {
        self.team_mates(a, b) || self.realms.get(a.index()).is_some_and(|realm| realm.allies.contains(&b))
    }

    pub fn grants(&self, giver: RealmId, taker: RealmId, bond: Bond) -> bool {
        self.allied(giver, taker) || self.deals.iter().any(|deal| deal.grants(giver, taker, bond))
    }

    /// Whether a territory's owner is at peace with a realm, and gives it no passage.
    pub fn keeps_out(&self, at: TerritoryId, realm: RealmId) -> bool {
        self[at].owner.is_some_and(|owner| self.friends(owner, realm) && !self.grants(owner, realm, Bond::Passage))
    }

    /// Ends these deals, and returns them. A pair is allied for as long as its deals add up to an alliance.
    pub(super) fn end_deals(&mut self, ends: impl Fn(&Deal) -> bool) -> Vec<Deal> {
        let ended: Vec<_> = self.deals.extract_if(.., |deal| ends(deal)).collect();
        ended.iter().for_each(|deal| self.count_as_allies(deal.from, deal.to));
        ended
    }

    pub(super) fn count_as_allies(&mut self, a: RealmId, b: RealmId) {
        let granted = |giver, taker| Bond::ALL.map(|bond| self.deals.iter().any(|it| it.grants(giver, taker, bond)));
        let allied = [granted(a, b), granted(b, a)] == [[true; 3]; 2];
        for (realm, other) in [(a, b), (b, a)] {
            if allied {
                self[realm].allies.insert(other)
            } else {
                self[realm].allies.remove(&other)
            };
        }
    }

    /// The deals in force. An alliance that a position or an earlier release names without one is a plain alliance.
    pub fn deals_in_force(&self) -> impl Iterator<Item = Deal> {
        let pairs = self.realm_ids().flat_map(|a| self[a].allies.range(a..).map(move |&b| (a, b)));
        let unwritten = pairs.filter(|&(a, b)| !self.deals.iter().any(|deal| deal.joins(a, b)));
        self.deals.iter().cloned().chain(unwritten.map(|(a, b)| Deal::alliance(a, b)))
    }
}

impl View {
    /// How much of a counter its realm could give away.
    pub fn spare(&self, rules: &Rules, counter: &Counter) -> u32 {
        let held = self.realm.and_then(|realm| own::reading(own::Board::seen(rules, self), counter, realm.into()));
        held.map_or(0, |held| counter.spare(held))
    }

    /// Whether a realm is known to grant this to the view's own.
    pub fn is_granted(&self, giver: RealmId, bond: Bond) -> bool {
        self.is_allied(giver) || self.realm.is_some_and(|us| self.deals.iter().any(|it| it.grants(giver, us, bond)))
    }

    /// The view's own realm, a team-mate or an ally.
    pub fn is_allied(&self, realm: RealmId) -> bool {
        self.realm == Some(realm) || self.is_team_mate(realm) || self.allies.contains(&realm)
    }

    /// Whether a territory's owner is at peace with the realm, and gives it no passage.
    pub fn is_kept_out(&self, at: TerritoryId) -> bool {
        self[at].owner.is_some_and(|owner| self.is_friend(owner) && !self.is_granted(owner, Bond::Passage))
    }

    /// The realms with which it has a deal in force.
    pub fn partners(&self) -> BTreeSet<RealmId> {
        let Some(us) = self.realm else { return BTreeSet::new() };
        self.deals.iter().filter(|deal| deal.involves(us)).map(|deal| deal.other(us)).collect()
    }

    /// The offers that it has made or been made, and the deals that wait to begin.
    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.notes.iter().filter_map(|note| match note {
            Note::Deal(DealNote::Proposal(proposal)) => Some(proposal),
            _ => None,
        })
    }

    /// The offers that wait for its answer, each with the last turn on which it can be accepted.
    pub fn offers_to_us(&self) -> impl Iterator<Item = (&Deal, u32)> {
        self.proposals().filter_map(|it| match it.progress {
            Negotiation::Open(last_turn) if Some(it.deal.to) == self.realm => Some((&it.deal, last_turn)),
            _ => None,
        })
    }

    /// As it will be once its saved orders have broken their deals, which is before anything moves.
    pub fn after_breaking(&self) -> Self {
        let (mut view, broken) = (self.clone(), &self.breaking);
        view.breaking.clear();
        view.allies.retain(|ally| !broken.contains(ally));
        view.deals.retain(|deal| !broken.iter().any(|&other| deal.involves(other)));
        view
    }
}
