//! A deal's terms in words, and the news of one.

use crate::engine::deals::{Bond, Deal, DealFact, DealNote, DealRefusal, Negotiation, Proposal, Term, Terms};
use crate::engine::ids::RealmId;
use crate::engine::mechanics::own::Trigger;
use crate::engine::notation::TermSlip;
use crate::present::Voice;
use crate::present::own;
use crate::present::text::{bullets, escape, list, number, plain, quote};

const PEACE: Term = Term::Bond(Bond::Peace);

impl Voice<'_> {
    pub fn term(&self, term: &Term, giver: RealmId) -> String {
        let whose = if self.is_reader(giver) { "your" } else { "their" };
        match term {
            Term::Money(amount) => self.money(*amount),
            Term::Goods(name, amount) => own::amount((*amount).into(), &own::label(name)),
            Term::Land(at) => self.place(*at),
            Term::Bond(Bond::Peace) => "peace".into(),
            Term::Bond(Bond::Passage) => format!("passage through {whose} land"),
            Term::Bond(Bond::Sight) => format!("{whose} map"),
            Term::Words(words) => format!("a promise, “{}”", escape(words)),
        }
    }

    /// As it would be typed.
    pub fn typed_term(&self, term: &Term) -> String {
        match term {
            Term::Money(amount) => plain(&self.money(*amount)),
            Term::Goods(name, amount) => format!("{amount} {}", name.replace('-', " ")),
            Term::Land(at) => self.rules.map[*at].name.clone(),
            Term::Bond(Bond::Peace) => "peace".into(),
            Term::Bond(Bond::Passage) => "passage".into(),
            Term::Bond(Bond::Sight) => "map".into(),
            Term::Words(words) => format!("\"{words}\""),
        }
    }

    /// What one side gives, less what both do.
    fn own_part(&self, deal: &Deal, side: RealmId) -> Option<String> {
        let shared = |term: &&Term| **term == PEACE || (deal.allies() && matches!(term, Term::Bond(_)));
        let terms: Vec<_> = deal.given_by(side).iter().filter(|it| !shared(it)).map(|it| self.term(it, side)).collect();
        let giver = if self.is_reader(side) { "You give".into() } else { format!("{} gives", self.realm(side)) };
        (!terms.is_empty()).then(|| format!("{giver} **{}**", list(terms, "and")))
    }

    /// The reader's side comes first.
    fn parts(&self, deal: &Deal) -> Vec<String> {
        let first = self.view.realm.filter(|&reader| deal.involves(reader)).unwrap_or(deal.from);
        [first, deal.other(first)].into_iter().filter_map(|side| self.own_part(deal, side)).collect()
    }

    /// A line for each thing that a deal does, for someone who must decide on it.
    pub fn deal_in_full(&self, deal: &Deal) -> String {
        let has = |bond| deal.terms().any(|term| *term == Term::Bond(bond));
        let shared = match deal.makes_peace() {
            _ if deal.allies() => Some("**Alliance:** you share maps, cross each other's land and do not fight"),
            true if has(Bond::Passage) => Some("**Peace:** neither attacks the other"),
            true => Some("**Peace:** neither attacks the other or enters their land"),
            false => None,
        };
        let promises = deal.terms().any(|term| matches!(term, Term::Words(_))).then_some("A promise binds nobody");
        let length = match deal.last_turn {
            Some(last) => format!(", and lasts to the end of turn {last}"),
            None if deal.lasts() => ", and lasts until one of you breaks it".into(),
            None => String::new(),
        };
        let kind = match deal.public {
            true => "It is **public**",
            false if deal.allies() && self.rules.own.rules_at(Trigger::AllianceMade).next().is_some() => {
                "It may be **made public** by this campaign's rules"
            }
            false => "It is secret",
        };
        let lines = self.parts(deal).into_iter().chain(shared.into_iter().chain(promises).map(String::from));
        bullets(lines.chain([format!("{kind}{length}")]).map(|line| format!("{line}.")))
    }

    /// "peace until turn 5", or "alliance".
    fn kind(&self, deal: &Deal) -> String {
        let name = match deal.makes_peace() {
            _ if deal.allies() => "alliance",
            true => "peace",
            false => "deal",
        };
        let until = deal.last_turn.map(|last| format!(" to the end of turn {last}")).unwrap_or_default();
        format!("{name}{until}")
    }

    /// To follow a sentence that names the deal.
    fn particulars(&self, deal: &Deal) -> String {
        self.parts(deal).into_iter().map(|part| format!(" {part}.")).collect()
    }

    /// The other side, if the reader is one.
    fn other_party(&self, deal: &Deal) -> Option<String> {
        self.view.realm.filter(|&reader| deal.involves(reader)).map(|reader| self.realm(deal.other(reader)))
    }

    /// Each deal in force that the reader knows of.
    pub fn deals(&self) -> impl Iterator<Item = String> {
        self.view.deals.iter().map(|deal| self.deal_in_force(deal))
    }

    pub fn deal_in_force(&self, deal: &Deal) -> String {
        let lasting = |terms: &Terms| terms.iter().filter(|term| !term.is_gift()).cloned().collect();
        let deal = &Deal { give: lasting(&deal.give), get: lasting(&deal.get), ..*deal };
        let until = deal.last_turn.map(|last| format!(", to the end of turn {last}")).unwrap_or_default();
        let state = match deal.makes_peace() {
            _ if deal.allies() => "Allied",
            true => "At peace",
            false => "A deal",
        };
        let sides = match self.other_party(deal) {
            Some(partner) => format!(" with {partner}{}", if deal.public { " in public" } else { "" }),
            None => format!(": {}", self.realms([deal.from, deal.to])),
        };
        format!("{state}{sides}{until}.{}", self.particulars(deal))
    }

    pub fn deal_note(&self, note: &DealNote) -> String {
        let Proposal { deal, progress } = match note {
            DealNote::Faithless(realm) => return format!("{} has broken a deal.", self.realm(*realm)),
            DealNote::Proposal(proposal) => proposal,
        };
        let (partner, what) = (self.other_party(deal).unwrap_or_default(), offer_of(deal));
        match *progress {
            Negotiation::InPost(turn) => {
                format!("Your offer to {partner} is in the post, and arrives as turn {turn} opens.")
            }
            Negotiation::Open(last) if self.is_reader(deal.from) => {
                format!("You have offered {partner} {what}. The offer lapses after turn {last}.")
            }
            Negotiation::Open(last) => format!("{partner} has offered you {what}. The offer lapses after turn {last}."),
            Negotiation::Agreed => format!("Your {} with {partner} is agreed, and has yet to begin.", self.kind(deal)),
        }
    }

    /// An offer has a message of its own.
    pub fn deal_fact(&self, fact: &DealFact) -> Option<String> {
        let partner = |deal| self.other_party(deal).unwrap_or_default();
        Some(match fact {
            DealFact::Offered { .. } => return None,
            DealFact::Declined(deal) => format!("{} declined your offer of {}.", partner(deal), offer_of(deal)),
            DealFact::Withdrawn { deal, by } => {
                format!("{} has backed out of the {}.", self.realm(*by), self.kind(deal))
            }
            DealFact::Lapsed(deal) if self.is_reader(deal.from) => {
                format!("Your offer to {} has lapsed.", partner(deal))
            }
            DealFact::Lapsed(deal) => format!("The offer from {} has lapsed.", partner(deal)),
            DealFact::Agreed { deal, siege } => {
                let when = if *siege {
                    "when a turn opens with no battle or siege between you"
                } else {
                    "as the next turn opens"
                };
                format!("🤝 You and {} have both agreed. The {} begins {when}.", partner(deal), self.kind(deal))
            }
            DealFact::Made(deal) => self.deal_made(deal),
            DealFact::FellThrough(deal) => format!(
                "Your deal with {} fell through, and nothing changed hands. One side could no longer do its part, or \
                 the gift would have decided the campaign.",
                partner(deal)
            ),
            DealFact::Expired(deal) => {
                let kind = self.kind(&Deal { last_turn: None, ..deal.clone() });
                match self.other_party(deal) {
                    Some(partner) => format!("⌛ **Your {kind} with {partner} has run out.**"),
                    None => format!("⌛ The {kind} between {} has run out.", self.realms([deal.from, deal.to])),
                }
            }
            DealFact::Broken { by, with, deals } => self.deal_broken(*by, *with, deals),
            DealFact::Ceded { at, from, to } => {
                format!("{} ceded {} to {}.", self.realm(*from), self.place(*at), self.realm(*to))
            }
        })
    }

    /// For the chronicle: what a realm did that the public was not told, and the two that it concerns.
    pub fn secret_dealing(&self, realm: RealmId, fact: &DealFact) -> Option<(String, Vec<RealmId>)> {
        match fact {
            DealFact::Made(deal) if deal.from == realm && !deal.public => {
                let did = match deal.makes_peace() {
                    _ if deal.allies() => "became allies",
                    true => "made peace",
                    false => "made a deal",
                };
                Some((format!("🤝 In secret, {} {did}.", self.realms([realm, deal.to])), vec![realm, deal.to]))
            }
            DealFact::Broken { by, with, deals } if *by == realm && deals.iter().all(|deal| !deal.public) => {
                let kind = self.kind(deals.iter().max_by_key(|deal| (deal.allies(), deal.makes_peace()))?);
                Some((
                    format!("🗡️ {} broke its {kind} with {}.", self.realm(realm), self.realm(*with)),
                    vec![realm, *with],
                ))
            }
            _ => None,
        }
    }

    fn deal_made(&self, deal: &Deal) -> String {
        let until = deal.last_turn.map(|last| format!(", to the end of turn {last}")).unwrap_or_default();
        let both = self.realms([deal.from, deal.to]);
        let made = match (self.other_party(deal), deal.makes_peace()) {
            (Some(partner), _) if deal.allies() => format!("You are now allied with {partner}"),
            (Some(partner), true) => format!("You are now at peace with {partner}"),
            (Some(partner), false) => format!("Your deal with {partner} is done"),
            (None, _) if deal.allies() => format!("**{both} proclaim an alliance**"),
            (None, true) => format!("**{both} proclaim peace**"),
            (None, false) => format!("**{both} have made a deal**"),
        };
        format!("🤝 {made}{until}.{}", self.particulars(deal))
    }

    fn deal_broken(&self, by: RealmId, with: RealmId, deals: &[Deal]) -> String {
        let (breaker, victim) = (self.realm(by), self.realm(with));
        let (verb, kind) = match deals.iter().any(Deal::makes_peace) {
            _ if deals.iter().any(Deal::allies) => ("ended", "alliance"),
            true => ("broken", "peace"),
            false => ("broken", "deal"),
        };
        if self.is_reader(by) {
            let known = if deals.iter().any(|deal| deal.public) { " Everyone has been told." } else { "" };
            format!("You {} your {kind} with {victim}.{known}", if verb == "ended" { verb } else { "broke" })
        } else if self.is_reader(with) {
            format!("🗡️ **{breaker} has {verb} your {kind}.**")
        } else {
            format!("🗡️ **{breaker} has broken its public {kind} with {victim}.**")
        }
    }

    pub fn term_slip(&self, slip: &TermSlip) -> String {
        let money = self.rules.currency().map(|_| format!("`{}`, ", plain(&self.money(20)))).unwrap_or_default();
        let goods =
            self.rules.tradable().map(|it| format!("`{}`, ", self.typed_term(&Term::Goods(it.name.clone(), 2))));
        let money: String = std::iter::once(money).chain(goods).collect();
        match slip {
            TermSlip::Unknown(typed) => format!(
                "I do not know the term {}. Terms are {money}a territory, `peace`, `passage`, `map`, `alliance`, or a \
                 promise in \"quotes\", with commas between.",
                quote(typed)
            ),
            TermSlip::Amount(typed) => format!("The amount in {} must be a whole number from 1 up.", quote(typed)),
            TermSlip::NoMoney => self.deal_refusal(DealRefusal::NoMoney),
            TermSlip::Twice => "One side gives two amounts of one thing, or two promises. Make them one.".into(),
            TermSlip::TooLong => "Those terms are too long. Make it two deals.".into(),
        }
    }

    /// With the places and sums that it concerns.
    pub fn deal_refusal(&self, refusal: DealRefusal) -> String {
        let place = match refusal {
            DealRefusal::CannotPay(has) => return format!("You have only {}. Give less, or counter.", self.money(has)),
            DealRefusal::NotYours(at)
            | DealRefusal::Capital(at)
            | DealRefusal::Contested(at)
            | DealRefusal::Occupied(at) => self.place(at),
            _ => String::new(),
        };
        refusal_at(refusal, &place)
    }
}

/// "an alliance", "peace" or "a deal".
pub fn offer_of(deal: &Deal) -> &'static str {
    match deal.makes_peace() {
        _ if deal.allies() => "an alliance",
        true => "peace",
        false => "a deal",
    }
}

pub fn refusal_at(refusal: DealRefusal, place: &str) -> String {
    match refusal {
        DealRefusal::NoTerms => "That deal has no terms. Say what you `give`, what you `get`, or both.".into(),
        DealRefusal::TooManyTerms(most) => format!("Each side gives at most {most} things. Make it two deals."),
        DealRefusal::WordsTooLong(most) => format!("A promise has at most {most} characters. Shorten it."),
        DealRefusal::NoWords => "This campaign allows no such letters, so leave out the promise.".into(),
        DealRefusal::NothingLasts => {
            "Gifts are for good, so only peace, passage, a map or a promise can have a last turn. Leave out `until`."
                .into()
        }
        DealRefusal::TurnPassed => "That deal would be over before it began. Give it a later last turn.".into(),
        DealRefusal::TeamMates => {
            "Team-mates have peace, passage and each other's maps already. Leave those out.".into()
        }
        DealRefusal::InForce => "You have agreed that very deal already. `/realm` lists your deals.".into(),
        DealRefusal::TooManyDeals(most) => {
            format!("Two realms have at most {most} deals at a time. Wait for one to run out.")
        }
        DealRefusal::NoSuchOffer => "That offer no longer stands. `/diplomacy deal` makes one of your own.".into(),
        DealRefusal::NoGifts => {
            "The organiser has switched gifts off. You can still deal in peace, passage and maps.".into()
        }
        DealRefusal::LastTurn => {
            "Nothing is given away on the last turn, since it could hand someone the win. You can still deal in peace, \
             passage and maps."
                .into()
        }
        DealRefusal::NoMoney => "These rules have no money. Deal in territory, peace, passage or maps.".into(),
        DealRefusal::CannotPay(has) => format!("You have only {}. Give less, or counter.", number(has)),
        DealRefusal::NotTradable => {
            "These rules do not let that be traded. `/diplomacy deal` offers what they do.".into()
        }
        DealRefusal::CannotSpare(has) => format!("You can spare only {} of that. Give less, or counter.", number(has)),
        DealRefusal::NoRoom(room) => {
            format!("You have room for only {} more of what you would get. Counter with less.", number(room))
        }
        DealRefusal::NotYours(_) => format!("{place} is not yours to give. `/realm` lists your land."),
        DealRefusal::Capital(_) => format!("{place} is a capital, which cannot be given away. Offer other land."),
        DealRefusal::Contested(_) => {
            format!("{place} is being fought over, or has an enemy army beside it. Offer it once it is safe.")
        }
        DealRefusal::Occupied(_) => format!("An army stands in {place}. Offer it once that has marched out."),
        DealRefusal::LastStronghold => "That would leave you no stronghold. Offer other land.".into(),
        DealRefusal::InPeril => {
            "With the enemy at your gates, you can neither give land nor take it. You can still deal in anything else."
                .into()
        }
    }
}
