//! Deals, of which an alliance is one: offered, answered, carried out whole or not at all, and broken by an order.

use super::{gifts, post};
use crate::engine::deals::{Deal, DealFact, DealInput, DealNote, DealRefusal, Negotiation, Press, Proposal, Term};
use crate::engine::mechanics::prelude::*;
use crate::engine::turn::{Input, Refusal};

/// An offer stands for the turn in which it arrives, and so many more.
const TURNS_TO_ANSWER: u32 = 2;
const MOST_TERMS: usize = 12;
const LONGEST_WORDS: usize = 200;
/// Between one pair of realms, in force or agreed.
const MOST_DEALS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Alliances {
    /// Allies win together only if they are at most this share of the realms that began.
    joint_victory_percent: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ledger {
    /// Each realm has at most one to each other that is not yet agreed.
    proposals: Vec<Proposal>,
    /// Who broke a deal, with whom, and whether everyone was told.
    broken: BTreeSet<(RealmId, RealmId, bool)>,
}

/// Offers of alliance as release 0.1 stored them: who made each, and to whom. They are read as proposals.
pub type Consents = BTreeSet<(RealmId, RealmId)>;

/// Likewise those in the post: by sender and addressee, the turn as which each arrives.
pub type InPost = BTreeMap<RealmId, BTreeMap<RealmId, u32>>;

impl Mechanic for Alliances {
    fn spec(&self) -> Spec {
        Spec { provides: &[Feature::Alliances], decree_verbs: &["break"], ..Spec::default() }
    }

    fn decrees(&self, rules: &Rules, view: &View) -> Vec<Decree> {
        let gives_way = |partner| rules.has_forces() && !rules.mechanics.shared_ground() && view.is_friend(partner);
        let decrees = |partner| [Some(Decree::Break(partner)), gives_way(partner).then_some(Decree::GiveWay(partner))];
        view.partners().into_iter().flat_map(decrees).flatten().collect()
    }

    fn plan(&self, stage: Stage, gm: &mut Gm) {
        match stage {
            Stage::Orders => {
                take_up(&mut gm.state);
                expire(gm);
                deliver(gm);
                begin_agreed(gm);
                strand(gm);
            }
            Stage::Prepare => betray(gm),
            _ => {}
        }
    }

    fn receive(&self, gm: &mut Gm, input: &Input) -> Result<(), Refusal> {
        if matches!(input, Input::Consent { .. } | Input::Decline { .. } | Input::Deal(_)) {
            take_up(&mut gm.state);
        }
        match *input {
            Input::Consent { from, to } if gm.state.world.allied(from, to) => Err(Refusal::NotARival),
            Input::Consent { from, to } => offer(gm, Deal::alliance(from, to), false),
            Input::Decline { from, to } => {
                call_off(gm, from, |deal| deal.joins(from, to));
                Ok(())
            }
            Input::Deal(DealInput::Offer(ref deal)) => offer(gm, deal.clone().completed(), false),
            Input::Deal(DealInput::Counter(ref deal)) => offer(gm, deal.clone().completed(), true),
            Input::Deal(DealInput::Accept(ref deal)) => accept(gm, deal),
            Input::Deal(ref answer @ (DealInput::Decline(ref deal) | DealInput::Withdraw(ref deal))) => {
                let unanswered = |it: &Proposal| it.deal == *deal && it.progress != Negotiation::Agreed;
                gm.state.mechanics.deals.proposals.iter().find(|it| unanswered(it)).ok_or(DealRefusal::NoSuchOffer)?;
                call_off(gm, answer.parties().0, |other| other == deal);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn reveal(&self, _: &Rules, state: &State, realm: RealmId, notes: &mut Vec<Note>) {
        notes.extend(proposals(state).filter(|it| it.is_known_to(realm)).map(|it| DealNote::Proposal(it).into()));
        let known =
            state.mechanics.deals.broken.iter().filter(|&&(by, with, all)| by != realm && (all || with == realm));
        notes.extend(BTreeSet::from_iter(known.map(|it| it.0)).into_iter().map(|by| DealNote::Faithless(by).into()));
    }
}

impl Hints for Alliances {}

impl Alliances {
    pub fn few_enough(&self, allies: usize, began: usize) -> bool {
        allies * 100 <= began * usize::from(self.joint_victory_percent)
    }
}

impl Ledger {
    pub(in crate::engine) fn is_empty(&self) -> bool {
        self.proposals.is_empty() && self.broken.is_empty()
    }
}

impl Proposal {
    fn is_known_to(&self, realm: RealmId) -> bool {
        self.deal.from == realm || (self.deal.to == realm && !matches!(self.progress, Negotiation::InPost(_)))
    }
}

impl From<DealRefusal> for Refusal {
    fn from(refusal: DealRefusal) -> Self {
        Self::Deal(refusal)
    }
}

fn proposals(state: &State) -> impl Iterator<Item = Proposal> {
    let (ledgers, open) = (&state.mechanics, Negotiation::Open(state.turn + TURNS_TO_ANSWER));
    let consents =
        ledgers.alliances.iter().filter_map(move |&(from, to)| match ledgers.alliances.contains(&(to, from)) {
            true => (from < to).then_some((from, to, Negotiation::Agreed)),
            false => Some((from, to, open)),
        });
    let posted = (ledgers.offers_in_post.iter())
        .flat_map(|(&from, sent)| sent.iter().map(move |(&to, &arrives)| (from, to, Negotiation::InPost(arrives))));
    let released =
        consents.chain(posted).map(|(from, to, progress)| Proposal { deal: Deal::alliance(from, to), progress });
    ledgers.deals.proposals.iter().cloned().chain(released)
}

/// Writes down as deals whatever a position or an earlier release left as alliances and offers of them.
fn take_up(state: &mut State) {
    state.mechanics.deals.proposals = proposals(state).collect();
    (state.mechanics.alliances, state.mechanics.offers_in_post) = Default::default();
    state.world.deals = state.world.deals_in_force().collect();
}

/// What the realm that offers or accepts a deal can see to be wrong with it.
fn check(gm: &Gm, deal: &Deal, side: RealmId) -> Result<(), Refusal> {
    let (state, world) = (&gm.state, &gm.state.world);
    if deal.from == deal.to || [deal.from, deal.to].iter().any(|realm| !world.living().contains(realm)) {
        return Err(Refusal::NotARival);
    }
    let words = || deal.terms().filter_map(|term| if let Term::Words(words) = term { Some(words) } else { None });
    let agreed = state.mechanics.deals.proposals.iter().filter(|it| it.progress == Negotiation::Agreed);
    let mut earlier: Vec<_> = world.deals.iter().chain(agreed.map(|it| &it.deal)).collect();
    earlier.retain(|other| other.joins(deal.from, deal.to));
    let repeats = |other: &&Deal| other.as_offered_by(deal.from) == *deal && !deal.terms().any(Term::is_gift);
    let is_bond = |term: &Term| matches!(term, Term::Bond(_));
    let faults = [
        (deal.terms().next().is_none(), DealRefusal::NoTerms),
        (deal.give.len().max(deal.get.len()) > MOST_TERMS, DealRefusal::TooManyTerms(MOST_TERMS)),
        (words().any(|words| words.chars().count() > LONGEST_WORDS), DealRefusal::WordsTooLong(LONGEST_WORDS)),
        (
            words().next().is_some()
                && gm.rules.diplomacy.press < if deal.public { Press::Public } else { Press::Signed },
            DealRefusal::NoWords,
        ),
        (deal.last_turn.is_some() && !deal.lasts(), DealRefusal::NothingLasts),
        (deal.last_turn.is_some_and(|last| last < gifts::next_orders(state)), DealRefusal::TurnPassed),
        (world.team_mates(deal.from, deal.to) && deal.terms().any(is_bond), DealRefusal::TeamMates),
        (earlier.iter().any(repeats), DealRefusal::InForce),
        (deal.lasts() && earlier.len() >= MOST_DEALS, DealRefusal::TooManyDeals(MOST_DEALS)),
    ];
    faults.into_iter().find(|&(holds, _)| holds).map_or(Ok(()), |(_, fault)| Err(fault))?;
    Ok(gifts::check(gm.rules, state, deal, side)?)
}

/// To offer what one has been offered is to accept it.
fn offer(gm: &mut Gm, deal: Deal, counters: bool) -> Result<(), Refusal> {
    let (from, to, theirs) = (deal.from, deal.to, deal.as_offered_by(deal.to));
    if open(&mut gm.state, &theirs).is_some() {
        return accept(gm, &theirs);
    }
    check(gm, &deal, from)?;
    let proposals = &gm.state.mechanics.deals.proposals;
    let is_answer =
        |it: &Proposal| it.deal.from == to && it.deal.to == from && matches!(it.progress, Negotiation::Open(_));
    let replies = proposals.iter().any(is_answer);
    let turns = post::offer_travels(gm.rules, &gm.state, &deal, replies).ok_or(Refusal::NoAddress)?;
    if proposals.iter().any(|it| it.deal == deal && it.progress != Negotiation::Agreed) {
        return Ok(());
    }
    let replaced = |it: &Proposal| (it.deal.from, it.deal.to) == (from, to) && it.progress != Negotiation::Agreed;
    let proposals = &mut gm.state.mechanics.deals.proposals;
    proposals.retain(|it| !(replaced(it) || (counters && is_answer(it))));
    proposals.push(Proposal { deal, progress: Negotiation::InPost(gm.state.turn + turns) });
    deliver(gm);
    Ok(())
}

fn open<'a>(state: &'a mut State, deal: &Deal) -> Option<&'a mut Proposal> {
    let mut proposals = state.mechanics.deals.proposals.iter_mut();
    proposals.find(|it| it.deal == *deal && matches!(it.progress, Negotiation::Open(_)))
}

/// The courier waits for the answer, so that takes no time.
fn accept(gm: &mut Gm, deal: &Deal) -> Result<(), Refusal> {
    open(&mut gm.state, deal).ok_or(DealRefusal::NoSuchOffer)?;
    check(gm, deal, deal.to)?;
    agree(gm, deal);
    Ok(())
}

fn agree(gm: &mut Gm, deal: &Deal) {
    let (same, proposals) = (deal.as_offered_by(deal.to), &mut gm.state.mechanics.deals.proposals);
    proposals.retain(|it| it.progress == Negotiation::Agreed || (it.deal != *deal && it.deal != same));
    let siege = awaits_end_of_fighting(gm, deal);
    if gm.state.stage == Stage::Orders && !siege {
        return begin(gm, deal.clone());
    }
    gm.state.mechanics.deals.proposals.push(Proposal { deal: deal.clone(), progress: Negotiation::Agreed });
    tell_both(gm, deal, DealFact::Agreed { deal: deal.clone(), siege });
}

/// Takes back or turns down the proposals that a realm knows of, and tells the other of those that it knows of too.
fn call_off(gm: &mut Gm, by: RealmId, which: impl Fn(&Deal) -> bool) {
    let proposals = &mut gm.state.mechanics.deals.proposals;
    for Proposal { deal, progress } in
        Vec::from_iter(proposals.extract_if(.., |it| it.is_known_to(by) && which(&it.deal)))
    {
        match progress {
            Negotiation::InPost(_) => {}
            Negotiation::Open(_) if deal.to == by => gm.tell(deal.from, DealFact::Declined(deal)),
            _ => gm.tell(deal.other(by), DealFact::Withdrawn { deal, by }),
        }
    }
}

/// Hands over the offers whose time has come. Two alike that cross in the post make a deal once both have arrived.
fn deliver(gm: &mut Gm) {
    let turn = gm.state.turn;
    let has_come = |it: &Proposal| matches!(it.progress, Negotiation::InPost(arrives) if arrives <= turn);
    while let Some(at) = gm.state.mechanics.deals.proposals.iter().position(has_come) {
        let proposal = &mut gm.state.mechanics.deals.proposals[at];
        let deal = proposal.deal.clone();
        let last_turn = (turn + TURNS_TO_ANSWER).min(deal.last_turn.unwrap_or(u32::MAX));
        proposal.progress = Negotiation::Open(last_turn);
        let theirs = deal.as_offered_by(deal.to);
        if open(&mut gm.state, &theirs).is_some() {
            agree(gm, &deal);
        } else if !gm.state.mechanics.deals.proposals.iter().any(|it| it.deal == theirs && has_come(it)) {
            gm.tell(deal.to, DealFact::Offered { deal, last_turn });
        }
    }
}

fn expire(gm: &mut Gm) {
    let (turn, world) = (gm.state.turn, &gm.state.world);
    let is_over = |deal: &Deal| deal.last_turn.is_some_and(|last| last < turn);
    let proposals = &mut gm.state.mechanics.deals.proposals;
    proposals.retain(|it| !world[it.deal.from].out && !world[it.deal.to].out);
    let lapses = |it: &mut Proposal| is_over(&it.deal) || matches!(it.progress, Negotiation::Open(last) if last < turn);
    for proposal in Vec::from_iter(proposals.extract_if(.., lapses)) {
        for side in [proposal.deal.from, proposal.deal.to].into_iter().filter(|&side| proposal.is_known_to(side)) {
            gm.tell(side, DealFact::Lapsed(proposal.deal.clone()));
        }
    }
    for deal in gm.state.world.end_deals(is_over) {
        tell_all(gm, &deal, DealFact::Expired(deal.clone()));
    }
}

fn begin_agreed(gm: &mut Gm) {
    let ready = |gm: &Gm, it: &Proposal| it.progress == Negotiation::Agreed && !awaits_end_of_fighting(gm, &it.deal);
    while let Some(at) = gm.state.mechanics.deals.proposals.iter().position(|it| ready(gm, it)) {
        let Proposal { deal, .. } = gm.state.mechanics.deals.proposals.remove(at);
        begin(gm, deal);
    }
}

fn begin(gm: &mut Gm, deal: Deal) {
    if !gifts::exchange(gm, &deal) {
        return tell_both(gm, &deal, DealFact::FellThrough(deal.clone()));
    }
    tell_all(gm, &deal, DealFact::Made(deal.clone()));
    if deal.lasts() {
        let (from, to) = (deal.from, deal.to);
        gm.state.world.deals.push(deal);
        gm.state.world.count_as_allies(from, to);
    }
}

fn tell_both(gm: &mut Gm, deal: &Deal, fact: DealFact) {
    [deal.from, deal.to].into_iter().for_each(|side| gm.tell(side, fact.clone()));
}

/// The two sides, and everyone if the deal is public.
fn tell_all(gm: &mut Gm, deal: &Deal, fact: DealFact) {
    tell_both(gm, deal, fact.clone());
    if deal.public {
        gm.announce(fact);
    }
}

/// Peace does not begin while one realm besieges the other or a battle between them waits, so that no battle is ever
/// between realms at peace.
fn awaits_end_of_fighting(gm: &Gm, deal: &Deal) -> bool {
    let (world, pair) = (&gm.state.world, [deal.from, deal.to]);
    let mut waiting = gm.state.waiting_battles().filter(|battle| battle.stake != Stake::Raid);
    let has_battle =
        waiting.any(|battle| pair.iter().all(|&realm| battle.sides.iter().any(|side| side.realm == realm)));
    let has_siege = besieges(world, deal.from, deal.to) || besieges(world, deal.to, deal.from);
    deal.makes_peace() && (has_battle || (has_siege && !gm.rules.mechanics.shared_ground()))
}

fn besieges(world: &World, attacker: RealmId, victim: RealmId) -> bool {
    let ashore = |force: &&Force| force.id.is_banner() && force.carrier().is_none();
    world.forces_of(attacker).filter_map(Force::afield).any(|at| {
        (world[at].besieged && world[at].owner == Some(victim))
            || world.forces_of(victim).filter(ashore).any(|banner| banner.at() == Some(at))
    })
}

/// An order to break ends every deal between the two. If both give it, both have broken faith.
fn betray(gm: &mut Gm) {
    take_up(&mut gm.state);
    let in_force = gm.state.world.deals.clone();
    for (by, decree) in gm.state.decrees.clone() {
        let Decree::Break(with) = decree else { continue };
        let deals: Vec<_> = in_force.iter().filter(|deal| deal.joins(by, with)).cloned().collect();
        let public: Vec<_> = deals.iter().filter(|deal| deal.public).cloned().collect();
        gm.state.world.end_deals(|deal| deal.joins(by, with));
        gm.state.decrees.retain(|&line| line != (by, Decree::GiveWay(with)) && line != (with, Decree::GiveWay(by)));
        gm.state.mechanics.deals.broken.insert((by, with, !public.is_empty()));
        [by, with].into_iter().for_each(|side| gm.tell(side, DealFact::Broken { by, with, deals: deals.clone() }));
        if !public.is_empty() {
            gm.announce(DealFact::Broken { by, with, deals: public });
        }
    }
    strand(gm);
}

/// A club's rule ends an alliance, with every deal that made it up. Nobody has broken faith.
pub(in crate::engine::mechanics) fn dissolve(gm: &mut Gm, one: RealmId, other: RealmId) {
    take_up(&mut gm.state);
    let is_part = |deal: &Deal| deal.joins(one, other) && deal.terms().any(|term| matches!(term, Term::Bond(_)));
    for deal in gm.state.world.end_deals(is_part) {
        tell_all(gm, &deal, DealFact::Expired(deal.clone()));
    }
}

/// A banner cannot stay aboard the fleet of a realm with which it is no longer at peace.
fn strand(gm: &mut Gm) {
    let world = &gm.state.world;
    let unwelcome = |force: &&Force| force.carrier().is_some_and(|fleet| !world.friends(fleet.realm, force.id.realm));
    for banner in world.forces.values().filter(unwelcome).map(|force| force.id).collect::<Vec<_>>() {
        gm.scatter(banner, Rout::Stranded);
    }
}

/// Where there are teams, only a team wins together.
pub fn win_together(rules: &Rules, world: &World, realms: &[RealmId]) -> bool {
    if !rules.teams.is_empty() {
        return realms.iter().all(|&realm| world.team_mates(realms[0], realm));
    }
    rules.mechanics.share_victory(realms.len(), world.began)
        && realms.iter().all(|&a| realms.iter().all(|&b| world.allied(a, b)))
}
